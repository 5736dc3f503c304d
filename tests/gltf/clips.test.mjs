// --compose and --trim.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { drawnPoints } from './agree.mjs';
import { make } from './model.mjs';
import { assertRefused, bake } from './vat.mjs';

/** Two squares. Each clip is [name, square, times, heights]. */
const squares = (...clips) =>
  make((m) => {
    const mesh = m.mesh(m.square());
    const nodes = [m.node({ mesh }), m.node({ mesh })];
    for (const [name, square, times, heights] of clips)
      m.clip(name, { node: nodes[square], path: 'translation', times, values: heights.map((y) => [0, y, 0]) });
  });

const clipsOf = ({ report }) => report.clips.map(({ name, duration }) => [name, duration]);

function assertHeights(asset, time, expected) {
  const points = drawnPoints(asset, asset.report.clips.length - 1, time);
  const heights = [points[0][1] + 1, points[6][1] + 1];
  assert.ok(expected.every((y, i) => Math.abs(y - heights[i]) < 0.02), `${heights} at ${time}`);
}

test('the first track repeats until the longest has ended, and the others hold', () => {
  const model = squares(['a', 0, [0, 0.5, 1], [0, 2, 0]], ['b', 1, [0, 1.5], [0, 3]]);
  const asset = bake(model, '--compose', 'both=a+b');
  assert.deepEqual(clipsOf(asset), [['a', 1], ['b', 1.5], ['both', 2]]);
  assertHeights(asset, 1.25, [1, 2.5]);
  assertHeights(asset, 1.75, [1, 3]);
});

test('a track replaces those below it from its first key on', () => {
  const model = squares(['a', 0, [0, 2], [0, 2]], ['b', 0, [1, 2], [5, 5]], ['c', 1, [1, 2], [3, 4]]);
  const asset = bake(model, '--compose', 'all=a+b+c', '--clips', 'all');
  assert.deepEqual(clipsOf(asset), [['all', 2]]);
  assertHeights(asset, 0.5, [0.5, 3]);
  assertHeights(asset, 1.5, [5, 3.5]);
});

test('a star joins all clips on one timeline', () => {
  const model = squares(['a', 0, [1, 2], [0, 2]], ['b', 1, [2, 3.5], [0, 3]]);
  const asset = bake(model, '--compose', 'all=*', '--clips', 'all', '--trim');
  assert.deepEqual(clipsOf(asset), [['all', 2.5]]);
  assertHeights(asset, 0.5, [1, 0]);
  assertHeights(asset, 1.5, [2, 1]);
});

test('a wrong composition is refused by name', () => {
  const model = squares(['a', 0, [0, 1], [0, 1]], ['a+b', 1, [0, 1], [0, 1]]);
  assertRefused(model, /no clip "c"; it has a, a\+b/, '--compose', 'x=a+c');
  assertRefused(model, /two clips would be named "a"/, '--compose', 'a=a');
  assertHeights(bake(model, '--compose', 'x=a+b'), 0.5, [0, 0.5]);
});

test('--trim starts each clip at its first key, and only a late one gets a note', () => {
  const model = squares(['prompt', 0, [0, 1], [0, 1]], ['late', 1, [0.5, 1.5], [0, 2]]);
  const plain = bake(model);
  assert.deepEqual(clipsOf(plain), [['prompt', 1], ['late', 1.5]]);
  assert.match(plain.log, /for 0\.5 s .* first key: late\n/);
  const trimmed = bake(model, '--trim');
  assert.deepEqual(clipsOf(trimmed), [['prompt', 1], ['late', 1]]);
  assertHeights(trimmed, 0.25, [0, 0.5]);
});

test('too long a clip is told which flag helps', () => {
  const model = squares(['long', 0, [0, 600], [0, 1]]);
  assertRefused(model, /"long" lasts 600 s.*--fps/);
  assert.deepEqual(clipsOf(bake(model, '--fps', '0.1')), [['long', 600]]);
});
