// All that the chosen skins can draw, numbered by the skeleton alone and never by a clip.
import { findInfluences, heaviestBone } from './bones.mjs';
import { findHitBoxFault } from './hit-boxes.mjs';
import { isDrawable } from './skins.mjs';

/** @typedef {import('./runtimes.mjs').Spine} Spine */

/**
 * One image of one attachment in one slot.
 * @typedef {object} Part
 * @property {number} number from 1
 * @property {string} name
 * @property {Spine} slot the SlotData
 * @property {Spine} page
 * @property {ArrayLike<number>} uvs
 * @property {number[]} triangles
 * @property {import('./bones.mjs').Influences} influences
 */

/**
 * @typedef {object} Mask
 * @property {number} number from 1
 * @property {string} name
 * @property {number} vertexCount
 * @property {boolean} inverse
 * @property {boolean} hitBox it is a bounding box, and clips nothing
 * @property {number} bone the index of the one that it follows in a fade
 * @property {boolean} empty it has too few vertices to enclose anything, and is sent as a point
 */

/**
 * An attachment in a slot.
 * @typedef {object} Item
 * @property {Float32Array} positions room for its world vertices
 * @property {Map<Spine, Part>} parts by atlas region
 * @property {Mask} [mask]
 */

const QUAD = [0, 1, 2, 2, 3, 0];

export class Catalog {
  /** @type {Part[]} */
  parts = [];
  /** @type {Mask[]} */
  masks = [];
  /** @type {string[]} */
  warnings = [];

  /**
   * @param {import('./source.mjs').Source} source
   * @param {import('./skins.mjs').Skin[]} skins
   */
  constructor({ runtime, data, images }, skins) {
    this.runtime = runtime;
    /** @type {Map<Spine, Item>[]} by slot, then by attachment */
    this.items = data.slots.map(() => new Map());
    const entries = [data.defaultSkin, ...skins.map(({ skin }) => skin)]
      .flatMap((skin) => skin?.getAttachments() ?? [])
      .sort((a, b) => a.slotIndex - b.slotIndex);
    for (const { slotIndex, attachment } of entries) {
      if (this.items[slotIndex].has(attachment)) continue;
      if (isDrawable(runtime, attachment)) this.#addParts(data.slots[slotIndex], attachment);
      else if (attachment instanceof runtime.spine.ClippingAttachment)
        this.#addMask(data.slots[slotIndex], attachment);
    }
    for (const { slotIndex, attachment } of entries)
      if (attachment instanceof runtime.spine.BoundingBoxAttachment)
        this.#addHitBox(data.slots[slotIndex], attachment);
    const used = new Set(this.parts.map(({ page }) => page));
    /** @type {Spine[]} */
    this.pages = images.pages.filter((/** @type {Spine} */ page) => used.has(page));
  }

  /**
   * @param {Spine} slot
   * @param {Spine} attachment
   */
  #addParts(slot, attachment) {
    const triangles = attachment.triangles ?? QUAD;
    if (triangles.length === 0) return;
    const images = this.runtime.images(attachment);
    const parts = new Map();
    images.forEach(({ region, uvs, corners }, i) => {
      const name = `${slot.name}/${attachment.name}${images.length > 1 ? `#${i}` : ''}`;
      const number = this.parts.length + 1;
      const influences = findInfluences(slot, attachment, attachment.triangles ? undefined : corners);
      const part = { number, name, slot, page: region.page, uvs, triangles, influences };
      this.parts.push(part);
      parts.set(region, part);
    });
    const positions = new Float32Array(attachment.worldVerticesLength ?? 8);
    this.items[slot.index].set(attachment, { positions, parts });
  }

  /**
   * @param {Spine} slot
   * @param {Spine} attachment
   */
  #addHitBox(slot, attachment) {
    if (this.items[slot.index].has(attachment)) return;
    const fault = findHitBoxFault(attachment, this.masks.length);
    if (fault) this.warnings.push(`the bounding box ${attachment.name} is left out: ${fault}`);
    else this.#addMask(slot, attachment, true);
  }

  /**
   * @param {Spine} slot
   * @param {Spine} attachment
   */
  #addMask(slot, attachment, hitBox = false) {
    const positions = new Float32Array(Math.max(attachment.worldVerticesLength, 6));
    const mask = {
      number: this.masks.length + 1,
      name: hitBox ? attachment.name : `${slot.name}/${attachment.name}`,
      hitBox,
      vertexCount: positions.length / 2,
      inverse: Boolean(attachment.inverse),
      bone: heaviestBone(slot, attachment),
      empty: attachment.worldVerticesLength < positions.length,
    };
    this.masks.push(mask);
    this.items[slot.index].set(attachment, { positions, parts: new Map(), mask });
  }
}
