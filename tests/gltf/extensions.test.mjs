// Extensions that are read, ignored or refused.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { png } from '../support/png.mjs';
import { everything, make } from './model.mjs';
import { assertRefused, bake, render, save, tryBake } from './vat.mjs';

const IMAGE = png(2, 1, [255, 0, 0, 255, 255, 255, 255, 255]);

test('specular-glossiness gives the diffuse factor, texture and transform', () => {
  const model = make((m) => {
    const transform = { KHR_texture_transform: { offset: [0.5, 0] } };
    const diffuseTexture = { index: m.texture(IMAGE, { magFilter: 9728 }), extensions: transform };
    const glossy = { diffuseFactor: [1, 1, 0, 1], diffuseTexture };
    const extensions = { KHR_materials_pbrSpecularGlossiness: glossy, KHR_materials_unlit: {} };
    m.json.extensionsRequired = ['KHR_materials_pbrSpecularGlossiness'];
    m.node({ mesh: m.mesh(m.square({ material: m.add('materials', { extensions }) })) });
  });
  const at = render(bake(model), [-2, -2, 4, 4]);
  assert.deepEqual([at(-0.5, 0), at(0.5, 0)].map((color) => [...color.slice(0, 3)]), [[255, 255, 0], [255, 0, 0]]);
});

test('a required extension that cannot change the bake is a note', () => {
  const model = everything(IMAGE);
  const names = ['KHR_materials_clearcoat', 'VRMC_vrm', 'KHR_texture_basisu'];
  model.json.extensionsRequired = model.json.extensionsUsed = names;
  const { log } = bake(model);
  for (const name of names) assert.equal(log.split(`${name} is ignored`).length, 2, log);
});

test('a refusal lists every obstacle', () => {
  const model = everything(IMAGE);
  const { json } = model;
  json.extensionsRequired = ['ACME_skinning', 'KHR_texture_basisu'];
  json.images[0] = { uri: 'gone.png' };
  const index = model.add('textures', { extensions: { KHR_texture_basisu: { source: 0 } } });
  const material = model.add('materials', { pbrMetallicRoughness: { baseColorTexture: { index } } });
  model.node({ mesh: model.mesh(model.square({ material })) });
  assertRefused(save('a.gltf', model.gltf('gone.bin')), /gone\.bin.*ACME_skinning.*gone\.png.*KHR_texture_basisu/);

  json.extensionsRequired = Array.from({ length: 30 }, (_, i) => `ACME_number_${i}`);
  const { status, log } = tryBake(model);
  assert.equal(status, 1);
  for (const name of [...json.extensionsRequired, 'gone.png']) assert.ok(log.includes(name), log);
});

test('a file is known by its content', () => {
  const model = everything(IMAGE);
  for (const file of [save('a.vrm', model.glb()), save('a', model.glb()), save('a.json', model.gltf())])
    assert.equal(bake(file).report.clips[0].name, 'kick');
  assertRefused(save('a.fbx', 'version https://git-lfs.github.com/spec/v1\n'), /git lfs pull/);
});

test('primitives that share their vertices keep only those that they use', () => {
  const model = make((m) => {
    const { attributes } = m.square();
    const triangle = (...corners) => ({ attributes, indices: m.accessor('SCALAR', Uint8Array.from(corners)) });
    m.node({ mesh: m.mesh(triangle(0, 1, 2), triangle(0, 2, 3)) });
  });
  assert.equal(bake(model).report.vertices, 6);
});
