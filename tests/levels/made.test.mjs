// The levels that vat makes, of models that have one of each feature.
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { make, turn } from '../gltf/model.mjs';
import { bake, BACKGROUND, render, save } from '../gltf/vat.mjs';
import { encodePng } from '../support/png.mjs';
import { output, run } from '../support/programs.mjs';
import { assertLevelsAreClose, meshOf, needLevels } from './margins.mjs';
import { egg, paint, worm } from './worm.mjs';

needLevels();

const ball = (m, name, parent, shape) => m.node({ name, parent, mesh: m.mesh(egg(m, shape)) });
const trianglesOf = (asset, name) => {
  const { parts, places, levels } = meshOf(asset);
  const place = places.findIndex(({ part }) => parts[part].name.startsWith(name));
  return levels.map((level) => level.places[place].triangles);
};

// The levels that take over while a model of size 4 is at least so many pixels across.
const levelsFrom = ({ report }, pixels) => [...report.levels.keys()].filter((i) => i > 0 && 4 / report.levels[i].error >= pixels);

for (const mode of ['bone', 'vertex'])
  test(`in ${mode} mode, levels get cheaper and keep a knee that only the clip bends`, (t) => {
    const asset = bake(worm(), '--mode', mode);
    const { levels } = asset.report;
    assert.ok(levels.length >= 3 && levels.at(-1).triangles < levels[0].triangles / 5, JSON.stringify(levels));
    for (let i = 1; i < levels.length; i++) assert.ok(levels[i].triangles <= levels[i - 1].triangles && levels[i].error > levels[i - 1].error);
    assertLevelsAreClose(t, asset);
  });

test('the golem in the repository has levels that are close', (t) => {
  const folder = join(process.env.VAT_ASSETS, 'golem');
  const report = JSON.parse(output('vat', ['info', folder, '--json']));
  assert.ok(report.levels.length >= 4);
  assertLevelsAreClose(t, { folder, report });
});

test('coarse levels have fewer bones and influences, and the sockets stay as they are', () => {
  const source = save('worm.glb', worm({ bones: 24, bend: 40, rings: 24 }).glb());
  const [asset, plain] = [[], ['--no-lod']].map((flags) => bake(source, '--mode', 'bone', '--sockets', 'joint23', ...flags));
  const [full, last] = [asset.report.levels[0], asset.report.levels.at(-1)];
  assert.deepEqual([full.influences, last.influences], [2, 1]);
  assert.ok(last.bones < full.bones / 2, `${last.bones} of ${full.bones}`);
  assert.equal(plain.report.levels.length, 1);
  assert.deepEqual(...[asset, plain].map(({ folder }) => readFileSync(join(folder, 'vat-data.png'))));
  assert.deepEqual(meshOf(asset), meshOf(bake(source, '--mode', 'bone', '--sockets', 'joint23')), 'two bakes differ');
});

test('a bump that only a morph target raises stays', (t) => {
  const model = make((m) => {
    let raised;
    const more = (positions) => void (raised = positions.map(([x, y, z]) => [0, y > 0 && Math.hypot(x - 0.5, z) < 0.4 ? 1.5 : 0, 0]));
    const primitive = egg(m, { radii: [2, 0.4, 2], rings: 24, more });
    primitive.targets = [{ POSITION: m.accessor('VEC3', raised) }];
    m.clip('raise', { node: m.node({ mesh: m.mesh(primitive) }), path: 'weights', values: [0, 1] });
  });
  const asset = bake(model);
  assert.ok(asset.report.levels.length >= 3);
  assertLevelsAreClose(t, asset);
});

test('each piece keeps its own triangles, and a head that has lost its hat is whole', (t) => {
  const dress = (m, joints) => {
    ball(m, 'head', joints[1], { centre: [0, 2, 0], radii: [0.7, 0.7, 0.7], material: paint(m, [0.1, 0.9, 0.1, 1]) });
    ball(m, 'hat', joints[1], { centre: [0, 2, 0], radii: [0.85, 0.85, 0.85], material: paint(m, [0.1, 0.1, 0.9, 1]) });
    ball(m, 'pin', joints[0], { centre: [0, 1, 0.5], radii: [0.05, 0.05, 0.05] });
  };
  const asset = bake(worm({ dress }), '--mode', 'bone', '--pieces', 'hat,pin');
  for (const piece of ['hat', 'pin']) assert.ok(!trianglesOf(asset, piece).includes(0), piece);
  assertLevelsAreClose(t, asset);
  assertLevelsAreClose(t, asset, 'pin');
  // A part that is always hidden costs nothing.
  assert.equal(Math.max(...trianglesOf(bake(worm({ dress }), '--mode', 'bone'), 'head')), 0);
});

