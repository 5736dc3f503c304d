// The oracle: three.js poses the source file, with no browser and no textures.
import { readFileSync } from 'node:fs';
import { AnimationMixer, LoopOnce, Vector3 } from 'three';
import { GLTFLoader } from 'three/examples/jsm/loaders/GLTFLoader.js';

globalThis.ProgressEvent ??= class {};

// three.js renames nodes and may put a group between a node and its meshes, so each node is
// marked with the name that its parts have.
const plugin = (parser) => ({
  name: 'oracle',
  loadTexture: () => Promise.resolve(null),
  beforeRoot() {
    parser.json.nodes.forEach((node, index) => {
      node.extras = { node: node.name || `node_${index}`, index };
    });
  },
});

function findParts(scene) {
  const parts = [];
  const counts = new Map();
  scene.traverse((object) => {
    if (!object.geometry) return;
    let owner = object;
    while (owner.userData.node === undefined) owner = owner.parent;
    const primitive = counts.get(owner) ?? 0;
    counts.set(owner, primitive + 1);
    if (object.isMesh) parts.push({ name: `${owner.userData.node}/${primitive}`, mesh: object });
  });
  return parts;
}

function posedVertices(mesh) {
  return Array.from({ length: mesh.geometry.attributes.position.count }, (_, index) =>
    mesh.getVertexPosition(index, new Vector3()).applyMatrix4(mesh.matrixWorld).toArray(),
  );
}

/** The file's buffers must be embedded. */
export async function loadOracle(file) {
  const bytes = new Uint8Array(readFileSync(file));
  const { scene, animations } = await new GLTFLoader().register(plugin).parseAsync(bytes.buffer, '');
  const parts = findParts(scene);
  const mixer = new AnimationMixer(scene);
  return {
    animations,
    /** Each part's name, vertices and indices. Without such a clip, the pose is the rest pose. */
    pose(clip, time) {
      mixer.stopAllAction();
      if (animations[clip]) {
        const action = mixer.clipAction(animations[clip]).setLoop(LoopOnce);
        action.clampWhenFinished = true;
        action.play();
        mixer.setTime(time);
      }
      scene.updateMatrixWorld(true);
      return parts.map(({ name, mesh }) => ({
        name,
        vertices: posedVertices(mesh),
        indices: mesh.geometry.index?.array,
      }));
    },
  };
}
