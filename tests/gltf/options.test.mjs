// What the command's options do to a glTF model, the choice of mode, and the warnings.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { assertDrawn } from './agree.mjs';
import { everything, make, SQUARE, turn } from './model.mjs';
import { png } from '../support/png.mjs';
import { assertRefused, bake } from './vat.mjs';

const IMAGE = png(1, 1, [255, 0, 0, 255]);
const each = (corner) => Array(4).fill(corner);
const clipNames = (asset) => asset.report.clips.map(({ name }) => name);

const walker = (...names) =>
  make((m) => {
    const hip = m.node({ name: 'hip', mesh: m.mesh(m.square()) });
    m.node({ name: 'hand', parent: hip, translation: [0, 1, 0] });
    for (const name of names)
      m.clip(name, { node: hip, path: 'translation', values: [0, 0, 0, 3, 2, 1] });
  });

/** A square on `count` joints, by equal weights, that each turn `degrees` in a second. */
const crowded = (count, degrees) =>
  make((m) => {
    const joints = Array.from({ length: 8 }, (_, i) => m.node({ translation: [i / 8, 0, 0] }));
    const weights = joints.map((joint) => (joint < count ? 1 / count : 0));
    const mesh = m.mesh(m.skinnedSquare(each(joints), each(weights)));
    m.node({ name: 'body', mesh, skin: m.add('skins', { joints }) });
    const values = [turn(0), turn(degrees)];
    m.clip('turn', ...joints.map((node) => ({ node, path: 'rotation', values })));
  });

test('every clip gets a name of its own', () => {
  const asset = bake(walker('run', undefined, 'run', 'run_2', '跑 "fast"'));
  assert.deepEqual(clipNames(asset), ['run', 'animation_1', 'run_2_2', 'run_2', '跑 "fast"']);
  assert.match(asset.log, /also named "run"/);
});

test('a model with no animation gets a still clip', () => {
  const [still, ...others] = bake(walker()).report.clips;
  assert.deepEqual([still.name, still.duration, others], ['still', 0, []]);
});

test('--clips picks clips, and keeps them in the order of the source', () => {
  assert.deepEqual(clipNames(bake(walker('a', 'b', 'c'), '--clips', 'c,a')), ['a', 'c']);
  assertRefused(walker('a', 'b'), /no clip "c"; it has a, b/, '--clips', 'a,c');
});

