// Runs the real programs on files in a temporary folder.
import assert from 'node:assert/strict';
import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { decodePng } from '../support/png.mjs';
import { newFolder, output, run } from '../support/programs.mjs';

export const BACKGROUND = [32, 64, 96];
const PIXELS_PER_UNIT = 20;

const freshPath = (name) => join(newFolder(), name);

export function save(name, contents) {
  const path = freshPath(name);
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, contents);
  return path;
}

/** `model` is a Model or a path. On success the result has the report, and vat.json as `json`. */
export function tryBake(model, ...options) {
  const source = typeof model === 'string' ? model : save('model.glb', model.glb());
  const folder = freshPath('asset');
  const args = ['bake', source, '-o', folder, '--json', ...options];
  const { status, stdout, stderr: log } = run('vat', args);
  if (status !== 0) return { source, folder, status, log };
  const json = JSON.parse(readFileSync(join(folder, 'vat.json'), 'utf8'));
  return { source, folder, status, log, json, report: JSON.parse(stdout) };
}

export function bake(model, ...options) {
  const asset = tryBake(model, ...options);
  assert.equal(asset.status, 0, asset.log);
  return asset;
}

/** Why tests of such files must be skipped, if this vat lacks the library that they need. */
export const missingLibrary = (...files) =>
  files.map((file) => tryBake(file).log.match(/built without.*/)?.[0]).find(Boolean) ?? false;

export function assertRefused(model, cause, ...options) {
  const { source, folder, status, log } = tryBake(model, ...options);
  assert.equal(status, 1, log);
  const lines = log.split('\n').filter((line) => line && !line.startsWith('note: '));
  assert.equal(lines.length, 1, log);
  assert.ok(lines[0].includes(basename(source)), log);
  assert.match(lines[0], cause);
  assert.ok(!existsSync(folder));
}

/** Draws the rectangle `view`, and returns the colour at any x, y of it. */
export function render(asset, view, ...options) {
  const [left, bottom, width, height] = view;
  const file = save('picture.png', '');
  const size = `${width * PIXELS_PER_UNIT}x${height * PIXELS_PER_UNIT}`;
  const background = Buffer.from(BACKGROUND).toString('hex');
  const frame = ['--view', view.join(), '--size', size, '--background', background];
  output('vat', ['render', asset.folder, '-o', file, ...frame, ...options]);
  const rows = decodePng(readFileSync(file));
  const pixels = (length) => Math.floor(length * PIXELS_PER_UNIT);
  return (x, y) => rows[pixels(bottom + height - y)][pixels(x - left)];
}
