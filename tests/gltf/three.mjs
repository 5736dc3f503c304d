// The oracle: three.js poses the source file, with no browser and no textures.
import { readFileSync } from 'node:fs';
import { AnimationMixer, AnimationUtils, LoadingManager, LoopOnce, PropertyBinding, Texture, Vector3 } from 'three';
import { FBXLoader } from 'three/examples/jsm/loaders/FBXLoader.js';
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

function play(scene, mixer, animation, time) {
  mixer.stopAllAction();
  if (animation) {
    const action = mixer.clipAction(animation).setLoop(LoopOnce);
    action.clampWhenFinished = true;
    action.play();
    mixer.setTime(time);
  }
  scene.updateMatrixWorld(true);
}

/** Returns a function of a clip's name and a time, which gives all vertices in metres. */
export function loadFbxOracle(file) {
  globalThis.window ??= { URL };
  const noImages = { setPath() {}, load: () => new Texture() };
  const loader = new FBXLoader(new LoadingManager().addHandler(/./, noImages));
  const scene = loader.parse(new Uint8Array(readFileSync(file)).buffer, '');
  const metres = (scene.userData.unitScaleFactor ?? 1) / 100;
  const mixer = new AnimationMixer(scene);
  return (name, time) => {
    play(scene, mixer, scene.animations.find((animation) => animation.name === name), time);
    const meshes = scene.getObjectsByProperty('isMesh', true);
    return meshes.flatMap(posedVertices).map((point) => point.map((length) => length * metres));
  };
}

/** The file's buffers must be embedded. */
export async function loadOracle(file) {
  const bytes = new Uint8Array(readFileSync(file));
  const { scene, animations } = await new GLTFLoader().register(plugin).parseAsync(bytes.buffer, '');
  const parts = findParts(scene);
  const mixer = new AnimationMixer(scene);
  const start = (clip, time, weight) => {
    const action = mixer.clipAction(clip).setLoop(LoopOnce).setEffectiveWeight(weight);
    action.clampWhenFinished = true;
    action.play().time = time;
  };
  const posedParts = () => {
    scene.updateMatrixWorld(true);
    return parts.map(({ name, mesh }) => ({
      name,
      vertices: posedVertices(mesh),
      indices: mesh.geometry.index?.array,
    }));
  };
  return {
    animations,
    /** The same as pose(), at a weight between two clips, which may be one clip twice. */
    fade(from, fromTime, to, toTime, weight) {
      mixer.stopAllAction();
      start(animations[from].clone(), fromTime, 1 - weight);
      start(animations[to].clone(), toTime, weight);
      mixer.update(0);
      return posedParts();
    },
    /** Whether a track moves the node with this name, or one under it. */
    isUnder(track, name) {
      let node = PropertyBinding.findNode(scene, PropertyBinding.parseTrackName(track.name).nodeName);
      while (node && node.userData.node !== name) node = node.parent;
      return Boolean(node);
    },
    /** The same as pose(), for several clips, of which each plays only the tracks that it `keeps`. */
    mix(actions) {
      mixer.stopAllAction();
      for (const { name, time, weight, keeps, additive } of actions) {
        const clip = animations.find((animation) => animation.name === name).clone();
        clip.tracks = clip.tracks.filter(keeps);
        start(additive ? AnimationUtils.makeClipAdditive(clip) : clip, time, weight);
      }
      mixer.update(0);
      return posedParts();
    },
    /** Each part's name, vertices and indices. Without such a clip, the pose is the rest pose. */
    pose(clip, time) {
      play(scene, mixer, animations[clip], time);
      return posedParts();
    },
  };
}