test('a name cannot reach the terminal with control characters', () => {
  assertRefused(walker('a\n\x1b[2J'), /it has a\?\?\[2J$/, '--clips', 'b');
});

test('sockets are nodes', () => {
  const asset = bake(walker('walk'), '--sockets', 'hand,hip,hand', '--root-motion', 'hip');
  assert.deepEqual(asset.json.sockets, ['hand', 'hip']);
  assertRefused(walker('walk'), /no node "foot"/, '--sockets', 'foot');
  assertRefused(walker('walk'), /no node "foot"/, '--root-motion', 'foot');
});

for (const mode of ['vertex', 'bone'])
  test(`the root's travel is taken out, and --scale applies, in ${mode} mode`, () => {
    const root = ['--mode', mode, '--root-motion', 'hand'];
    assertDrawn(bake(walker('walk'), ...root), 0.5, SQUARE.map(([x, y]) => [x, y + 1, 0]));
    assertDrawn(
      bake(walker('walk'), ...root, '--root-axes', 'y', '--scale', '2'),
      0.5,
      SQUARE.map(([x, y]) => [2 * x + 3, 2 * y, 1]),
    );
  });

test('the options of Spine are refused, except --no-physics', () => {
  const options = [['--atlas', 'a'], ['--skin', 'a'], ['--alpha', 'pma']];
  for (const [name, value] of options)
    assertRefused(walker('a', 'b'), new RegExp(`${name} is for Spine`), name, value);
  assert.equal(bake(walker('walk'), '--no-physics', '--mode', 'bone').log, '');
});

test('the tolerance is a share of the longer side of the rest pose', () => {
  const model = make((m) => {
    const node = m.node({ mesh: m.mesh(m.square()), scale: [1, 4, 1] });
    m.clip('shrink', { node, path: 'scale', values: [1, 1, 1, 1, 0.5, 1] });
  });
  const [{ error, error_share }] = bake(model, '--mode', 'vertex').report.clips;
  assert.ok(Math.abs(error / error_share - 8) < 0.01);
});

test('only bones that some vertex follows are stored', () => {
  assert.equal(bake(crowded(3, 90), '--mode', 'bone').json.boneCount, 3);
});

test('the default mode is the smaller, and says so', () => {
  const chosen = [crowded(1, 90), crowded(4, 0)].map((model) => {
    const bytes = (mode) => bake(model, '--mode', mode).report.clips[0].bytes;
    const smaller = bytes('bone') < bytes('vertex') ? 'bone' : 'vertex';
    const asset = bake(model);
    assert.equal(asset.report.mode, smaller);
    assert.match(asset.log, new RegExp(`${smaller} mode, because it is smaller`));
    return smaller;
  });
  assert.deepEqual(chosen, ['bone', 'vertex']);
});

test('a mode that misses the tolerance loses to one that meets it', () => {
  // Bones cannot follow a joint that whirls this fast, though the vertices hardly feel it.
  const model = make((m) => {
    const joints = [m.node({}), m.node({})];
    const mesh = m.mesh(m.skinnedSquare(each([0, 1, 0, 0]), each([0.995, 0.005, 0, 0])));
    m.node({ mesh, skin: m.add('skins', { joints }) });
    const times = Array.from({ length: 11 }, (_, key) => key / 70);
    const values = times.map((_, key) => turn(key % 2 ? 40 : 0));
    m.clip('whirl', { node: joints[1], path: 'rotation', times, values });
  });
  const asset = bake(model);
  assert.match(asset.log, /vertex mode, because bone mode misses the tolerance in "whirl"/);
  assert.deepEqual([asset.report.mode, asset.report.clips[0].capped], ['vertex', false]);
});

test('what bones cannot represent is refused by name, or baked as vertices', () => {
  const morphing = everything(IMAGE);
  morphing.clip('smile', { node: 2, path: 'weights', values: [1, 1] });
  const cases = [
    [morphing, /because the morph targets of body\/0 are animated/],
    [crowded(5, 90), /because body\/0 has a vertex with more than four influences/],
  ];
  for (const [model, cause] of cases) {
    assertRefused(model, cause, '--mode', 'bone');
    const asset = bake(model);
    assert.equal(asset.report.mode, 'vertex');
    assert.match(asset.log, cause);
  }
  assert.equal(bake(morphing, '--mode', 'bone', '--clips', 'smile').report.mode, 'bone');
});

test('each thing that is left out gets one warning', () => {
  const m = everything(IMAGE);
  const { materials, meshes, animations, scenes } = m.json;
  const [primitive] = meshes[0].primitives;
  materials[0].occlusionTexture = { index: 0 };
  m.json.extensionsUsed = ['KHR_animation_pointer'];
  animations[0].channels.push({ sampler: 0, target: { path: 'pointer' } });
  primitive.targets[0].TEXCOORD_0 = primitive.attributes.TEXCOORD_0;
  meshes[0].primitives.push(primitive, { ...primitive, mode: 0 }, { ...primitive, mode: 1 });
  scenes.push({});
  const lines = bake(m, '--mode', 'bone').log.trim().split('\n');
  const causes = [/occlusion/, /KHR_animation_pointer/];
  causes.push(/morphing of colours/, /points and lines/, /only scene 0/);
  assert.equal(lines.length, causes.length, lines.join('\n'));
  for (const cause of causes) assert.equal(lines.filter((line) => cause.test(line)).length, 1);
});
