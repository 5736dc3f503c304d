// Atlas pages, alpha, tints and blend modes, judged by the pixels.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import test from 'node:test';
import {
  BLACK,
  BLUE,
  GREEN,
  RED,
  VERSIONS,
  WHITE,
  image,
  solid,
  square,
  squareMesh,
  writeExport,
} from './exports.mjs';
import { encodePng } from '../support/png.mjs';
import { assertColors, assertNear, assertRefused, bake, files, render } from './programs.mjs';

const holding = (attachment, more = {}) => [{ name: 'body', holds: { body: attachment }, ...more }];
const veil = (more) =>
  writeExport({
    slots: holding(square('veil')),
    pages: [{ veil: image(16, 16, () => [240, 160, 80, 128]) }],
    ...more,
  });
const VEILED = [120, 80, 40];

test('a white disc on transparent black has no dark fringe', () => {
  const disc = image(8, 8, (x, y) => (Math.hypot(x - 3.5, y - 3.5) < 3 ? WHITE : [0, 0, 0, 0]));
  const asset = bake(writeExport({ slots: holding(square('disc', 60)), pages: [{ disc }] }));
  assertColors(render(asset), [0, 0, WHITE], [28, 28, BLACK]);
  assert.ok(Math.min(...render(asset, { background: 'ffffff' }).pixels.flat()) >= 253);
});

for (const version of ['3.8', '4.2']) {
  test(`straight and premultiplied ${version} exports draw alike`, () => {
    for (const premultiply of [false, true]) {
      const asset = bake(veil({ version, premultiply }));
      assertColors(render(asset), [0, 0, VEILED]);
      assert.doesNotMatch(asset.stderr, /pma/);
    }
  });
}

test('pixels that contradict the atlas get a warning, and --alpha mends them', () => {
  for (const [premultiply, alpha] of [
    [false, 'straight'],
    [true, 'pma'],
  ]) {
    const source = veil({ premultiply, statePma: !premultiply });
    assert.match(bake(source).stderr, new RegExp(`hero.png.*--alpha ${alpha}`));
    const mended = bake(source, ['--alpha', alpha]);
    assertColors(render(mended), [0, 0, VEILED]);
    assert.doesNotMatch(mended.stderr, /--alpha/);
  }
});

test('the colours of a slot and its attachment multiply', () => {
  const slots = holding(square('white', 40, { color: '80ffffff' }), { color: 'ff80ff80' });
  assertColors(render(bake(writeExport({ slots }))), [0, 0, [64, 64, 128]]);
});

test('a dark tint fades with its slot', () => {
  const key = (time, light) => ({ time, light, dark: 'c0c0c0' });
  const asset = bake(
    writeExport({
      slots: holding(square('black'), { dark: 'c0c0c0' }),
      pages: [{ black: solid(BLACK) }],
      animations: {
        fade: { slots: { body: { rgba2: [key(0, 'ffffffff'), key(1, 'ffffff00')] } } },
      },
    }),
  );
  for (const [time, grey] of [
    [0, 192],
    [0.5, 96],
    [1, 0],
  ])
    assertColors(render(asset, { time }), [0, 0, [grey, grey, grey]]);
});

// A column of each mode, at an alpha of 0.5, over a background.
function blendModes(color) {
  const slots = ['normal', 'additive', 'multiply', 'screen'].map((blend, i) => ({
    name: blend,
    blend,
    color: 'ffffff80',
    holds: { paint: square('paint', 14, { x: 16 * i - 24 }) },
  }));
  return bake(writeExport({ slots, pages: [{ paint: solid(color) }] }));
}

function assertBlends(color, env) {
  const under = [0x40, 0x80, 0xc0];
  const modes = [
    (s, d) => s + d / 2,
    (s, d) => s + d,
    (s, d) => (s * d) / 255 + d / 2,
    (s, d) => s + d - (s * d) / 255,
  ];
  const spots = modes.map((mode, i) => [
    16 * i - 24,
    0,
    color.map((v, c) => Math.min(255, mode(v / 2, under[c]))),
  ]);
  assertColors(render(blendModes(color), { background: '4080c0', env }), ...spots);
}

test('all four blend modes are exact', () => {
  assertBlends([200, 120, 40]);
});

test('without dual-source blending they are exact for grey art', () => {
  assertBlends([120, 120, 120], { MESA_EXTENSION_OVERRIDE: '-GL_EXT_blend_func_extended' });
});

for (const version of VERSIONS) {
  test(`${version}: a rotated and trimmed region draws as the whole image does`, () => {
    // 12 by 8 pixels of art, 1, 2, 3 and 6 from the left, top, right and bottom of a 16 by 16 image.
    const art = (x, y) => (x < 4 ? (y < 2 ? RED : GREEN) : y < 5 ? BLUE : WHITE);
    const whole = image(16, 16, (x, y) =>
      x >= 1 && x < 13 && y >= 2 && y < 10 ? art(x - 1, y - 2) : [0, 0, 0, 0],
    );
    const packed = image(8, 12, (x, y) => art(11 - y, x), [
      'rotate: true',
      'orig: 16, 16',
      'offset: 1, 6',
    ]);
    // The mesh lies within the art, as trimming leaves it.
    const mesh = squareMesh('art', 0, {
      uvs: [1, 10, 13, 10, 13, 2, 1, 2].map((v) => v / 16),
      vertices: [2, 0, 26, 0, 26, 16, 2, 16],
    });
    const slots = [
      { name: 'a', holds: { a: square('art', 32, { x: -16 }) } },
      { name: 'b', holds: { b: mesh } },
    ];
    const [plain, turned] = [whole, packed].map((picture) =>
      render(bake(writeExport({ version, slots, pages: [{ art: picture }], filter: 'Nearest' }))),
    );
    assertColors(
      plain,
      [-28, 10, RED],
      [-28, 0, GREEN],
      [-10, 8, BLUE],
      [4, 14, RED],
      [20, 2, WHITE],
    );
    assertNear(turned.pixels, plain.pixels, 0);
  });
}

test('pages of different sizes draw together, and an unused one need not exist', () => {
  const source = writeExport({
    slots: ['red', 'blue'].map((name, i) => ({
      name,
      holds: { [name]: square(name, 20, { x: 30 * i - 15 }) },
    })),
    pages: [{ red: solid(RED) }, { spare: solid(GREEN) }, { blue: image(40, 24, () => BLUE) }],
  });
  fs.rmSync(source.replace('.json', '2.png'));
  assertColors(render(bake(source)), [-15, 0, RED], [15, 0, BLUE]);
});

test('a page that was scaled evenly is taken, and any other is refused', () => {
  const source = writeExport({ pages: [{ red: solid(RED) }] });
  const page = source.replace('.json', '.png');
  fs.writeFileSync(
    page,
    encodePng(24, 24, () => [...GREEN, 255]),
  );
  const asset = bake(source);
  assert.match(asset.stderr, /hero.png: it is 24x24 but its atlas says 12x12/);
  assertColors(render(asset), [0, 0, GREEN]);
  fs.writeFileSync(
    page,
    encodePng(24, 12, () => [...GREEN, 255]),
  );
  assertRefused(source, /hero.png: it is 24x12 .* different exports/);
});

test('the same export bakes to the same bytes', () => {
  const source = veil();
  assert.deepEqual(files(bake(source)), files(bake(source)));
});
