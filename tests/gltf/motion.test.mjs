// Each way that glTF stores or moves a vertex, as the shader draws it.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { assertAgrees, assertDrawn } from './agree.mjs';
import { make, shift, SQUARE, turn } from './model.mjs';
import { bake } from './vat.mjs';

const MODES = ['vertex', 'bone'];
const each = (corner) => Array(4).fill(corner);

function agrees(name, modes, build) {
  for (const mode of modes)
    test(`${name}, in ${mode} mode`, async () => {
      const asset = bake(make(build), '--mode', mode);
      assert.ok(asset.report.clips.every((clip) => !clip.capped));
      await assertAgrees(asset);
    });
}

agrees('every interpolation of every path, and keys that start late', MODES, (m) => {
  const mesh = m.mesh(m.square());
  const keys = {
    translation: [[0, 0, 0], [1, 2, 0], [0, 1, -1]],
    // The last is stored the long way round from the one before.
    rotation: [turn(0), turn(150, [1, 1, 0]), turn(100).map((part) => -part)],
    scale: [[1, 1, 1], [2, 0.5, 1], [1, 1.5, 3]],
  };
  for (const interpolation of ['LINEAR', 'STEP', 'CUBICSPLINE']) {
    const tracks = Object.entries(keys).map(([path, values], column) => {
      const node = m.node({ name: `${interpolation} ${path}`, mesh });
      const tangent = (sign) => values[0].map((_, i) => sign * 0.3 * (i - column));
      if (interpolation === 'CUBICSPLINE') {
        if (path === 'rotation') values = [turn(0), turn(80, [1, 1, 0]), turn(50)];
        values = values.flatMap((value) => [tangent(1), value, tangent(-2)]);
      }
      return { node, path, values, interpolation, times: [0.5, 1.25, 2 + column / 4] };
    });
    m.clip(interpolation, ...tracks);
  }
});

agrees('two skins, one without inverse bind matrices, and a part on a bone', MODES, (m) => {
  const hip = m.node({ name: 'hip', translation: [0.5, 0, 0] });
  const knee = m.node({ name: 'knee', parent: hip, translation: [0, 1, 0] });
  const weights = [[1, 0, 0, 0], [0.75, 0.25, 0, 0], [0.25, 0.75, 0, 0], [0, 1, 0, 0]];
  const mesh = m.mesh(m.skinnedSquare(each([0, 1, 0, 0]), weights));
  const inverseBindMatrices = m.accessor('MAT4', [shift(-0.5, 0, 0), shift(-0.5, -1, 0)]);
  const bound = m.add('skins', { joints: [hip, knee], inverseBindMatrices });
  // A skinned mesh's own transform has no effect.
  m.node({ name: 'bound', mesh, skin: bound, translation: [9, 9, 9] });
  m.node({ name: 'unbound', mesh, skin: m.add('skins', { joints: [knee, hip] }) });
  m.node({ name: 'sword', parent: knee, mesh: m.mesh(m.square()), matrix: shift(2, 0, 1) });
  m.clip('kick', { node: knee, path: 'rotation', values: [turn(0), turn(90)] });
  m.clip('sway', { node: hip, path: 'rotation', values: [turn(0), turn(70, [0, 1, 0])] });
});

agrees('weights that sum to 0.2, to 3 and to 0', MODES, (m) => {
  const joints = [m.node({ translation: [3, 0, 0] }), m.node({ translation: [3, 1, 0] })];
  const weights = [[0.15, 0.05, 0, 0], [0.1, 0.1, 0, 0], [1, 2, 0, 0], [0, 0, 0, 0]];
  const mesh = m.mesh(m.skinnedSquare(each([1, 0, 0, 0]), weights));
  m.node({ name: 'body', mesh, skin: m.add('skins', { joints }) });
  m.clip('bend', { node: joints[1], path: 'rotation', values: [turn(0), turn(90)] });
});

agrees('mirrored nodes and skins, and an animated node that has a matrix', MODES, (m) => {
  const mirror = m.node({ name: 'mirror', scale: [1, -1, 1], translation: [0, 1, 0] });
  const matrix = [0, 2, 0, 0, 2, 0, 0, 0, 0, 0, 2, 0, 1, 2, 3, 1];
  const square = m.mesh(m.square(), m.square());
  const rigid = m.node({ name: 'rigid', parent: mirror, mesh: square });
  const placed = m.node({ name: 'placed', mesh: square, matrix });
  const mesh = m.mesh(m.skinnedSquare(each([0, 0, 0, 0]), each([1, 0, 0, 0])));
  m.node({ name: 'skinned', mesh, skin: m.add('skins', { joints: [rigid] }) });
  m.clip(
    'turn',
    { node: rigid, path: 'rotation', values: [turn(10), turn(100, [1, 0, 1])] },
    { node: placed, path: 'translation', values: [0, 0, 0, 1, 1, 0] },
  );
});

