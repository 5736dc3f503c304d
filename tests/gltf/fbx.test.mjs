// What FBX has and glTF lacks, against three.js where it reads the same.
import assert from 'node:assert/strict';
import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { test as anyTest } from 'node:test';
import { png } from '../support/png.mjs';
import { assertDrawn, assertSameShape } from './agree.mjs';
import { Fbx } from './ascii-fbx.mjs';
import { shift, SQUARE } from './model.mjs';
import { loadFbxOracle } from './three.mjs';
import { assertRefused, bake, missingLibrary, render, save } from './vat.mjs';

const skip = missingLibrary(save('a.fbx', new Fbx().text()));
const test = (name, run) => anyTest(name, { skip }, run);

function saveFbx(build) {
  const fbx = new Fbx();
  build(fbx);
  return save('model.fbx', fbx.text());
}

const agrees = (file) => assertSameShape(bake(file), loadFbxOracle(file));
const TIMES = Array.from({ length: 31 }, (_, frame) => frame / 30);
const SWING = TIMES.map((time) => [20 * time, 0, 80 * time]);

for (const [name, values] of Object.entries({
  'nothing more': {},
  'a pre-rotation': { PreRotation: [10, 40, 0] },
  'a post-rotation': { PreRotation: [10, 40, 0], PostRotation: [30, 0, 20] },
}))
  test(`an animated node with ${name} moves its children`, () =>
    agrees(saveFbx((f) => {
      const arm = f.model('arm', 'Null', { 'Lcl Translation': [1, 2, 0], 'Lcl Rotation': [0, 0, 5], ...values });
      const geometric = { GeometricTranslation: [0, 1, 0], GeometricScaling: [1, 2, 1] };
      f.square(f.model('hand', 'Mesh', { 'Lcl Translation': [2, 0, 0], ...geometric }, arm));
      f.key(arm, 'Lcl Rotation', TIMES, SWING);
    })));

test('a node turns about its pivot', () => {
  const file = saveFbx((f) => {
    const door = f.model('door', 'Mesh', { RotationPivot: [1, 0, 0], 'Lcl Translation': [0, 0, 2] });
    f.square(door);
    f.key(door, 'Lcl Rotation', [0, 1], [[0, 0, 0], [0, 0, 90]]);
  });
  assertDrawn(bake(file), 1.001, SQUARE.map(([x, y]) => [1 - y, x - 1, 2]));
});

test('a skinned mesh may have a transform and a parent, and vertices that no bone moves', () => {
  const file = saveFbx((f) => {
    const holder = f.model('holder', 'Null', { 'Lcl Translation': [0, 0, 3] });
    const bone = f.model('bone', 'LimbNode', { 'Lcl Translation': [0, 1, 0] });
    const body = f.model('body', 'Mesh', { 'Lcl Translation': [2, 0, 0] }, holder);
    f.skin(f.square(body), { bone, vertices: [2, 3], meshToBone: shift(2, -1, 3), boneToWorld: shift(0, 1, 0) });
    f.key(bone, 'Lcl Translation', [0, 1], [[0, 1, 0], [0, 5, 0]]);
  });
  assertDrawn(bake(file), 0.5, SQUARE.map(([x, y]) => [x + 2, y > 0 ? 3 : y, 3]));
});

test('blend shapes follow keys at different times', (t) => {
  // assimp 5.2 never frees its working copy of such keys, which a sanitized build would report.
  process.env.LSAN_OPTIONS = `suppressions=${save('leaks.txt', 'leak:libassimp\n')}`;
  t.after(() => delete process.env.LSAN_OPTIONS);
  const file = saveFbx((f) => {
    const face = f.square(f.model('face', 'Mesh', {}));
    const [one, other] = f.shapes(face, { vertex: 0, by: [0, 0, 4] }, { vertex: 2, by: [0, 0, 2] });
    f.key(one, 'DeformPercent', [0, 1], [0, 100]);
    f.key(other, 'DeformPercent', [0, 0.5, 1], [0, 100, 0]);
  });
  assertDrawn(bake(file), 0.5, [[-1, -1, 2], [1, -1, 0], [1, 1, 2], [-1, 1, 0]]);
});

test('lengths become metres, with +Y up', () => {
  const file = saveFbx((f) => {
    f.settings = { UnitScaleFactor: 50, UpAxis: 2, FrontAxis: 1, FrontAxisSign: -1 };
    f.square(f.model('floor', 'Mesh', { 'Lcl Translation': [0, 2, 4] }));
  });
  assertDrawn(bake(file), 0, SQUARE.map(([x, y]) => [x / 2, 2, -1 - y / 2]));
});

const painted = (image) =>
  saveFbx((f) => {
    const model = f.model('wall', 'Mesh', {});
    f.square(model);
    f.material(model, { DiffuseColor: [0, 1, 0] }, image);
  });

/** Which channel is the brightest, near the top and near the bottom. */
function hues(asset) {
  const at = render(asset, [-2, -2, 4, 4]);
  return [0.5, -0.5].map((y) => 'rgb'[at(0, y).indexOf(Math.max(...at(0, y).slice(0, 3)))]).join('');
}

test('a texture is found by its name, and one that is missing is a note', () => {
  const redOverBlue = png(1, 2, [255, 0, 0, 255, 0, 0, 255, 255]);
  const tga = Buffer.from([0, 0, 2, 0, 0, 0, 0, 0, 0, 0, 0, 0, 1, 0, 2, 0, 24, 0, 255, 0, 0, 0, 0, 255]);
  const places = { 'skin.png': redOverBlue, 'textures/SKIN.PNG': redOverBlue, 'model.fbm/skin.tga': tga };
  for (const [place, image] of Object.entries(places)) {
    const file = painted('C:\\art\\skin.png');
    mkdirSync(dirname(join(dirname(file), place)), { recursive: true });
    writeFileSync(join(dirname(file), place), image);
    assert.equal(hues(bake(file, '--no-outside-files')), 'rb', place);
  }
  const outside = save('skin.png', redOverBlue);
  assert.equal(hues(bake(painted('skin.psd'), '--images', dirname(outside))), 'rb');
  assertRefused(painted(outside), /skin\.png.*--no-outside-files/, '--no-outside-files');
  const bare = bake(painted('skin.png'));
  assert.match(bare.log, /"skin.png" is missing.*--images/);
  assert.equal(hues(bare), 'gg');
});

test('a material that names no texture takes one of its name from --images', () => {
  const folder = dirname(save('Model_paint.png', png(1, 1, [255, 0, 0, 255])));
  const asset = bake(painted(), '--images', folder);
  assert.equal(hues(asset), 'rr');
  assert.match(asset.log, /"paint" names no texture.*Model_paint\.png/);
});

test('a damaged or old file is refused', () => {
  assertRefused(save('cut.fbx', 'Kaydara FBX Binary  \0'), /cannot be read as FBX/);
  assertRefused(save('old.fbx', new Fbx().text().replace('7400', '6100')), /FBX 6 or older/);
});
