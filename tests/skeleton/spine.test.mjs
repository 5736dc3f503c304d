// Fades of Spine exports, against the official runtime's own mix. "Straight" is the mix of vertices
// along straight lines, which is how an asset without a skeleton fades.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import test from 'node:test';
import { findAtlas } from '../../tools/spine/files.mjs';
import { loadOfficial } from '../spine/official.mjs';
import { bake } from '../spine/programs.mjs';
import { distance, longerSide, median, points, probeFades, probeMixes, randomFades, seededRandom } from './fades.mjs';

const FADES = Number(process.env.VAT_FADES ?? 100);
const LEAST_SIZE = 0.8; // of a part's smaller size in the two clips
const MOST_DISTANCE = 0.65; // from Spine's mix, as a share of the straight mix's

const corpus = path.join(process.env.VAT_SHARED ?? '', 'corpus/spine/4.2');
const skip = !fs.existsSync(corpus) && 'there is no Spine corpus';

// The root of the mean square distance from the centre, which turning leaves alone.
function sizeOf(part) {
  const all = points(part);
  const centre = [0, 1].map((axis) => all.reduce((sum, p) => sum + p[axis], 0) / all.length);
  return Math.sqrt(all.reduce((sum, p) => sum + distance(p, centre) ** 2, 0) / all.length);
}

/** For each fade, the parts that both clips show: in each clip, and mixed. */
function measure(asset, fades) {
  const [froms, tos, mixes] = [{ weight: 0 }, { weight: 1 }, {}].map((change) =>
    probeFades(asset, fades.map((fade) => ({ ...fade, ...change }))),
  );
  return mixes.map((parts, i) =>
    parts
      .map((mixed) => {
        const [from, to] = [froms[i], tos[i]].map((pose) => pose.find(({ name }) => name === mixed.name));
        return { from, to, mixed };
      })
      .filter(({ from, to }) => from && to),
  );
}

function assertNothingShrinks(t, fades, poses) {
  const shares = poses.flatMap((parts, i) =>
    parts.map(({ from, to, mixed }) => ({
      share: sizeOf(mixed) / Math.min(sizeOf(from), sizeOf(to)),
      where: `${mixed.name} in ${JSON.stringify(fades[i])}`,
    })),
  );
  assert.ok(shares.length > fades.length);
  const worst = shares.reduce((a, b) => (b.share < a.share ? b : a), { share: 1 });
  t.diagnostic(`the smallest part has ${(100 * worst.share).toFixed(1)}% of its size`);
  assert.ok(worst.share >= LEAST_SIZE, `${worst.where} shrinks to ${worst.share}`);
}

/** The mean distance of a pose's vertices from Spine's, as a share of the pose's size. */
function distancesFromSpine(parts, official, weight) {
  const pairs = parts.flatMap(({ from, to, mixed }) => {
    const truth = official.find(({ name }) => name === mixed.name.replace(/#\d+$/, ''));
    const [a, b] = [points(from), points(to)];
    return (truth ? points(mixed) : []).map((point, v) => ({
      point,
      straight: a[v].map((value, axis) => value + (b[v][axis] - value) * weight),
      truth: truth.positions.slice(2 * v, 2 * v + 2),
    }));
  });
  const scale = pairs.length * longerSide(pairs.map(({ point }) => point));
  const total = (key) => pairs.reduce((sum, pair) => sum + distance(pair[key], pair.truth), 0);
  return { bones: total('point') / scale, straight: total('straight') / scale };
}

async function assertNearSpine(t, source, fades, poses) {
  const { fade } = await loadOfficial({ version: '4.2', file: source, atlasFile: findAtlas(source) });
  const found = poses
    .map((parts, i) => distancesFromSpine(parts, fade(fades[i]), fades[i].weight))
    .filter(({ bones }) => !Number.isNaN(bones));
  const [bones, straight] = ['bones', 'straight'].map((key) => median(found.map((one) => one[key])));
  t.diagnostic(`from Spine's mix: ${(100 * bones).toFixed(2)}% of the size; straight, ${(100 * straight).toFixed(2)}%`);
  assert.ok(bones <= MOST_DISTANCE * straight, `${bones} against ${straight}`);
}

async function check(t, source, flags, againstSpine) {
  const asset = bake(source, ['--no-physics', ...flags]);
  const fades = randomFades(asset.report.clips, FADES, 14);
  const poses = measure(asset, fades);
  assertNothingShrinks(t, fades, poses);
  if (againstSpine) await assertNearSpine(t, source, fades, poses);
}

const exportIn = (folder) =>
  path.join(folder, fs.readdirSync(folder).find((name) => name.endsWith('.json')));

for (const mode of ['vertex', 'bone'])
  test(`the fox in ${mode} mode`, (t) =>
    check(t, exportIn(path.join(process.env.VAT_ASSETS, 'fox/source')), ['--mode', mode], false));

for (const name of ['spineboy', 'raptor', 'alien'])
  test(name, { skip }, (t) => check(t, exportIn(path.join(corpus, name)), [], true));

for (const [name, ...flags] of [
  ['chibi-stickers', '--skin', 'spineboy'],
  ['mix-and-match', '--skin', 'full-skins/girl'],
])
  test(name, { skip }, (t) => check(t, exportIn(path.join(corpus, name)), flags, false));

/** The mean distance of the vertices from Spine's, as a share of the size. The same parts must show. */
function distanceFromTracks(parts, official) {
  const shown = official.filter(({ color }) => color[3] > 0.02);
  const pairs = shown.flatMap(({ name, positions, color }) => {
    const part = parts.find((one) => one.name === name);
    assert.ok(part, `${name} is missing`);
    color.forEach((value, i) => assert.ok(Math.abs(part.color[i] - value) < 0.05, `the colour of ${name}`));
    return points(part).map((point, v) => [point, positions.slice(2 * v, 2 * v + 2)]);
  });
  for (const { name, color } of parts)
    assert.ok(color[3] < 0.05 || shown.some((one) => one.name === name), `${name} is too many`);
  const total = pairs.reduce((sum, pair) => sum + distance(...pair), 0);
  return total / pairs.length / longerSide(pairs.map(([point]) => point));
}

async function checkShooting(t, version) {
  const source = exportIn(path.join(corpus, '..', version, 'spineboy'));
  const asset = bake(source, ['--clips', 'run,shoot']);
  const { layer } = await loadOfficial({ version, file: source, atlasFile: findAtlas(source) });
  const random = seededRandom(17);
  // Just after a frame, since an attachment that changes between two comes with the later.
  const moment = ({ name, duration }) => ({ clip: name, time: Math.floor(random() * duration * 30) / 30 + 1e-3 });
  const [run, shoot] = asset.report.clips;
  const mixes = Array.from({ length: FADES / 4 }, () => [moment(run), { ...moment(shoot), weight: 1 }]);
  const poses = probeMixes(asset, mixes);
  assert.ok(poses.some((parts) => parts.some(({ name }) => name.startsWith('muzzle/'))));
  const found = poses.map((parts, i) => distanceFromTracks(parts, layer(mixes[i])));
  t.diagnostic(`from Spine's tracks: ${(100 * median(found)).toFixed(2)}% of the size, and at most ${(100 * Math.max(...found)).toFixed(2)}%`);
  assert.ok(Math.max(...found) <= 0.01);
}

for (const version of ['3.8', '4.0', '4.1', '4.2', '4.3'])
  test(`spineboy's shoot over run, against the two tracks of Spine ${version}`, { skip }, (t) => checkShooting(t, version));
