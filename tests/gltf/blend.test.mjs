// Materials that are marked as blended are opaque wherever their alpha is 1.
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { encodePng } from '../support/png.mjs';
import { make } from './model.mjs';
import { BACKGROUND, bake, render } from './vat.mjs';

const extensions = { KHR_materials_unlit: {} };
const blended = (m, pbrMetallicRoughness) =>
  m.add('materials', { alphaMode: 'BLEND', pbrMetallicRoughness, extensions });
const partNames = ({ folder }) =>
  JSON.parse(readFileSync(join(folder, 'vat.mesh.json'), 'utf8')).parts.map(({ name }) => name);

/** A red square, and then a green one behind it. */
const twoSquares = (alpha) =>
  make((m) => {
    for (const [z, color] of [[1, [1, 0, 0, alpha]], [0, [0, 1, 0, 1]]]) {
      const material = blended(m, { baseColorFactor: color });
      m.node({ mesh: m.mesh(m.square({ material })), translation: [0, 0, z] });
    }
  });

function assertShows(model, expected, ...options) {
  const color = render(bake(model, ...options), [-2, -2, 4, 4])(0.5, 0);
  assert.ok(expected.every((channel, i) => Math.abs(channel - color[i]) <= 3), `${color}`);
}

test('a blended material of alpha 1 hides what is behind it', () => {
  assertShows(twoSquares(1), [255, 0, 0]);
  assertShows(twoSquares(0.4), [102, 153, 0]);
  assert.match(bake(twoSquares(1)).log, /--blend keep/);
});

test('--blend overrides that', () => {
  assertShows(twoSquares(1), [0, 255, 0], '--blend', 'keep');
  assertShows(twoSquares(0.4), [255, 0, 0], '--blend', 'opaque');
  assertShows(twoSquares(0.4), [0, 255, 0], '--blend', 'mask');
  assertShows(twoSquares(0.6), [255, 0, 0], '--blend', 'mask');
});

/** A square on an 8 by 8 image that is red, with one clear texel at the top left. */
function holed(uvs, sampler) {
  return make((m) => {
    const image = encodePng(8, 8, (x, y) => [255, 0, 0, x === 0 && y === 0 ? 0 : 255]);
    const material = blended(m, { baseColorTexture: { index: m.texture(image, sampler) } });
    const attributes = { TEXCOORD_0: m.accessor('VEC2', uvs) };
    m.node({ name: 'a', mesh: m.mesh(m.square({ material, attributes })) });
  });
}

const box = (left, top, right, bottom) => [left, bottom, right, bottom, right, top, left, top];

test('only the triangles that reach a clear texel stay blended', () => {
  const asset = bake(holed(box(0, 0, 1, 1), { magFilter: 9728 }));
  assert.deepEqual(partNames(asset).sort(), ['a/0', 'a/0/blended']);
  const at = render(asset, [-2, -2, 4, 4]);
  assert.deepEqual([at(-0.9, 0.9), at(0.9, -0.9)].map((color) => [...color.slice(0, 3)]), [BACKGROUND, [255, 0, 0]]);
});

test('a triangle reaches texels as its sampler filters and wraps', () => {
  const [CLAMP, MIRROR] = [33071, 33648];
  const cases = [
    [box(0.125, 0, 0.5, 0.5), { magFilter: 9728 }, false],
    [box(0.125, 0, 0.5, 0.5), {}, true],
    [box(0.75, 0, 1.1, 0.5), {}, true],
    [box(0.75, 0, 1.1, 0.5), { wrapS: CLAMP }, false],
    [box(0.75, 0, 1.1, 0.5), { wrapS: MIRROR }, false],
    [box(1.5, 0, 1.95, 0.5), { wrapS: MIRROR }, true],
    [box(-3, -3, -2.5, -2.5), { wrapS: CLAMP, wrapT: CLAMP }, true],
    [box(0.05, 0.05, 0.05, 0.05), { magFilter: 9728 }, true],
  ];
  for (const [uvs, sampler, isBlended] of cases) {
    const asset = bake(holed(uvs, sampler));
    const isAllOpaque = /--blend keep/.test(asset.log) && partNames(asset).length === 1;
    assert.equal(!isAllOpaque, isBlended, JSON.stringify([uvs, sampler]));
  }
});

test('a vertex colour under alpha 1 keeps its triangles blended', () => {
  const model = make((m) => {
    const COLOR_0 = m.accessor('VEC4', [1, 0.5, 1, 1].map((alpha) => [1, 1, 1, alpha]));
    m.node({ name: 'a', mesh: m.mesh(m.square({ material: blended(m, {}), attributes: { COLOR_0 } })) });
  });
  assert.deepEqual(partNames(bake(model)).sort(), ['a/0', 'a/0/blended']);
});
