// Bounding box attachments.
import assert from 'node:assert/strict';
import test from 'node:test';
import { BLACK, RED, VERSIONS, mask, square, writeExport } from './exports.mjs';
import { assertColors, assertNear, bake, probe, render } from './programs.mjs';

const box = (vertices) => ({ type: 'boundingbox', vertexCount: vertices.length / 2, vertices });
const TRIANGLE = [0, 0, 10, 0, 0, 5];

const fighter = (version) =>
  writeExport({
    version,
    bones: [{ name: 'arm', x: 20, rotation: 90 }],
    slots: [
      { name: 'body', holds: { body: square('red') } },
      { name: 'reach', bone: 'arm', holds: { fist: box(TRIANGLE) } },
    ],
    animations: {
      punch: {
        bones: { arm: { translate: [{ time: 0 }, { time: 1, x: 100 }] } },
        slots: { reach: { attachment: [{ time: 0.5, name: null }] } },
      },
    },
  });

for (const version of VERSIONS)
  test(`a hit box of ${version} follows its bone while it is attached`, () => {
    const [during, after] = probe(bake(fighter(version)), 'punch', [0.3, 0.6]).samples;
    assertNear(during.hitBoxes.fist, [50, 0, 50, 10, 45, 0], 0.05);
    assert.deepEqual(after.hitBoxes, {});
  });

for (const flags of [['--no-hit-boxes'], ['--layout', 'split-xy-rg']])
  test(`${flags.join(' ')} leaves them out`, () => {
    assert.deepEqual(probe(bake(fighter('4.2'), flags), 'punch', [0.3]).samples[0].hitBoxes, {});
  });

test('one clips nothing, may end a mask, and is left out with a note if it is no polygon', () => {
  const asset = bake(
    writeExport({
      slots: [
        { name: 'window', holds: { window: mask(TRIANGLE, 'end') } },
        { name: 'end', holds: { inner: box(TRIANGLE) } },
        { name: 'line', holds: { line: box([0, 0, 1, 1]) } },
        { name: 'body', holds: { body: square('red') } },
      ],
      animations: { idle: {} },
    }),
  );
  assert.match(asset.stderr, /bounding box line is left out: it has 2 vertices/);
  assert.deepEqual(Object.keys(probe(asset, 'idle', [0]).samples[0].hitBoxes), ['inner']);
  assertColors(render(asset), [-15, -15, RED], [25, 25, BLACK]);
});
