import assert from 'node:assert/strict';
import test from 'node:test';
import {
  BLACK,
  BLUE,
  GREEN,
  RED,
  VERSIONS,
  mask,
  moving,
  square,
  writeExport,
} from './exports.mjs';
import { assertColors, bake, render } from './programs.mjs';

const box = (left, right) => [left, -30, right, -30, right, 30, left, 30];
const NOTCHED = [-20, -20, 20, -20, 20, 20, 0, -5, -20, 20];

const clipper = (name, attachment, more) => ({ name, holds: { [name]: attachment }, ...more });
const band = (name, y) => ({ name, holds: { [name]: square(name, 60, { height: 16, y }) } });
const sheet = { name: 'red', holds: { red: square('red', 60) } };
const picture = (options) => render(bake(writeExport(options)));

for (const version of VERSIONS) {
  test(`${version}: two masks each clip up to their end slot`, () => {
    const slots = [
      clipper('left', mask(box(-30, 0), 'red')),
      band('red', 20),
      band('green', 0),
      clipper('right', mask(box(0, 30), 'blue')),
      band('blue', -20),
    ];
    assertColors(
      picture({ version, slots }),
      [-15, 20, RED],
      [15, 20, BLACK],
      [-15, 0, GREEN],
      [15, 0, GREEN],
      [-15, -20, BLACK],
      [15, -20, BLUE],
    );
  });
}

test('a concave mask moves with its bone', () => {
  const asset = bake(
    writeExport({
      bones: [{ name: 'frame' }],
      slots: [clipper('notch', mask(NOTCHED, 'red'), { bone: 'frame' }), sheet],
      animations: { slide: moving('frame', [0, 0], [1, 20]) },
    }),
  );
  assertColors(render(asset), [0, 8, BLACK], [0, -12, RED], [-17, 8, RED], [25, -12, BLACK]);
  assertColors(render(asset, { time: 0.5 }), [10, 8, BLACK], [-17, -12, BLACK], [25, -12, RED]);
});

test('an empty or inactive end slot still ends the mask', () => {
  for (const end of [
    { name: 'end' },
    { name: 'end', bone: 'absent', holds: { end: square('green') } },
  ]) {
    const slots = [
      clipper('left', mask(box(-30, 0), 'end')),
      band('red', 20),
      end,
      band('blue', -20),
    ];
    const bones = [{ name: 'absent', skin: true }];
    assertColors(picture({ bones, slots }), [15, 20, BLACK], [15, -20, BLUE], [-5, 0, BLACK]);
  }
});

test('a mask clips at alpha 0, and not on an inactive bone', () => {
  const bones = [{ name: 'absent', skin: true }];
  for (const [more, outside] of [
    [{ color: 'ffffff00' }, BLACK],
    [{ bone: 'absent' }, RED],
  ]) {
    const slots = [clipper('left', mask(box(-30, 0), 'red'), more), sheet];
    assertColors(picture({ bones, slots }), [-15, 0, RED], [15, 0, outside]);
  }
});

test('a mask starts and stops with its keys', () => {
  const attachment = [{ time: 0.3, name: 'left' }, { time: 0.6 }, { time: 1 }];
  const asset = bake(
    writeExport({
      slots: [clipper('left', mask(box(-30, 0), 'red'), { attachment: undefined }), sheet],
      animations: { wink: { slots: { left: { attachment } } } },
    }),
  );
  for (const [time, color] of [
    [0.1, RED],
    [0.45, BLACK],
    [0.8, RED],
  ])
    assertColors(render(asset, { time }), [15, 0, color]);
});

test('a mask that ends at another mask gives way to it only in 4.3', () => {
  const slots = [
    clipper('left', mask(box(-30, 0), 'right')),
    clipper('right', mask(box(0, 30), 'red')),
    sheet,
  ];
  assertColors(picture({ version: '4.2', slots }), [-15, 0, RED], [15, 0, BLACK]);
  assertColors(picture({ version: '4.3', slots }), [-15, 0, BLACK], [15, 0, RED]);
});

test('4.3: convex and inverse masks use the hull', () => {
  const shaped = (vertices, more) =>
    picture({ version: '4.3', slots: [clipper('m', mask(vertices, 'red', more)), sheet] });
  const twisted = [-20, -20, 20, 20, 20, -20, -20, 20];
  for (const vertices of [NOTCHED, twisted])
    assertColors(shaped(vertices, { convex: true }), [0, 15, RED], [0, -12, RED], [0, 25, BLACK]);
  assertColors(shaped(NOTCHED, { inverse: true }), [0, 15, BLACK], [0, -12, BLACK], [0, 25, RED]);
});

test('a mask of under 3 vertices hides all, as in Spine, with a warning that names its slot', () => {
  for (const vertices of [[], [-20, -20, 20, 20]]) {
    const slots = [clipper('line', mask(vertices, 'red')), sheet, band('blue', -20)];
    const asset = bake(writeExport({ slots }));
    assert.match(asset.stderr, /the mask line\/line has fewer than 3 vertices/);
    assertColors(render(asset), [0, 0, BLACK], [10, 20, BLACK], [0, -20, BLUE]);
  }
});

test('a mask that crosses itself gets a warning that names its slot', () => {
  const slots = [clipper('bow', mask([-20, -20, 20, 20, 20, -20, -20, 20], 'red')), sheet];
  assert.match(bake(writeExport({ slots })).stderr, /the mask bow\/bow crosses itself/);
});
