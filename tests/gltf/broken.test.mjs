// Each broken file gets one sentence that names the file and the cause.
import { test } from 'node:test';
import { everything, SQUARE } from './model.mjs';
import { png } from '../support/png.mjs';
import { assertRefused, save } from './vat.mjs';

const sound = () => everything(png(1, 1, [255, 0, 0, 255]));

// Each case spoils the file's JSON `j`, its primitive `p` or its position accessor `a`.
const CASES = [
  [/requires the extension EXT_mesh_gpu_instancing/, ({ j }) => (j.extensionsRequired = ['EXT_mesh_gpu_instancing'])],
  [/embedded buffer is not valid base64/, ({ j }) => (j.buffers = [{ uri: 'data:;base64,?', byteLength: 4 }])],
  [/glTF 1\.0/, ({ j }) => (j.asset.version = '1.0')],
  [/"asset"/, ({ j }) => delete j.asset],
  [/nests more than/, ({ j }) => (j.extras = JSON.parse('['.repeat(999) + ']'.repeat(999)))],
  [/scene 4, which does not exist/, ({ j }) => (j.scene = 4)],
  [/the scene refers to node 9/, ({ j }) => j.scenes[0].nodes.push(9)],
  [/no triangles/, ({ j }) => (j.scenes[0].nodes = [0])],

  [/cycle/, ({ j }) => (j.nodes[1].children = [0])],
  [/cycle/, ({ j }) => (j.nodes[2].children = [2])],
  [/more than one parent/, ({ j }) => (j.nodes[2].children = [1])],
  [/"knee" refers to node -2/, ({ j }) => (j.nodes[1].children = [-2])],
  [/"body" refers to mesh 1/, ({ j }) => (j.nodes[2].mesh = 1)],
  [/"body" refers to skin 1/, ({ j }) => (j.nodes[2].skin = 1)],
  [/3 numbers for its rotation/, ({ j }) => (j.nodes[1].rotation = [0, 0, 1])],
  [/too large a number in its scale/, ({ j }) => (j.nodes[1].scale = [1e99, 1, 1])],
  [/2 numbers for its morph weights/, ({ j }) => (j.nodes[2].weights = [0, 1])],

  [/refers to accessor 99/, ({ p }) => (p.attributes.NORMAL = 99)],
  [/refers to buffer view 99/, ({ a }) => (a.bufferView = 99)],
  [/refers to buffer 1/, ({ j, a }) => (j.bufferViews[a.bufferView].buffer = 1)],
  [/past the end of its buffer view/, ({ a }) => (a.byteOffset = 4)],
  [/past the end of its buffer view/, ({ a }) => (a.count = 5)],
  [/past the end of its buffer$/m, ({ j, a }) => (j.bufferViews[a.bufferView].byteOffset = 2 ** 53)],
  [/longer than their stride/, ({ j, a }) => (j.bufferViews[a.bufferView].byteStride = 8)],
  [/more than \d+ elements/, ({ a }) => Object.assign(a, { count: 2 ** 40, bufferView: undefined })],
  [/is empty/, ({ a }) => (a.count = 0)],
  [/2 components to an element instead of 3/, ({ a }) => (a.type = 'VEC2')],
  [/illegal component type/, ({ a }) => (a.componentType = 5130)],
  [/not finite/, ({ m, p }) => (p.attributes.NORMAL = m.accessor('VEC3', Array(12).fill(NaN)))],
  [/sparse index past its end/, ({ m, a }) => {
    const indices = { bufferView: m.view(Uint8Array.of(4)), componentType: 5121 };
    a.sparse = { count: 1, indices, values: { bufferView: a.bufferView } };
  }],

  [/'attributes'/, ({ p }) => delete p.attributes],
  [/unknown mode 7/, ({ p }) => (p.mode = 7)],
  [/index 4, but only 4 vertices/, ({ m, p }) => (p.indices = m.accessor('SCALAR', Uint8Array.of(0, 1, 4)))],
  [/unsigned integers/, ({ m, p }) => (p.indices = m.accessor('SCALAR', [0, 1, 2]))],
  [/whole triangles/, ({ p }) => delete p.indices],
  [/4 vertices, but its accessor \d+ has 3/, ({ m, p }) => (p.targets[0].POSITION = m.accessor('VEC3', SQUARE.slice(1)))],
  [/number of morph targets/, ({ j, p }) => j.meshes[0].primitives.push({ ...p, targets: [...p.targets, ...p.targets] })],

  [/only one of JOINTS_0 and WEIGHTS_0/, ({ p }) => delete p.attributes.WEIGHTS_0],
  [/negative skin weight/, ({ m, p }) => (p.attributes.WEIGHTS_0 = m.accessor('VEC4', Array(16).fill(-1)))],
  [/joint 1, but its skin has 1/, ({ j }) => j.skins[0].joints.pop()],
  [/3 joints, but inverse bind matrices for 2/, ({ j }) => j.skins[0].joints.push(2)],
  [/skin 0 refers to node 7/, ({ j }) => (j.skins[0].joints[0] = 7)],

  [/"kick" refers to node 7/, ({ j }) => (j.animations[0].channels[0].target.node = 7)],
  [/"kick" refers to sampler 1/, ({ j }) => (j.animations[0].channels[0].sampler = 1)],
  [/unknown interpolation "BEZIER"/, ({ keys }) => (keys.interpolation = 'BEZIER')],
  [/2 values for the rotation of "knee" instead of 6/, ({ keys }) => (keys.interpolation = 'CUBICSPLINE')],
  [/back in time/, ({ m, keys }) => (keys.input = m.accessor('SCALAR', [1, 0]))],
  [/"kick" lasts 1e\+30 s/, ({ m, keys }) => (keys.input = m.accessor('SCALAR', [0, 1e30]))],

  [/refers to material 1/, ({ p }) => (p.material = 1)],
  [/unknown alpha mode "ADD"/, ({ j }) => (j.materials[0].alphaMode = 'ADD')],
  [/refers to texture 0/, ({ j }) => delete j.textures],
  [/refers to image 0/, ({ j }) => delete j.images],
  [/refers to sampler 0/, ({ j }) => delete j.samplers],
  [/unknown wrap mode 1/, ({ j }) => (j.samplers[0].wrapT = 1)],
  [/"gone.png" is missing/, ({ j }) => (j.images[0] = { uri: 'gone.png' })],
  [/image 0/, ({ j, a }) => (j.images[0].bufferView = a.bufferView)],
  [/past the end of its buffer$/m, ({ j }) => (j.bufferViews[j.images[0].bufferView].byteLength = 1e9)],
  [/"gone.bin" is missing/, ({ j }) => (j.buffers = [{ uri: 'gone.bin', byteLength: 4 }])],
];

