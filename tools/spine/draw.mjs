// What the official renderer draws of a posed skeleton, with clipping left as masks.
import { makeConvex } from './polygon.mjs';

/** @typedef {import('./runtimes.mjs').Spine} Spine */
/** @typedef {import('./catalog.mjs').Catalog} Catalog */

/**
 * The positions last until the next draw.
 * @typedef {object} Drawing
 * @property {PartPose[]} parts back to front
 * @property {{mask: import('./catalog.mjs').Mask, positions: Float32Array}[]} masks
 * @property {string[]} broken the names of those left out because their vertices are not finite
 */

/**
 * @typedef {object} PartPose
 * @property {import('./catalog.mjs').Part} part
 * @property {Float32Array} positions
 * @property {number[]} colors r, g, b and a, then the dark r, g and b
 * @property {number} mask its number, or 0
 */

/**
 * A skin, and what is recorded of a skeleton that has it.
 * @typedef {import('./skins.mjs').Skin & Pick<Catalog, 'items'>} Figure
 */

const BLACK = { r: 0, g: 0, b: 0 };

/** @param {Float32Array} positions */
function allFinite(positions) {
  let sum = 0;
  for (let i = 0; i < positions.length; i++) sum += positions[i];
  return Number.isFinite(sum);
}

/**
 * The skeleton's own colour is white here, and the instance's tint in the game.
 * @param {Spine} pose the slot's
 */
function colorsOf({ color, darkColor, attachment: { color: own } }) {
  const dark = darkColor ?? BLACK;
  return [
    color.r * own.r,
    color.g * own.g,
    color.b * own.b,
    color.a * own.a,
    dark.r,
    dark.g,
    dark.b,
  ];
}

/**
 * @param {Pick<Catalog, 'runtime' | 'items'>} catalog
 * @param {Spine} skeleton
 * @returns {Drawing}
 */
export function draw({ runtime, items }, skeleton) {
  /** @type {Drawing} */
  const drawing = { parts: [], masks: [], broken: [] };
  /** @type {{number: number, endSlot: Spine} | null} */
  let clipping = null;

  for (const slot of runtime.drawOrder(skeleton)) {
    const pose = runtime.poseOf(slot);
    const { attachment } = pose;
    const item = slot.bone.active ? items[slot.data.index].get(attachment) : undefined;
    const ends = clipping?.endSlot === slot.data;

    if (item?.mask?.hitBox) {
      runtime.place(slot, attachment, item.positions);
      if (allFinite(item.positions))
        drawing.masks.push({ mask: item.mask, positions: item.positions });
      if (ends) clipping = null;
      continue;
    }

    if (item?.mask) {
      if (ends && runtime.masksEndMasks) clipping = null;
      if (clipping) continue; // Spine ignores a mask within a mask
      const { mask, positions } = item;
      if (!mask.empty) runtime.place(slot, attachment, positions);
      if (!allFinite(positions)) {
        drawing.broken.push(mask.name);
        positions.fill(0);
      }
      if (attachment.convex || attachment.inverse) makeConvex(positions);
      drawing.masks.push({ mask, positions });
      clipping = { number: mask.number, endSlot: attachment.endSlot };
      continue;
    }

    const part = item?.parts.get(runtime.place(slot, attachment, item.positions));
    if (item && part) {
      const { positions } = item;
      if (!allFinite(positions)) drawing.broken.push(part.name);
      else
        drawing.parts.push({
          part,
          positions,
          colors: colorsOf(pose),
          mask: clipping?.number ?? 0,
        });
    }
    if (ends) clipping = null;
  }
  return drawing;
}

/**
 * Joins what several skeletons draw in one pose, slot by slot.
 * @param {Catalog['runtime']} runtime
 * @param {Figure[]} figures
 * @param {Spine[]} skeletons one for each
 * @returns {Drawing}
 */
export function drawTogether(runtime, figures, skeletons) {
  const drawings = figures.map(({ items }, i) => draw({ runtime, items }, skeletons[i]));
  if (drawings.length === 1) return drawings[0];
  /** @type {PartPose[][]} */
  const bySlot = skeletons[0].slots.map(() => []);
  const masks = new Map();
  for (const drawing of drawings)
    for (const pose of drawing.parts) {
      bySlot[pose.part.slot.index].push(pose);
      if (pose.mask && !masks.has(pose.mask))
        masks.set(
          pose.mask,
          drawing.masks.find(({ mask }) => mask.number === pose.mask),
        );
    }
  for (const placed of drawings.flatMap((drawing) => drawing.masks))
    if (placed.mask.hitBox) masks.set(placed.mask.number, placed);
  const parts = [];
  for (const { data } of runtime.drawOrder(skeletons[0]))
    parts.push(...bySlot[data.index].sort((a, b) => a.part.number - b.part.number));
  return { parts, masks: [...masks.values()], broken: drawings.flatMap(({ broken }) => broken) };
}

/**
 * @param {Drawing} drawing
 * @returns {number} the longer side of what is visible in it
 */
export function longerSide({ parts }) {
  const low = [Infinity, Infinity];
  const high = [-Infinity, -Infinity];
  for (const { positions } of parts.filter(({ colors }) => colors[3] > 0)) {
    positions.forEach((value, i) => {
      low[i % 2] = Math.min(low[i % 2], value);
      high[i % 2] = Math.max(high[i % 2], value);
    });
  }
  return Math.max(0, high[0] - low[0], high[1] - low[1]);
}
