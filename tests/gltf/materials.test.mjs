// What becomes of emissive colours and maps. tests/web/materials.test.mjs compares their light.
import assert from 'node:assert/strict';
import { readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { test } from 'node:test';
import { png } from '../support/png.mjs';
import { Fbx } from './ascii-fbx.mjs';
import { make } from './model.mjs';
import { bake, missingLibrary, render, save } from './vat.mjs';

const VIEW = [-2, -2, 4, 4];
const RED_BLUE = png(2, 1, [255, 0, 0, 255, 0, 0, 255, 255]);
const NEAREST = { magFilter: 9728 };
const BLACK = { baseColorFactor: [0, 0, 0, 1] };

const meshOf = (asset) => JSON.parse(readFileSync(join(asset.folder, 'vat.mesh.json'), 'utf8'));
const square = (describe, attributes = () => ({})) =>
  make((m) => m.node({ mesh: m.mesh(m.square({ material: m.add('materials', describe(m)), attributes: attributes(m) })) }));
const glowing = (index, more) => ({ pbrMetallicRoughness: BLACK, emissiveFactor: [1, 1, 1], emissiveTexture: { index, ...more } });

function halves(asset) {
  const at = render(asset, VIEW);
  return [-0.5, 0.5].map((x) => at(x, 0).slice(0, 3).join()).join(' ');
}

test('an emissive map shows, by its factor and its strength', () => {
  const extensions = { KHR_materials_emissive_strength: { emissiveStrength: 4 } };
  const model = square((m) => ({ ...glowing(m.texture(RED_BLUE, NEAREST)), emissiveFactor: [0.25, 0, 0.125], extensions }));
  model.json.extensionsUsed = model.json.extensionsRequired = Object.keys(extensions);
  for (const mode of ['vertex', 'bone']) {
    const asset = bake(model, '--mode', mode);
    assert.equal(asset.log, '');
    assert.ok(asset.report.materials.includes('emissive'));
    assert.match(halves(asset), /^255,0,0 0,0,18[78]$/);
  }
});

test("a map keeps its own transform beside the colour's", () => {
  const moved = (transform) => ({ extensions: { KHR_texture_transform: transform } });
  const model = square((m) => {
    const index = m.texture(RED_BLUE, NEAREST);
    const baseColorTexture = { index, ...moved({ rotation: 1, scale: [3, 2], offset: [0.3, 0.1] }) };
    return { ...glowing(index, moved({ offset: [0.5, 0] })), pbrMetallicRoughness: { ...BLACK, baseColorTexture } };
  });
  const asset = bake(model);
  assert.equal(asset.report.pages, 1);
  assert.equal(halves(asset), '0,0,255 255,0,0');
});

test("an unlit material gives off nothing, unless it is VRM's", () => {
  const model = square(() => ({ pbrMetallicRoughness: BLACK, emissiveFactor: [0, 1, 0], extensions: { KHR_materials_unlit: {} } }));
  assert.equal(halves(bake(model)), '0,0,0 0,0,0');
  model.json.extensionsUsed = ['VRMC_vrm', 'VRMC_materials_mtoon'];
  assert.equal(halves(bake(model)), '0,255,0 0,255,0');
});

test('a map that cannot be had is a note, and takes its factors with it', () => {
  const named = (uri) => square((m) => glowing(m.add('textures', { source: m.add('images', { uri }) })));
  const secondSet = (uvs) =>
    square(
      (m) => {
        const index = m.texture(RED_BLUE, NEAREST);
        return { ...glowing(index, { texCoord: 1 }), pbrMetallicRoughness: { ...BLACK, baseColorTexture: { index } } };
      },
      (m) => ({ TEXCOORD_1: m.accessor('VEC2', uvs) }),
    );
  for (const [model, note] of [
    [named('gone.png'), /"gone.png" is missing/],
    [named('data:image/ktx2;base64,AAAAAAAA'), /not a PNG/],
    [secondSet([0, 0, 1, 0, 1, 1, 0, 1]), /emissive map of material 0 is left out/],
  ]) {
    const asset = bake(model);
    assert.match(asset.log, note);
    assert.equal(halves(asset), '0,0,0 0,0,0');
  }
  assert.equal(halves(bake(secondSet([0, 1, 1, 1, 1, 0, 0, 0]))), '255,0,0 0,0,255');
});

test('--no-maps keeps only the emissive one', () => {
  const model = square((m) => {
    const [emissive, normal, metal] = [0, 1, 2].map(() => m.texture(RED_BLUE));
    return { ...glowing(emissive), normalTexture: { index: normal }, pbrMetallicRoughness: { metallicRoughnessTexture: { index: metal } } };
  });
  const [whole, spare] = [bake(model).report, bake(model, '--no-maps').report];
  assert.deepEqual([whole.pages, ...whole.materials], [4, 'emissive', 'normal_maps', 'metal_or_gloss', 'metallic_roughness_maps']);
  assert.deepEqual([spare.pages, ...spare.materials], [2, 'emissive']);
});

test('coarse levels keep the emissive colour of each side', (t) => {
  // A black dome whose two halves lie apart in the map, so that no triangle can span both.
  const [positions, normals, uvs, indices] = [[], [], [], []];
  for (const side of [0, 1])
    for (let row = 0; row <= 16; row++)
      for (let column = 0; column <= 8; column++) {
        const [x, y, first] = [side - 1 + column / 8, row / 8 - 1, positions.length];
        positions.push([x, y, -(x * x + y * y) / 4]);
        normals.push([x / 2, y / 2, 1].map((part) => part / Math.hypot(x / 2, y / 2, 1)));
        uvs.push([0.1 + side / 2 + column / 32, row / 17]);
        if (row < 16 && column < 8) indices.push(first, first + 1, first + 10, first, first + 10, first + 9);
      }
  const asset = bake(make((m) => {
    const attributes = { POSITION: m.accessor('VEC3', positions), NORMAL: m.accessor('VEC3', normals), TEXCOORD_0: m.accessor('VEC2', uvs) };
    const material = m.add('materials', glowing(m.texture(RED_BLUE, NEAREST)));
    m.node({ mesh: m.mesh({ attributes, material, indices: m.accessor('SCALAR', Uint16Array.from(indices)) }) });
  }), '--mode', 'bone');
  if (/without meshoptimizer/.test(asset.log)) return t.skip(asset.log);
  const mesh = meshOf(asset);
  const levels = mesh.levels.filter(({ error }) => error < 0.3);
  assert.ok(levels.length > 0);
  for (const level of levels) {
    const vertices = level.places[0].vertices ? level : mesh;
    for (let i = 0; i < level.indices.length; i += 3) {
      const mean = (values, width) => level.indices.slice(i, i + 3).reduce((sum, v) => sum + values[width * v] / 3, 0);
      const [x, u] = [mean(vertices.bindPositions, 3), mean(vertices.uvs, 2)];
      assert.ok(Math.abs(x) < level.error || x > 0 === u > 0.5, `at x = ${x}, u is ${u}`);
    }
  }
});

test('FBX has emissive colours and maps', { skip: missingLibrary(save('a.fbx', new Fbx().text())) }, () => {
  const bakeFbx = (values, maps, creator = 'Maya') => {
    const fbx = new Fbx();
    const model = fbx.model('wall', 'Mesh', {});
    fbx.square(model);
    const material = fbx.material(model, { DiffuseColor: [0, 0, 0], ...values });
    for (const property of maps) fbx.texture(material, property, 'map.png');
    const file = save('model.fbx', fbx.text().replace('FBXVersion: 7400', `$&\n\tCreator: "${creator}"`));
    writeFileSync(join(dirname(file), 'map.png'), RED_BLUE);
    return bake(file);
  };
  assert.match(halves(bakeFbx({ EmissiveColor: [0, 1, 0], EmissiveFactor: 0.5 }, [])), /^0,18[78],0 /);
  assert.match(halves(bakeFbx({}, ['EmissiveColor'])), /^2\d\d,0,\d\d? \d\d?,0,2\d\d$/);
  const [part] = meshOf(bakeFbx({}, ['NormalMap', 'Maya|TEX_metallic_map', 'Maya|TEX_roughness_map'])).parts;
  assert.deepEqual([part.normalMap, part.metallicRoughnessMap, part.metallic], [{ page: 1 }, { page: 2 }, 1]);
  const finish = (creator) => meshOf(bakeFbx({ ReflectionFactor: 0.5, ShininessExponent: 25 }, [], creator)).parts[0];
  assert.deepEqual(['Maya', 'Blender'].map(finish).map(({ metallic, roughness }) => [metallic, roughness]), [[undefined, 0.5], [0.5, 0.5]]);
});