for (const [message, spoil] of CASES)
  test(`a broken file gets ${message}`, () => {
    const m = sound();
    const j = m.json;
    const p = j.meshes[0].primitives[0];
    spoil({ m, j, p, a: j.accessors[p.attributes.POSITION], keys: j.animations[0].samplers[0] });
    assertRefused(m, message);
  });

test('a file that is cut short is refused at any length', () => {
  const files = { 'cut.glb': sound().glb(), 'cut.gltf': Buffer.from(sound().gltf()) };
  for (const [name, whole] of Object.entries(files))
    for (const size of [0, 3, 4, 11, 12, 20, 21, whole.length >> 1, whole.length - 1])
      assertRefused(save(name, whole.subarray(0, size)), /cut short|cannot be read as glTF/);
});

test('a chunk that claims more than the file has is refused', () => {
  const bytes = sound().glb();
  const at = 20 + bytes.readUInt32LE(12);
  bytes.writeUInt32LE(bytes.readUInt32LE(at) + 4, at);
  assertRefused(save('long.glb', bytes), /past the end of the file/);
});

test('UTF-16 and binary glTF 1 are named', () => {
  assertRefused(save('wide.gltf', Buffer.from(`\uFEFF${sound().gltf()}`, 'utf16le')), /UTF-16/);
  const old = sound().glb();
  old.writeUInt32LE(1, 4);
  assertRefused(save('old.glb', old), /glTF 1;/);
});
