// Fades, blends and layers of glTF models, against the mixer of three.js.
import assert from 'node:assert/strict';
import { existsSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { loadOracle } from '../gltf/three.mjs';
import { worstTriangleGap } from '../gltf/triangles.mjs';
import { bake } from '../gltf/vat.mjs';
import { longerSide, points, probeFades, probeMixes, randomFades } from './fades.mjs';
import { MIX_KINDS, randomMixes } from './mixes.mjs';

const FADES = Number(process.env.VAT_FADES ?? 8);
const MOST_CLIPS = 9; // a spread of them, to keep the bake short
const TOLERANCE = 0.01; // of the model's size

const corpus = join(process.env.VAT_SHARED ?? '', 'corpus/gltf');
const skip = !existsSync(corpus) && 'there is no glTF corpus';

const modelIn = (folder) => join(folder, readdirSync(folder).find((name) => /\.(glb|gltf)$/i.test(name)));

// Corner by corner, which also shows that joints stay closed.
function worstGap(part, { vertices, indices = vertices.keys() }) {
  const baked = points(part);
  return worstTriangleGap(part.indices.map((index) => baked[index]), Array.from(indices, (index) => vertices[index]));
}

function worstShare(parts, truth, size, what) {
  assert.equal(parts.length, truth.length);
  const shares = parts.map((part) => {
    const gaps = truth.filter(({ name }) => name === part.name).map((one) => worstGap(part, one));
    const share = Math.min(...gaps) / size;
    assert.ok(share <= TOLERANCE, `${part.name} is ${share} off in ${JSON.stringify(what)}`);
    return share;
  });
  return Math.max(...shares);
}

async function check(t, source, ...flags) {
  const oracle = await loadOracle(source);
  const step = Math.ceil(oracle.animations.length / MOST_CLIPS);
  const chosen = [...oracle.animations.keys()].filter((i) => i % step === 0);
  const names = step > 1 ? ['--clips', chosen.map((i) => oracle.animations[i].name).join()] : [];
  const asset = bake(source, '--no-lod', ...names, ...flags);
  const size = longerSide(oracle.pose(-1, 0).flatMap(({ vertices }) => vertices));
  const assertAgree = (kind, cases, poses, truthOf) => {
    const worst = Math.max(...poses.map((parts, i) => worstShare(parts, truthOf(cases[i]), size, cases[i])));
    t.diagnostic(`${kind} in ${asset.report.mode} mode, at most ${(100 * worst).toFixed(2)}% of the size`);
  };
  const fades = randomFades(asset.report.clips, FADES, 14);
  assertAgree('fades', fades, probeFades(asset, fades), ({ from, to, weight }) =>
    oracle.fade(chosen[from.clip], from.time, chosen[to.clip], to.time, weight),
  );
  const mixes = randomMixes(asset, oracle, Math.max(FADES, MIX_KINDS));
  assertAgree('mixes', mixes, probeMixes(asset, mixes.map(({ layers }) => layers)), ({ actions }) => oracle.mix(actions));
}

for (const mode of ['vertex', 'bone'])
  test(`the golem in ${mode} mode`, (t) =>
    check(t, modelIn(join(process.env.VAT_ASSETS, 'golem/source')), '--mode', mode));

test('the corpus', { skip }, async (t) => {
  for (const name of readdirSync(corpus))
    await t.test(name, (model) => check(model, modelIn(join(corpus, name))));
});
