// The choice of rate, jumps, large bakes, and what the command prints of them.
import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import test from 'node:test';
import { newFolder, output, program } from '../support/programs.mjs';
import { assertAgrees } from './agree.mjs';
import { BLACK, GREEN, RED, moving, square, squareMesh, writeExport } from './exports.mjs';
import { assertColors, assertNear, bake, files, heldFrames, probe, render } from './programs.mjs';

const turning = (degrees) => ({
  bones: { root: { rotate: [{ value: 0 }, { time: 1, value: degrees }] } },
});
const PACES = { glide: moving('root', [0, 0], [1, 30]), turn: turning(90), whirl: turning(3600) };
const leftEdge = ({ parts }) => Math.min(...parts[0].positions.filter((_, i) => i % 3 === 0));

test('each clip gets the lowest rate within the tolerance, or is marked as capped', async () => {
  const file = writeExport({ animations: PACES });
  const asset = bake(file);
  // A corner 28.3 from the pivot strays by 28.3 * (1 - cos(45° / fps)), and may by 0.1.
  assert.deepEqual(
    asset.report.clips.map(({ fps, capped }) => [fps, capped]),
    [
      [1, false],
      [10, false],
      [120, true],
    ],
  );
  assert.equal(bake(file, ['--tolerance', 0.01]).report.clips[1].fps, 5);

  const table = output('vat', ['bake', file, '-o', newFolder()]);
  assert.match(table, /^turn +1\.000 +10 +0\.\d+ +0\.2\d% +0 +\d+ B$/m);
  assert.match(table, /^whirl +1\.000 +120 .* capped$/m);
});

test('--fps fixes the rate, and the report gives the error that it costs', () => {
  const [, turn] = bake(writeExport({ animations: PACES }), ['--fps', 2]).report.clips;
  assert.deepEqual([turn.fps, turn.frames, turn.capped], [2, 3, false]);
  assertNear(turn.error, Math.hypot(20, 20) * (1 - Math.cos(Math.PI / 8)), 0.01);
});

function teleport(time) {
  const translate = [
    { x: 0, curve: 'stepped' },
    { time, x: 500 },
    { time: 1, x: 500 },
  ];
  return bake(writeExport({ animations: { go: { bones: { root: { translate } } } } }));
}

test('a stepped key on a frame is neither smeared nor late, though the export rounds its time', () => {
  const asset = teleport(0.0667);
  assert.deepEqual([asset.report.clips[0].fps, heldFrames(asset, 'go')], [15, []]);
  assertNear(probe(asset, 'go', [0.066, 2 / 30]).samples.map(leftEdge), [-20, 480], 0.1);
});

test('a stepped key between frames is held until the next', () => {
  const asset = teleport(0.503);
  assert.deepEqual(heldFrames(asset, 'go'), [60]);
  assertNear(
    probe(asset, 'go', [0.502, 0.506, 61 / 120]).samples.map(leftEdge),
    [-20, -20, 480],
    0.1,
  );
});

test('weights that sum to 0.2 give what Spine gives', async () => {
  const corners = squareMesh('red').vertices;
  const vertices = [0, 2, 4, 6].flatMap((at) => {
    const corner = corners.slice(at, at + 2);
    return [2, 0, ...corner, 0.15, 1, ...corner, 0.05];
  });
  const file = writeExport({
    bones: [{ name: 'arm' }],
    slots: [{ name: 'body', holds: { body: squareMesh('red', 40, { vertices }) } }],
    animations: { reach: moving('arm', [0, 0], [1, 100]) },
  });
  await assertAgrees(bake(file), { version: '4.2', file });
});

// A red strip of so many vertices, then a green square of 4 more.
function writeStrip(count, animations) {
  const points = Array.from({ length: count }, (_, i) => [
    (40 * i) / count - 20,
    i % 2 ? -10 : -20,
  ]);
  const strip = squareMesh('red', 0, {
    vertices: points.flat(),
    uvs: points.flatMap(() => [0.5, 0.5]),
    triangles: points.slice(2).flatMap((_, i) => [i, i + 1, i + 2]),
  });
  return writeExport({
    slots: [
      { name: 'strip', holds: { strip } },
      { name: 'last', holds: { last: square('green', 10, { y: 15 }) } },
    ],
    animations,
  });
}

for (const layout of ['packed-xy-rgba', 'split-xy-rg']) {
  for (const count of [2047, 2048, 2049]) {
    test(`${layout}: ${count} vertices do not smear where rows wrap`, async () => {
      const file = writeStrip(count - 4, { slide: moving('root', [0, 0], [0.1, 10]) });
      const asset = bake(file, ['--layout', layout]);
      await assertAgrees(asset, { version: '4.2', file });
      const picture = render(asset, { time: 0.05 });
      assertColors(picture, [-13, -15, RED], [23, -15, RED], [8, 18, GREEN], [1, 11, GREEN]);
      assert.equal(picture.pixels.filter((pixel) => `${pixel}` !== `${BLACK}`).length, 500);
    });
  }
}

test('data of more than 2048 rows plays to its end', () => {
  const file = writeStrip(2045, { slide: moving('root', [0, 0], [3, 10]) });
  const asset = bake(file, ['--layout', 'split-xy-rg', '--fps', 120, '--max-texture', 2048]);
  assert.ok(JSON.parse(files(asset)['vat.json']).layout.rows > 2048);
  assertColors(render(asset, { time: 2.99 }), [-12, -15, BLACK], [28, -15, RED], [13, 15, GREEN]);
});

const noTerminal = spawnSync('script', ['-qec', 'true', '/dev/null']).status !== 0 && 'no pseudo-terminal can be made';

test('a terminal is shown the progress, and a pipe is not', { skip: noTerminal }, () => {
  const source = writeExport({ animations: { first: {}, 'se\x1b[2Jcond': {} } });
  const env = { ...process.env, VAT: program('vat'), SOURCE: source, OUT: newFolder() };
  const command = '"$VAT" bake "$SOURCE" -o "$OUT"';
  const { status, stdout } = spawnSync('script', ['-qec', command, '/dev/null'], {
    env,
    encoding: 'utf8',
  });
  assert.equal(status, 0, stdout);
  assert.match(stdout, /Baking 1 of 2: first\r.*Baking 2 of 2: se\?\[2Jcond\r/);
  assert.ok(!stdout.includes('\x1b[2J'));
  assert.equal(bake(source).stderr, '');
});
