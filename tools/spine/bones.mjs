// The skeleton as libvat records it: the bones' world matrices, and their influence on each vertex.

/** @typedef {import('./runtimes.mjs').Spine} Spine */
/** @typedef {import('./runtimes.mjs').Runtime} Runtime */

/**
 * @typedef {object} Influences
 * @property {number[]} counts per vertex
 * @property {number[]} bones per influence, like the rest
 * @property {number[]} weights
 * @property {number[]} positions x and y in the bone's own space
 */

const IDENTITY = [1, 0, 0, 1, 0, 0];
const MOST_INFLUENCES = 255;
const MOST_WEIGHT = 1e6;
const MOST_COORDINATE = 1e9;

/**
 * A part with such a number has vertices that are not numbers either, and is never drawn.
 * @param {number} value
 * @param {number} [most]
 */
const usable = (value, most = MOST_COORDINATE) => (Math.abs(value) <= most ? value : 0);

/**
 * @param {Spine} slot the SlotData
 * @param {Spine} attachment
 * @param {ArrayLike<number>} [corners] of a region, in its bone's space
 * @returns {Influences}
 */
export function findInfluences(slot, attachment, corners) {
  const vertices = Array.from(corners ?? attachment.vertices, (value) => usable(Number(value)));
  if (corners || !attachment.bones) {
    const each = (/** @type {number} */ value) => Array(vertices.length >> 1).fill(value);
    return {
      counts: each(1),
      bones: each(slot.boneData.index),
      weights: each(1),
      positions: vertices,
    };
  }
  /** @type {Influences} */
  const found = { counts: [], bones: [], weights: [], positions: [] };
  for (let at = 0, next = 0; at < attachment.bones.length; ) {
    const count = attachment.bones[at++];
    for (let i = 0; i < Math.min(count, MOST_INFLUENCES); i++) {
      const [x, y, weight] = vertices.slice(next + 3 * i, next + 3 * i + 3);
      found.bones.push(attachment.bones[at + i]);
      found.weights.push(usable(weight, MOST_WEIGHT));
      found.positions.push(x, y);
    }
    if (count === 0) {
      found.bones.push(slot.boneData.index);
      found.weights.push(0);
      found.positions.push(0, 0);
    }
    found.counts.push(Math.min(Math.max(count, 1), MOST_INFLUENCES));
    at += count;
    next += 3 * count;
  }
  return found;
}

/**
 * @param {Spine} slot the SlotData
 * @param {Spine} attachment
 * @returns {number} the index of the bone that has the most weight in it
 */
export function heaviestBone(slot, attachment) {
  const { bones, weights } = findInfluences(slot, attachment);
  const totals = new Map([[slot.boneData.index, 0]]);
  bones.forEach((bone, i) => totals.set(bone, (totals.get(bone) ?? 0) + weights[i]));
  return [...totals].reduce((best, next) => (next[1] > best[1] ? next : best))[0];
}

/**
 * A bone that the skin lacks, or that Spine fails to pose, stands where its parent does.
 * @param {Runtime} runtime
 * @param {Spine} skeleton
 * @returns {number[][]} the world's view of each bone's x axis, y axis and origin
 */
export function boneMatrices(runtime, skeleton) {
  /** @type {number[][]} */
  const matrices = [];
  for (const bone of skeleton.bones) {
    const matrix = runtime.matrix(bone);
    const isPosed = bone.active && matrix.every((value) => Math.abs(value) <= MOST_COORDINATE);
    matrices.push(isPosed ? matrix : (matrices[bone.data.parent?.index] ?? IDENTITY));
  }
  return matrices;
}
