// The small inputs under ../shared/faults, each of which stands for a kind of real file.
import assert from 'node:assert/strict';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { run, sharedFolder } from '../support/programs.mjs';
import { assertAgrees, drawnPoints } from './agree.mjs';
import { loadOracle } from './three.mjs';
import { bake, missingLibrary, render } from './vat.mjs';

const faults = sharedFolder('faults');
const source = (name, file = 'a.gltf') => join(faults, `gltf-${name}`, file);
const near = (actual, expected) => assert.ok(Math.abs(actual - expected) < 1e-5, `${actual}`);

function assertRed(asset) {
  const [red, green, blue] = render(asset, [0, 0, 10, 10])(5, 5);
  assert.ok(red > 128 && green < 20 && blue < 20, `${[red, green, blue]}`);
}

test('a late first key gets a note, and --trim closes the loop', () => {
  const plain = bake(source('first-key-late'));
  assert.match(plain.log, /0\.0417 s.*--trim.*go/);
  near(plain.report.clips[0].duration, 5 / 24);
  const trimmed = bake(source('first-key-late'), '--trim');
  assert.doesNotMatch(trimmed.log, /--trim/);
  near(trimmed.report.clips[0].duration, 4 / 24);
});

test('a WebP texture shows', { skip: missingLibrary(source('webp')) }, () => {
  // The image starts with stripes of red, green and blue, each an eighth of its width.
  const at = render(bake(source('webp')), [0, 0, 10, 10]);
  const lit = (x) => [...at(x, 5).slice(0, 3)].map((channel) => channel > 128);
  assert.deepEqual([0.6, 1.9, 3.1].map(lit), [[true, false, false], [false, true, false], [false, false, true]]);
});

test('an emissive colour shows on a black material', () =>
  assert.deepEqual(render(bake(source('emissive')), [0, 0, 10, 10])(5, 5).slice(0, 3), [0, 255, 255]));

test('a specular-glossiness material shows its diffuse texture', () =>
  assertRed(bake(source('spec-gloss'))));

test('clips of one node each can be composed', () => {
  const asset = bake(source('clip-per-node'), '--compose', 'all=a+b');
  assert.deepEqual(asset.report.clips.map(({ name }) => name), ['a', 'b', 'all']);
  const [start, end] = [0, 1e3].map((time) => drawnPoints(asset, 2, time));
  assert.equal(start.length, 12);
  start.forEach((point, i) => assert.ok(end[i][1] > point[1] + 0.5, `corner ${i} stays`));
});

test('a .vrm is a GLB', () => assertAgrees(bake(source('vrm', 'a.vrm'))));

test('required lights get a note', () =>
  assert.match(bake(source('required-lights')).log, /note: .*KHR_lights_punctual/));

// bench/bake.mjs measures the time.
test('pieces that only their own clips move are baked rightly', async () => {
  const asset = bake(source('many-clips'));
  assert.equal(asset.report.clips.length, 32);
  const oracle = await loadOracle(asset.source);
  asset.report.clips.forEach(({ duration }, clip) => {
    if (clip % 8 !== 0) return;
    const keys = (points) => new Set(points.map((point) => point.map((length) => Math.round(4 * length)).join()));
    const expected = oracle.pose(clip, duration).flatMap(({ vertices }) => vertices);
    assert.deepEqual(keys(drawnPoints(asset, clip, duration + 1e-6)), keys(expected));
  });
});

test('too large a model is refused, and the earlier asset stays whole', () => {
  const { folder } = bake(source('webp'));
  const contents = () => readdirSync(folder).map((name) => readFileSync(join(folder, name)));
  const before = contents();
  for (const [file, count] of [['a.gltf', 1048578], ['b.gltf', 9000000]]) {
    const { status, stderr } = run('vat', ['bake', source('too-large', file), '-o', folder]);
    assert.equal(status, 1);
    assert.match(stderr, new RegExp(`it has ${count} vertices.*1048576`));
    assert.deepEqual(contents(), before);
  }
});
