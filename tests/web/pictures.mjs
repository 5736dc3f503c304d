// The pictures that the page's are held to, and how they are compared. Each is a list of channels.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { fileURLToPath } from 'node:url';
import { decodePng } from '../support/png.mjs';
import { newFolder, output } from '../support/programs.mjs';

export const SIZE = { width: 640, height: 400 };
export const ASSETS = fileURLToPath(new URL('../../assets/', import.meta.url));
export const PICTURES = path.join(process.env.VAT_SITE, '../pictures');
fs.mkdirSync(PICTURES, { recursive: true });

/** The first frame of a sample. */
export function nativePicture(sample, asset, instances, ...flags) {
  const file = path.join(newFolder(), 'native.png');
  const args = ['--asset', asset, '--instances', instances, '--size', `${SIZE.width}x${SIZE.height}`, ...flags];
  output(sample, [...args, '--headless', '--frames', 1, '--screenshot', file]);
  return decodePng(fs.readFileSync(file)).flat(2);
}

/** The mean difference of a channel. */
export const difference = (a, b) => a.reduce((sum, value, i) => sum + Math.abs(value - b[i]), 0) / a.length;

/** The difference from the bare background, which for a crowd is over 12. */
export const ink = (channels) => difference(channels, channels.map((_, i) => [31, 36, 48][i % 3]));

export function assertClose(a, b, limit) {
  assert.equal(a.length, b.length);
  assert.ok(ink(a) > 12 && difference(a, b) <= limit, `they differ by ${difference(a, b)}, and from nothing by ${ink(a)}`);
}