agrees('morph targets under a skin, by every interpolation', ['vertex'], (m) => {
  const joint = m.node({ name: 'joint' });
  const primitive = m.skinnedSquare(each([0, 0, 0, 0]), each([1, 0, 0, 0]));
  primitive.targets = [SQUARE, each([0, 0.5, 1])].map((to) => ({
    POSITION: m.accessor('VEC3', to),
  }));
  const mesh = m.add('meshes', { primitives: [primitive], weights: [0.5, 0.25] });
  const node = m.node({ name: 'face', mesh, skin: m.add('skins', { joints: [joint] }) });
  const morph = { node, path: 'weights', values: [0, 1, 1, -0.5] };
  const spin = { node: joint, path: 'rotation', values: [turn(0), turn(90)] };
  m.clip('linear', morph, spin);
  m.clip('step', { ...morph, interpolation: 'STEP', times: [0, 0.5] }, spin);
  m.clip('cubic', {
    ...morph,
    interpolation: 'CUBICSPLINE',
    values: [0, 0, 0, 1, 2, -1, 1, 1, 1, 0, 0, 0],
  });
  m.clip('default weights', spin);
});

agrees('morph weights that never move', MODES, (m) => {
  const targets = [{ POSITION: m.accessor('VEC3', SQUARE) }];
  const mesh = m.add('meshes', { primitives: [m.square({ targets })], weights: [0.5] });
  m.node({ name: 'by the mesh', mesh });
  m.node({ name: 'by the node', mesh, weights: [1] });
  const node = m.node({ name: 'by every clip', mesh });
  for (const name of ['a', 'b']) m.clip(name, { node, path: 'weights', values: [-0.25, -0.25] });
});

agrees('sparse, normalised, quantised and strided accessors', MODES, (m) => {
  m.json.extensionsUsed = m.json.extensionsRequired = ['KHR_mesh_quantization'];
  const sparse = {
    count: 2,
    indices: { bufferView: m.view(Uint16Array.of(9, 1, 2)), byteOffset: 2, componentType: 5123 },
    values: { bufferView: m.view(Float32Array.of(3, -1, 0, 2, 2, 1)) },
  };
  const bufferView = m.view(Int16Array.from(SQUARE.flatMap((p) => [7, 7, ...p, 7])), {
    byteStride: 12,
  });
  const vectors = { type: 'VEC3', count: 4, min: [-1, -1, 0], max: [3, 2, 1] };
  const bytes = Int8Array.of(-128, -127, 0, 0, 64, -64, 0, 0, 127, 127, 9, 0, -9, 100, 0, 0);
  const positions = [
    m.accessor('VEC3', SQUARE, { sparse }),
    m.add('accessors', { ...vectors, componentType: 5126, sparse }),
    m.add('accessors', { ...vectors, componentType: 5122, bufferView, byteOffset: 4 }),
    m.add('accessors', {
      ...vectors,
      componentType: 5120,
      normalized: true,
      bufferView: m.view(bytes, { byteStride: 4 }),
    }),
  ];
  const mesh = m.mesh(...positions.map((POSITION) => m.square({ attributes: { POSITION } })));
  const rotations = Int16Array.from([...turn(0), ...turn(-120)], (part) => part * 32767);
  const output = m.accessor('VEC4', rotations, { normalized: true });
  m.clip('turn', { node: m.node({ name: 'packed', mesh }), path: 'rotation', output });
});

agrees('a zero-length clip, and a part that is scaled to nothing', MODES, (m) => {
  const mesh = m.mesh(m.square());
  const node = m.node({ name: 'held', mesh });
  const hidden = m.node({ name: 'hidden', mesh, scale: [0, 0, 0] });
  m.clip('pose', { node, path: 'translation', times: [0], values: [1, 2, 3] });
  m.clip('grow', { node: hidden, path: 'scale', values: [0, 0, 0, 1, 1, 1] });
});

agrees('no animation, and a node outside the scene', MODES, (m) => {
  const mesh = m.mesh(m.square());
  m.node({ mesh, rotation: turn(30), translation: [1, 0, 0] });
  m.add('nodes', { name: 'outside', mesh });
});

// three.js reads only four influences, so here the answer is worked out by hand.
test('all of eight influences count', () => {
  const model = make((m) => {
    const joints = Array.from({ length: 8 }, (_, i) => m.node({ translation: [i, 0, 0] }));
    const weights = [0.1, 0.1, 0.1, 0.1, 0.1, 0.1, 0.1, 0.3];
    const mesh = m.mesh(m.skinnedSquare(each(joints), each(weights)));
    m.node({ name: 'body', mesh, skin: m.add('skins', { joints }) });
  });
  assertDrawn(bake(model), 0, SQUARE.map(([x, y, z]) => [x + 4.2, y, z]));
});

test('bone mode keeps the four heaviest influences, wherever they are listed', () => {
  const model = make((m) => {
    const joints = Array.from({ length: 8 }, (_, i) => m.node({ translation: [i, 0, 0] }));
    const weights = [1e-6, 0, 0.25, 0, 0.25, 0, 0.25, 0.25];
    const mesh = m.mesh(m.skinnedSquare(each(joints), each(weights)));
    m.node({ name: 'body', mesh, skin: m.add('skins', { joints }) });
  });
  assertDrawn(bake(model, '--mode', 'bone'), 0, SQUARE.map(([x, y, z]) => [x + 4.75, y, z]));
});
