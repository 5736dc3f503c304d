// Sockets: bones, or point attachments.
import { Code, Problem, listing } from './problem.mjs';

/** @typedef {import('./runtimes.mjs').Spine} Spine */
/** @typedef {import('./source.mjs').Source} Source */

/**
 * @typedef {object} Socket
 * @property {string} name
 * @property {number} bone its index
 * @property {Point} [point]
 */

/** @typedef {{slot: Spine, key: string, attachment: Spine}} Point */

/**
 * @param {Source} source
 * @returns {Point[]}
 */
function allPoints({ runtime, data }) {
  /** @type {Spine[]} */
  const entries = data.skins.flatMap((/** @type {Spine} */ skin) => skin.getAttachments());
  return entries
    .filter(({ attachment }) => attachment instanceof runtime.spine.PointAttachment)
    .map(({ slotIndex, name, placeholder, attachment }) => ({
      slot: data.slots[slotIndex],
      key: placeholder ?? name,
      attachment,
    }));
}

/**
 * @param {Source} source
 * @param {string} name a bone's, a point's, or "slot/point"
 * @returns {Socket}
 */
export function findSocket(source, name) {
  /** @type {string[]} */
  const bones = source.data.bones.map((/** @type {Spine} */ bone) => bone.name);
  if (bones.includes(name)) return { name, bone: bones.indexOf(name) };

  const points = allPoints(source);
  const fullName = (/** @type {Point} */ { slot, key }) => `${slot.name}/${key}`;
  const found = points.filter((point) => point.key === name || fullName(point) === name);
  const places = [...new Set(found.map(fullName))];
  if (places.length === 1) return { name, bone: found[0].slot.boneData.index, point: found[0] };
  if (places.length > 1)
    throw new Problem(
      Code.argument,
      `${source.file}: several slots have a point "${name}"; ${listing('choices', places)}`,
    );
  const known = listing('bones and points', [
    ...new Set([...bones, ...points.map(({ key }) => key)]),
  ]);
  throw new Problem(Code.notFound, `${source.file}: it has no bone or point "${name}"; ${known}`);
}

/**
 * @param {Source['runtime']} runtime
 * @param {Spine} skeleton
 * @param {Socket} socket
 * @returns {number[]} the world's view of its x axis, y axis and origin
 */
export function socketMatrix(runtime, skeleton, { bone, point }) {
  if (!skeleton.bones[bone].active) return [1, 0, 0, 1, 0, 0];
  const matrix = runtime.matrix(skeleton.bones[bone]);
  if (!point) return matrix;

  // Each skin may put the point somewhere else.
  const own = skeleton.getAttachment(point.slot.index, point.key);
  const { x, y, rotation } = own instanceof runtime.spine.PointAttachment ? own : point.attachment;
  const cos = Math.cos((rotation * Math.PI) / 180);
  const sin = Math.sin((rotation * Math.PI) / 180);
  const [a, b, c, d, originX, originY] = matrix;
  return [
    a * cos + c * sin,
    b * cos + d * sin,
    c * cos - a * sin,
    d * cos - b * sin,
    a * x + c * y + originX,
    b * x + d * y + originY,
  ];
}
