// All that the chosen skins can draw, numbered by the skeleton alone and never by a clip.
import { findInfluences, heaviestBone } from './bones.mjs';
import { findHitBoxFault } from './hit-boxes.mjs';
import { isDrawable } from './skins.mjs';

/** @typedef {import('./runtimes.mjs').Spine} Spine */

/**
 * Which outfits have a part or a hit box.
 * @typedef {object} When
 * @property {number} piece from 1, or 0
 * @property {import('./wardrobe.mjs').Rule[]} rules
 */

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
 * @property {string} attachment its name
 * @property {When} when
 */

/**
 * @typedef {object} Mask
 * @property {number} number from 1
 * @property {string} name
 * @property {Spine} slot the SlotData
 * @property {number} vertexCount
 * @property {boolean} inverse
 * @property {When} when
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

  /** @param {import('./source.mjs').Source} source */
  constructor({ runtime, data, images }) {
    this.runtime = runtime;
    this.data = data;
    this.images = images;
    /** @type {Map<Spine, Item>[]} by slot, then by attachment */
    this.items = data.slots.map(() => new Map());
  }

  /**
   * Adds all that the default skin and these have to `items`.
   * @param {import('./skins.mjs').Skin[]} skins
   */
  addSkins(skins) {
    const entries = [this.data.defaultSkin, ...skins.map(({ skin }) => skin)]
      .flatMap((skin) => skin?.getAttachments() ?? [])
      .sort((a, b) => a.slotIndex - b.slotIndex);
    // Hit boxes come last, so that they give way to masks if there are too many of both.
    entries.sort((a, b) => Number(this.isHitBox(a.attachment)) - Number(this.isHitBox(b.attachment)));
    for (const { slotIndex, attachment } of entries) {
      const items = this.items[slotIndex];
      const item = items.get(attachment) ?? this.add(this.data.slots[slotIndex], attachment);
      if (item) items.set(attachment, item);
    }
    return this;
  }

  /**
   * Numbers an attachment's parts or its mask. Add slots in their order.
   * @param {Spine} slot
   * @param {Spine} attachment
   * @param {When} [when]
   * @returns {Item | undefined} unless it draws nothing
   */
  add(slot, attachment, when = { piece: 0, rules: [] }) {
    if (isDrawable(this.runtime, attachment)) return this.#addParts(slot, attachment, when);
    if (this.isHitBox(attachment)) return this.#addHitBox(slot, attachment, when);
    const isMask = attachment instanceof this.runtime.spine.ClippingAttachment;
    return isMask ? this.#addMask(slot, attachment, when) : undefined;
  }

  /** @param {Spine} attachment */
  isHitBox(attachment) {
    return attachment instanceof this.runtime.spine.BoundingBoxAttachment;
  }

  /** @returns {Spine[]} the pages that some part is on */
  usedPages() {
    const used = new Set(this.parts.map(({ page }) => page));
    return this.images.pages.filter((/** @type {Spine} */ page) => used.has(page));
  }

  /**
   * @param {Spine} slot
   * @param {Spine} attachment
   * @param {When} when
   */
  #addParts(slot, attachment, when) {
    const triangles = attachment.triangles ?? QUAD;
    if (triangles.length === 0) return undefined;
    const images = this.runtime.images(attachment);
    const parts = new Map();
    images.forEach(({ region, uvs, corners }, i) => {
      const name = `${slot.name}/${attachment.name}${images.length > 1 ? `#${i}` : ''}`;
      const number = this.parts.length + 1;
      const influences = findInfluences(slot, attachment, attachment.triangles ? undefined : corners);
      const mesh = { page: region.page, uvs, triangles, influences };
      const part = { number, name, slot, attachment: attachment.name, ...mesh, when };
      this.parts.push(part);
      parts.set(region, part);
    });
    const positions = new Float32Array(attachment.worldVerticesLength ?? 8);
    return { positions, parts };
  }

  /**
   * @param {Spine} slot
   * @param {Spine} attachment
   * @param {When} when
   */
  #addHitBox(slot, attachment, when) {
    const fault = findHitBoxFault(attachment, this.masks.length);
    if (fault) this.warnings.push(`the bounding box ${attachment.name} is left out: ${fault}`);
    return fault ? undefined : this.#addMask(slot, attachment, when, true);
  }

  /**
   * @param {Spine} slot
   * @param {Spine} attachment
   * @param {When} when
   */
  #addMask(slot, attachment, when, hitBox = false) {
    const positions = new Float32Array(Math.max(attachment.worldVerticesLength, 6));
    const mask = {
      number: this.masks.length + 1,
      name: hitBox ? attachment.name : `${slot.name}/${attachment.name}`,
      slot,
      hitBox,
      when,
      vertexCount: positions.length / 2,
      inverse: Boolean(attachment.inverse),
      bone: heaviestBone(slot, attachment),
      empty: attachment.worldVerticesLength < positions.length,
    };
    this.masks.push(mask);
    return { positions, parts: new Map(), mask };
  }
}
