// --animations: clips from another file must pose the model as its own clips would.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { Quaternion, Vector3 } from 'three';
import { assertSameShape } from './agree.mjs';
import { make, shift, turn } from './model.mjs';
import { loadOracle } from './three.mjs';
import { bake, save, tryBake } from './vat.mjs';

// Each bone's parent, and its offset from that. The legs and the hips' height grow by `legs`.
const BONES = {
  Hips: [undefined, [0, 4, 0]],
  Spine: ['Hips', [0, 1, 0]],
  Arm: ['Spine', [1, 2, 0]],
  Hand: ['Arm', [3, 0, 0]],
  UpLeg: ['Hips', [1, 0, 0]],
  Leg: ['UpLeg', [0, -2, 0]],
  Foot: ['Leg', [0, -2, 0]],
};
const TURNS = { Hips: turn(30, [0, 1, 0]), Arm: turn(70, [0, 1, 1]), UpLeg: turn(-50, [1, 0, 0]), Leg: turn(60, [1, 0, 0]) };
const quaternion = (array = turn(0)) => new Quaternion(...array);

/**
 * A figure with a square on each bone, and a clip. `unit` scales all its lengths, `axes` turns
 * every bone's own axes, `rest` poses bones at rest, and `holder` is the node above the hips.
 */
function figure({ legs = 1, unit = 1, axes, rest = {}, holder = {}, rename = String, clip = 'mixamo.com', skin = true } = {}) {
  const own = quaternion(axes);
  const inAxes = (name) => (name === 'Hips' ? quaternion() : own.clone().invert());
  const rotation = (name, by) => inAxes(name).multiply(quaternion(by)).multiply(own).toArray();
  const offset = (name, by) =>
    new Vector3(...by).multiplyScalar(unit * (/^(Hips|Leg|Foot)$/.test(name) ? legs : 1)).applyQuaternion(inAxes(name)).toArray();
  return make((m) => {
    const nodes = { undefined: m.node({ name: 'Armature', ...holder }) };
    for (const [name, [parent, by]] of Object.entries(BONES))
      nodes[name] = m.node({ name: rename(name), parent: nodes[parent], translation: offset(name, by), rotation: rotation(name, rest[name]) });
    const joints = Object.keys(BONES).map((name) => nodes[name]);
    if (skin) {
      const squares = joints.map((_, i) => m.skinnedSquare(Array(4).fill([i, 0, 0, 0]), Array(4).fill([1, 0, 0, 0])));
      const inverseBindMatrices = m.accessor('MAT4', joints.map(() => shift(0, 0, 0.5)));
      m.node({ mesh: m.mesh(...squares), skin: m.add('skins', { joints, inverseBindMatrices }) });
    }
    if (!clip) return;
    const tracks = Object.keys(BONES).map((name) => ({ node: nodes[name], path: 'rotation', values: [rotation(name), rotation(name, TURNS[name])] }));
    const travel = { node: nodes.Hips, path: 'translation', values: [offset('Hips', [0, 4, 0]), offset('Hips', [0, 3, 2])] };
    const shin = { node: nodes.Leg, path: 'translation', values: Array(2).fill(offset('Leg', BONES.Leg[1])) };
    m.clip(clip, ...tracks, travel, shin);
  });
}

const clipFile = (options, name = 'Walk.glb') => save(name, figure({ skin: false, ...options }).glb());

async function assertPlaysAsOwn(model, animation) {
  const oracle = await loadOracle(save('own.glb', figure(model).glb()));
  const asset = bake(figure({ ...model, clip: null }), '--animations', clipFile(animation));
  assert.deepEqual(asset.report.clips.map(({ name }) => name), ['Walk']);
  assertSameShape(asset, (_, time) => oracle.pose(0, time).flatMap(({ vertices }) => vertices));
  return asset.log;
}

test('the same skeleton needs no note', async () => assert.doesNotMatch(await assertPlaysAsOwn({}, {}), /Walk\.glb/));

test("Mixamo's prefixes do not count", async () => {
  await assertPlaysAsOwn({ rename: (name) => `mixamorig7:${name}` }, { rename: (name) => `mixamorig${name}` });
  await assertPlaysAsOwn({ rename: (name) => `mixamorig:${name}_012` }, { rename: (name) => name.toLowerCase() });
});

test('units and leg lengths are allowed for', async () => {
  assert.match(await assertPlaysAsOwn({}, { unit: 100 }), /scaled by 0\.01,/);
  assert.match(await assertPlaysAsOwn({ legs: 0.5 }, {}), /scaled by 0\.5,/);
  await assertPlaysAsOwn({ legs: 1.5, holder: { scale: [0.01, 0.01, 0.01] } }, { unit: 100 });
});

test('a model keeps its place and heading', () =>
  assertPlaysAsOwn({ holder: { translation: [5, 0, 2], rotation: turn(180, [0, 1, 0]) } }, {}));

test('the rest pose of a file with like axes does not matter', () =>
  assertPlaysAsOwn({ rest: { Arm: turn(-45) } }, { rest: TURNS }));

test('bones with other axes are matched by the rest poses', async () => {
  const axes = turn(100, [1, 2, 3]);
  assert.match(await assertPlaysAsOwn({}, { axes }), /other axes/);
  await assertPlaysAsOwn({ rest: { Arm: turn(-45) } }, { axes });
});

test('bones that do not match are named, and another skeleton is refused', () => {
  const some = clipFile({ rename: (name) => name.replace('Hand', 'Paw') });
  const { log } = bake(figure(), '--animations', some);
  assert.match(log, /Walk\.glb: it animates bones that the model lacks: Paw\n/);
  assert.match(log, /Walk\.glb: it lacks bones of the model.*: Hand\n/);
  const other = tryBake(figure(), '--animations', clipFile({ rename: (name) => (name === 'Hand' ? name : `x${name}`) }));
  assert.equal(other.status, 1);
  assert.match(other.log, /Walk\.glb: its skeleton is not the model's: only 1 of the 7.*xHips.*Hips/);
});

test('clips are named by the artist, or else by their files, and can be composed', () => {
  const files = [clipFile({}, 'knight@Run.glb'), clipFile({ clip: 'Jump' }), clipFile({ clip: 'Idle' }, 'Rest.glb')];
  const options = [...files.flatMap((file) => ['--animations', file]), '--compose', 'both=Idle+Run'];
  const { clips } = bake(figure({ clip: 'Idle' }), ...options).report;
  assert.deepEqual(clips.map(({ name }) => name), ['Idle', 'Run', 'Jump', 'Rest', 'both']);
});

test('a file that cannot give clips is named', () => {
  assert.match(tryBake(figure(), '--animations', clipFile({ clip: null })).log, /Walk\.glb: .*has no animation/);
  assert.match(tryBake(figure(), '--animations', 'gone.fbx', '--animations', 'lost.glb').log, /no file gone\.fbx.*no file lost\.glb/);
  assert.match(tryBake(clipFile({})).log, /no triangles.*--animations/);
});
