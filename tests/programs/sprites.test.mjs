// `vat bake` on images.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import test from 'node:test';
import { assertColors, assertRefused, bake, info, render } from '../spine/programs.mjs';
import { encodePng } from '../support/png.mjs';
import { newFolder } from '../support/programs.mjs';

const [RED, GREEN, BLUE, BLACK] = [
  [255, 0, 0],
  [0, 255, 0],
  [0, 0, 255],
  [0, 0, 0],
];
const CLEAR = [0, 0, 0, 0];

function write(folder, name, width, height, pixel) {
  const file = path.join(folder, name);
  const rgba = (x, y) => [...pixel(x, y), 255].slice(0, 4);
  fs.writeFileSync(file, encodePng(width, height, rgba));
  return file;
}

function sequence(colors) {
  const folder = newFolder();
  for (const [name, color] of Object.entries(colors)) write(folder, name, 8, 8, () => color);
  return folder;
}

/** Three columns and two rows of 8 pixels. The third cell and the last are clear. */
function sheet() {
  const cells = [RED, GREEN, CLEAR, BLUE, RED, CLEAR];
  return write(newFolder(), 'sheet.png', 24, 16, (x, y) => cells[(x >> 3) + 3 * (y >> 3)]);
}

const clipsOf = (asset) => info(asset).clips.map(({ name, duration }) => [name, duration]);

function assertPlays(asset, clip, rate, colors) {
  colors.forEach((color, i) => {
    for (const share of [0, 0.95]) {
      const picture = render(asset, { clip, time: (i + share) / rate });
      assertColors(picture, [-4, -4, color], [3, 3, color], [4, 4, BLACK]);
    }
  });
}

test('one image stands on its pivot, and its clear borders are cut off', () => {
  const pixel = (x, y) => (x < 10 || x >= 20 || y < 20 ? CLEAR : y < 25 ? RED : BLUE);
  const asset = bake(write(newFolder(), 'tree #1', 40, 30, pixel), ['--pivot', '0.5,0']);
  assert.deepEqual(clipsOf(asset), [['still', 0]]);
  assert.ok(info(asset).clips[0].bounds.max[1] < 13);
  assertColors(render(asset), [-10, 0, BLUE], [-1, 9, RED], [0, 9, BLACK], [-1, 10, BLACK]);
});

test('a sequence plays in the order of its numbers, at its rate', () => {
  const folder = sequence({ 'a9.png': RED, 'a10.png': GREEN, 'a012.png': BLUE, 'ab1.png': BLACK });
  const asset = bake(path.join(folder, 'a#.png'), ['--fps', 10]);
  assert.match(asset.stderr, /skips from a10.png to a012.png/);
  assert.deepEqual(clipsOf(asset), [['play', 0.3]]);
  assert.equal(asset.report.clips[0].held, 0);
  assertPlays(asset, 'play', 10, [RED, GREEN, BLUE]);
  assert.deepEqual(clipsOf(bake(path.join(folder, 'a%03d.png'))), [['play', 0.25]]);
});

test('a sheet plays row by row without bleeding, up to its last cell that is not clear', () => {
  const asset = bake(sheet(), ['--grid', '3x2', '--fps', 5]);
  assert.deepEqual(clipsOf(asset), [['play', 1]]);
  assertPlays(asset, 'play', 5, [RED, GREEN, BLACK, BLUE, RED]);
  assertColors(render(asset, { view: '3,3,2,2' }), [-1, -1, RED]);
});

test('clips are ranges of pictures, forwards or backwards', () => {
  const asset = bake(sheet(), ['--grid', '3x2', '--clips', 'back=2-1,blue=4', '--fps', 4]);
  assert.deepEqual(clipsOf(asset), [
    ['back', 0.5],
    ['blue', 0],
  ]);
  assertPlays(asset, 'back', 4, [GREEN, RED]);
  assertPlays(asset, 'blue', 4, [BLUE]);
});

test('what cannot be baked is refused with its cause', () => {
  const twice = sequence({ 'a1.png': RED, 'a01.png': RED });
  const cut = path.join(twice, 'cut.png');
  fs.writeFileSync(cut, fs.readFileSync(sheet()).subarray(0, 50));
  assertRefused(cut, /cut\.png/);
  assertRefused(path.join(twice, 'a#.png'), /a01.png and a1.png have the same number/);
  assertRefused(path.join(twice, 'b#.png'), /no file has this name/);
  assertRefused(path.join(twice, 'b.png'), /b\.png: No such file/);
  assertRefused(
    write(twice, 'clear.png', 4, 4, () => CLEAR),
    /nothing to bake/,
  );
  assertRefused(sheet(), /do not divide into 5 columns/, ['--grid', '5x2']);
  for (const clip of ['run', 'run=0-2', 'run=1-7', '=1', 'run=1x'])
    assertRefused(sheet(), /pictures from 1 to 6/, ['--grid', '3x2', '--clips', clip]);
  assertRefused(sheet(), /--sockets is not for sprites/, ['--sockets', 'hand']);
  const fox = path.join(process.env.VAT_ASSETS, 'fox/source/fox.json');
  assertRefused(fox, /are for images/, ['--pivot', '0,0']);
});
