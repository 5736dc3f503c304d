// Pages in each format, atlases from other tools, and loose images in place of an atlas.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import test from 'node:test';
import { encodePng } from '../support/png.mjs';
import { newFolder } from '../support/programs.mjs';
import { BLUE, GREEN, RED, solid, square, squareMesh, writeExport } from './exports.mjs';
import { assertColors, assertNear, assertRefused, bake, files, render } from './programs.mjs';

const beside = (source, name) => path.join(path.dirname(source), name);
const edit = (file, change) => fs.writeFileSync(file, change(fs.readFileSync(file, 'utf8')));
const showing = (name) => [{ name: 'body', holds: { body: square(name) } }];

// Each is 16 pixels square: red above and blue below, or in grey, light above and dark below.
const SAMPLES = new URL('images/', import.meta.url);
const FORMATS = {
  'lossless.webp': [RED, BLUE],
  'lossy.webp': [RED, BLUE],
  'progressive.jpg': [RED, BLUE],
  'cmyk.jpg': [RED, BLUE],
  'grey.jpg': [76, 29].map((grey) => [grey, grey, grey]),
  'palette.png': [RED, BLUE],
  'grey16.png': [76, 29].map((grey) => [grey, grey, grey]),
};

function writeWithPage(bytes) {
  const source = writeExport();
  const atlas = 'hero.png\nsize: 16, 16\nfilter: Linear, Linear\nred\nbounds: 0, 0, 16, 16\n';
  fs.writeFileSync(beside(source, 'hero.atlas'), atlas);
  fs.writeFileSync(beside(source, 'hero.png'), bytes);
  return source;
}

for (const [name, colors] of Object.entries(FORMATS)) {
  test(`${name} is a page under any name, and is refused when cut short`, () => {
    const bytes = fs.readFileSync(new URL(name, SAMPLES));
    const picture = render(bake(writeWithPage(bytes)));
    assertNear([picture.at(0, 12), picture.at(0, -12)], colors, 8);
    assertRefused(writeWithPage(bytes.subarray(0, -24)), /hero.png: not a whole (PNG|JPEG|WebP)/);
  });
}

test('a page that was converted since the export is found', () => {
  const source = writeWithPage(fs.readFileSync(new URL('lossless.webp', SAMPLES)));
  fs.renameSync(beside(source, 'hero.png'), beside(source, 'hero.webp'));
  assertColors(render(bake(source)), [0, 12, RED]);
});

test('a page too large for a texture is refused before it is decoded', () => {
  const png = encodePng(1, 1, () => [0, 0, 0, 0]);
  png.writeUInt32BE(100000, 16);
  assertRefused(writeWithPage(png), /hero.png: it is 100000x1; make it at most 16384/);
});

test('an atlas with no page size, stray blank lines or another name changes nothing', () => {
  const clean = files(bake(writeExport()));
  const changes = [
    (file) => edit(file, (text) => text.replace(/^size.*\n/m, '')),
    (file) => edit(file, (text) => text.replace(/^(red|blue)$/gm, '\n$1')),
    (file) => fs.renameSync(file, beside(file, 'hero_atlas.txt')),
  ];
  for (const change of changes) {
    const source = writeExport();
    change(beside(source, 'hero.atlas'));
    assert.deepEqual(files(bake(source)), clean);
  }
});

test('a space at the end of a name counts only where it tells two images apart', () => {
  const pages = [{ red: solid(RED), 'red ': solid(GREEN), blue: solid(BLUE) }];
  for (const [name, color] of Object.entries({ red: RED, 'red ': GREEN, 'blue ': BLUE }))
    assertColors(render(bake(writeExport({ pages, slots: showing(name) }))), [0, 0, color]);
});

function writeImages(images) {
  const folder = newFolder();
  for (const [name, pixel] of Object.entries(images)) {
    fs.mkdirSync(path.dirname(path.join(folder, name)), { recursive: true });
    fs.writeFileSync(path.join(folder, name), encodePng(12, 8, pixel));
  }
  return folder;
}

for (const version of ['3.7', '4.0', '4.3']) {
  test(`${version}: loose images dress regions and meshes`, () => {
    const folder = writeImages({
      'parts/Head.PNG': (x, y) => [...(x < 6 && y < 4 ? RED : GREEN), 255],
      'spare/head.png': () => [0, 0, 0, 255],
      'deep/cape.png': (x, y) => [...BLUE, x < 6 && y < 4 ? 255 : 128],
    });
    const source = writeExport({
      version,
      bones: [{ name: 'left', x: -20 }],
      slots: [
        { name: 'head', holds: { head: square('parts/head', 20) } },
        { name: 'cape', bone: 'left', holds: { cape: squareMesh('cape', 20) } },
      ],
      skins: [{ name: 'unused', attachments: { head: { head: square('absent') } } }],
    });
    fs.rmSync(beside(source, 'hero.atlas'));
    const asset = bake(source, ['--images', folder]);
    assert.equal(asset.stderr, '');
    const head = [
      [-5, 5, RED],
      [5, 5, GREEN],
      [-5, -5, GREEN],
    ];
    assertColors(render(asset), ...head, [-25, 5, BLUE], [-15, -5, [0, 0, 128]]);
  });
}

test('loose images that are missing or in doubt get a sentence', () => {
  const black = () => [0, 0, 0, 255];
  const flags = ['--images', writeImages({ 'a/red.png': black, 'b/red.png': black })];
  assertRefused(writeExport(), /several files may be the image "red".*a.red.png, b.red.png/, flags);
  assertRefused(writeExport({ slots: showing('pink') }), /no image "pink".*--images/, flags);
  assertRefused(writeExport(), /none: there is no such file; give --images/, [
    '--images',
    path.join(newFolder(), 'none'),
  ]);
});