test('parts that only one clip each scales up from nothing stay, though the bake looks at few poses', () => {
  const dress = (m, joints) => {
    for (let i = 0; i < 20; i++) {
      const mesh = m.mesh(egg(m, { radii: [0.5, 0.5, 0.5], rings: 3 }));
      const node = m.node({ name: `prop${i}-`, parent: joints[0], translation: [1, 1, 0], scale: [0, 0, 0], mesh });
      m.clip(`show${i}`, { node, path: 'scale', values: Array(6).fill(1) });
    }
  };
  const asset = bake(worm({ rings: 32, dress }), '--mode', 'bone');
  assert.ok(4 / asset.report.levels[1].error > 60);
  for (let i = 0; i < 20; i++) assert.ok(trianglesOf(asset, `prop${i}-`)[0] > 0, `prop ${i}`);
});

test('a group of the same colour as its surroundings can still be recoloured', () => {
  const dress = (m, joints) => ball(m, 'belt', joints[0], { centre: [0, 1.2, 0], radii: [0.55, 0.7, 0.55], material: 0 });
  const asset = bake(worm({ dress }), '--mode', 'bone', '--group', 'team=belt');
  assert.ok(levelsFrom(asset, 8).length >= 2);
  for (const level of levelsFrom(asset, 8)) {
    const at = render(asset, [-1, 0, 2, 4], '--level', level, '--color', 'team=0000ff');
    assert.ok(at(0, 1.2)[0] === 0 && at(0, 2.8)[0] > 100, `level ${level}`);
  }
});

test('what glows stays, whether it is a part or a patch of a map', () => {
  const dress = (m, joints) => {
    const eye = paint(m, [0.8, 0.5, 0.2, 1], { emissiveFactor: [0, 0, 1] });
    ball(m, 'eye', joints[1], { centre: [0, 1, 0.4], radii: [0.15, 0.15, 0.15], material: eye });
    const band = encodePng(16, 16, (_, y) => [0, 0, y === 10 || y === 11 ? 255 : 0, 255]);
    Object.assign(m.json.materials[0], { emissiveFactor: [1, 1, 1], emissiveTexture: { index: m.texture(band) } });
  };
  const asset = bake(worm({ dress }), '--mode', 'bone');
  assert.ok(levelsFrom(asset, 12).length >= 2);
  for (const level of levelsFrom(asset, 12)) {
    const at = render(asset, [-1, 0, 2, 4], '--level', level);
    assert.ok(at(0, 3)[2] > 240 && at(0, 0.9)[2] > 240 && at(0, 2.2)[2] < 160, `level ${level}`);
  }
});

test('a cutoff keeps its holes, and what is translucent shows what is inside it', (t) => {
  const model = make((m) => {
    const slots = encodePng(8, 8, (_, y) => [200, 40, 40, y === 3 || y === 4 ? 0 : 255]);
    const pbrMetallicRoughness = { baseColorTexture: { index: m.texture(slots) } };
    const root = m.node({ name: 'root' });
    ball(m, 'cage', root, { centre: [-1, 0, 0], rings: 16, material: m.add('materials', { pbrMetallicRoughness, alphaMode: 'MASK' }) });
    ball(m, 'glass', root, { centre: [1, 0, 0], rings: 16, material: paint(m, [0, 0, 1, 0.3], { alphaMode: 'BLEND' }) });
    ball(m, 'seed', root, { centre: [1, 0, 0], radii: [0.5, 0.5, 0.5], material: paint(m, [0, 1, 0, 1]) });
    m.clip('spin', { node: root, path: 'rotation', values: [turn(0), turn(90)] });
  });
  const asset = bake(model, '--mode', 'bone');
  assertLevelsAreClose(t, asset);
  assert.ok(levelsFrom(asset, 12).length >= 2);
  for (const level of levelsFrom(asset, 12)) {
    const at = render(asset, [-2, -1, 4, 2], '--level', level);
    assert.deepEqual(at(-1, 0), BACKGROUND, `level ${level}`);
    assert.ok(at(1, 0)[1] > 100 && at(1, 0)[2] > 40, `level ${level}`);
  }
});

test('the report lists the levels, and vat render draws the one that is asked for or due', () => {
  const source = save('worm.glb', worm().glb());
  const { folder, report } = bake(source);
  const last = report.levels.length - 1;
  assert.match(output('vat', ['info', folder]), new RegExp(`\n${last} +${report.levels[last].triangles} +${report.levels[last].vertices} `));
  const file = save('picture.png', '');
  const draw = (size, ...flags) => {
    output('vat', ['render', folder, '-o', file, '--size', `${size}x${size}`, ...flags]);
    return readFileSync(file);
  };
  assert.deepEqual(draw(4, '--lod'), draw(4, '--level', last));
  assert.notDeepEqual(draw(4, '--lod'), draw(4));
  assert.deepEqual(draw(600, '--lod'), draw(600));
  const refuse = (...flags) => run('vat', ['render', folder, '-o', file, ...flags]);
  assert.match(refuse('--level', 15).stderr, new RegExp(`no level 15; it has 0 to ${last}`));
  assert.equal(refuse('--level', 1, '--lod').status, 2);
});
