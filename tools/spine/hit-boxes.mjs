// Bounding box attachments. They travel as masks that clip nothing.

/** @typedef {import('./runtimes.mjs').Spine} Spine */

const MAX_MASKS = 127;
const MAX_VERTICES = 1024;

/**
 * @param {Spine} attachment a bounding box
 * @param {number} masks how many the asset has so far, hit boxes included
 * @returns {string | undefined} why it cannot be a hit box
 */
export function findHitBoxFault(attachment, masks) {
  const count = attachment.worldVerticesLength / 2;
  if (!(count >= 3 && count <= MAX_VERTICES))
    return `it has ${count} vertices, and a hit box has 3 to ${MAX_VERTICES}`;
  if (masks >= MAX_MASKS) return `an asset has up to ${MAX_MASKS} masks and hit boxes together`;
  return undefined;
}
