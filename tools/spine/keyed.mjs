// What a clip keys, which is what it changes when it plays as a layer.
import { constraintsOf, descendsFrom } from './features.mjs';

/** @typedef {import('./runtimes.mjs').Spine} Spine */

// As vat_keyed.
const Keyed = { translation: 1, rotation: 2, scale: 4, all: 7 };

/**
 * The name under which the runtime exports a timeline's class, since a bundle may have renamed it.
 * @param {Spine} spine
 * @param {Spine} timeline
 */
const classOf = (spine, { constructor }) =>
  Object.keys(spine).find((name) => spine[name] === constructor) ?? constructor.name;

/** @param {string} name of the class of a bone's timeline */
function propertyOf(name) {
  if (/Translate/.test(name)) return Keyed.translation;
  if (/Rotate|Shear/.test(name)) return Keyed.rotation;
  return /Scale/.test(name) ? Keyed.scale : Keyed.all;
}

/**
 * Before 4.3, each kind of constraint has a list of its own.
 * @param {Spine} data
 * @param {Spine} timeline
 * @param {string} name of its class
 * @returns {Spine | undefined}
 */
function constraintOf(data, timeline, name) {
  const kind = /(Ik|Transform|Path)Constraint/.exec(name)?.[1].toLowerCase();
  const index = timeline.constraintIndex ?? timeline[`${kind}ConstraintIndex`];
  return (data.constraints ?? data[`${kind}Constraints`])?.[index];
}

/** @param {Spine} constraint */
const worksAtRest = (constraint) =>
  Object.entries(constraint.setupPose ?? constraint).some(([key, value]) => /mix/i.test(key) && value);

/**
 * Whether the clip moves a constraint's target otherwise than together with its bones.
 * @param {Spine} constraint
 * @param {number[]} bones
 */
function movesTarget(constraint, bones) {
  const target = constraint.source ?? constraint.target ?? constraint.slot;
  let bone = target?.boneData ?? target;
  for (; bone && !descendsFrom(constraint.bones[0], bone); bone = bone.parent)
    if (bones[bone.index]) return true;
  return false;
}

/**
 * The bake has the bones after their constraints, so those count as keyed whose constraint the clip
 * drives.
 * @param {Spine} data
 * @param {Set<Spine>} keyed the constraints that the clip keys
 * @param {number[]} bones
 */
function addConstrained(data, keyed, bones) {
  const waiting = new Set(constraintsOf(data).filter((constraint) => constraint.bones?.length > 0));
  for (let before = 0; before !== waiting.size; ) {
    before = waiting.size;
    for (const constraint of waiting) {
      if (!keyed.has(constraint) && !(worksAtRest(constraint) && movesTarget(constraint, bones))) continue;
      const onlyTurns = 'uniform' in constraint && !constraint.stretch && !constraint.compress;
      for (const { index } of constraint.bones) bones[index] |= onlyTurns ? Keyed.rotation : Keyed.all;
      waiting.delete(constraint);
    }
  }
}

/**
 * @param {Spine} spine the runtime's module
 * @param {Spine} data
 * @param {Spine[]} animations
 * @returns {{bones: number[], slots: Set<number>}} vat_keyed flags by bone, and the slots' indices
 */
export function findKeyed(spine, data, animations) {
  const bones = Array(data.bones.length).fill(0);
  const slots = new Set();
  const constraints = new Set();
  for (const timeline of animations.flatMap(({ timelines }) => timelines))
    if (timeline.boneIndex !== undefined) bones[timeline.boneIndex] |= propertyOf(classOf(spine, timeline));
    else if (timeline.slotIndex !== undefined) slots.add(timeline.slotIndex);
    else constraints.add(constraintOf(data, timeline, classOf(spine, timeline)));
  addConstrained(data, constraints, bones);
  return { bones, slots };
}
