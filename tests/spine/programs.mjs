// Bakes, probes and draws Spine exports.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { fileURLToPath } from 'node:url';
import { decodePng } from '../support/png.mjs';
import { newFolder, output, run } from '../support/programs.mjs';

export const SAMPLER_FOLDER = fileURLToPath(new URL('../../tools/spine/', import.meta.url));

/** Returns the asset's folder, the bake's report, and what it said on standard error. */
export function bake(source, flags = [], env = {}) {
  const folder = path.join(newFolder(), 'asset');
  const { status, stdout, stderr } = run(
    'vat',
    ['bake', source, '-o', folder, '--json', ...flags],
    { env },
  );
  assert.equal(status, 0, stderr);
  return { folder, report: JSON.parse(stdout), stderr };
}

export function assertRefused(source, pattern, flags = [], env = {}) {
  const folder = path.join(newFolder(), 'asset');
  const { status, stderr } = run('vat', ['bake', source, '-o', folder, ...flags], { env });
  assert.equal(status, 1, stderr);
  assert.match(stderr, pattern);
  assert.doesNotMatch(stderr, /Sanitizer|runtime error|^\s+at .*:\d+/m);
  assert.ok(!fs.existsSync(path.join(folder, 'vat.json')));
}

export function info({ folder }) {
  return JSON.parse(output('vat', ['info', folder, '--json']));
}

export function files({ folder }) {
  return Object.fromEntries(
    fs.readdirSync(folder).map((name) => [name, fs.readFileSync(path.join(folder, name))]),
  );
}

/** The frames of a clip that begin a held interval. */
export function heldFrames({ folder }, clip) {
  const { animations } = JSON.parse(fs.readFileSync(path.join(folder, 'vat.json')));
  return animations.find(({ name }) => name === clip).held;
}

/** What a game is told of a clip; see probe.c. */
export function probe({ folder }, clip, times, skin = 'default') {
  return JSON.parse(output('vat-spine-probe', [folder, clip, skin, ...times]));
}

/** Draws the 64 units around the origin, a pixel to each. */
export function render({ folder }, { env, ...options } = {}) {
  const file = path.join(newFolder(), 'picture.png');
  const flags = Object.entries({
    background: '000000',
    size: '64x64',
    view: '-32,-32,64,64',
    ...options,
  });
  output(
    'vat',
    ['render', folder, '-o', file, ...flags.flatMap(([key, value]) => [`--${key}`, value])],
    { env },
  );
  const rows = decodePng(fs.readFileSync(file));
  return { pixels: rows.flat(), at: (x, y) => rows[31 - y][32 + x] };
}

export function assertNear(actual, expected, slack, what = '') {
  const [got, wanted] = [[actual].flat(2), [expected].flat(2)];
  assert.equal(got.length, wanted.length, what);
  const i = got.findIndex((value, index) => !(Math.abs(value - wanted[index]) <= slack));
  assert.equal(i, -1, `${what} [${i}] is ${got[i]}, not within ${slack} of ${wanted[i]}`);
}

/** Checks [x, y, colour] spots of a picture. */
export function assertColors(picture, ...spots) {
  for (const [x, y, color] of spots)
    assertNear(picture.at(x, y), color, 3, `the pixel at ${x}, ${y}`);
}

/** Bakes an export, and keeps the sampler's stream in `file`. */
export function recordStream(file, source, flags = []) {
  const tap = fileURLToPath(new URL('tap.mjs', import.meta.url));
  return bake(source, flags, {
    VAT_SPINE_SAMPLER: tap,
    VAT_TEST_STREAM: file,
  });
}
