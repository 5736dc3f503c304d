// What a skin can bring that changes how other skins' attachments are drawn: a bone, a constraint, a
// path or a clipping polygon. This finds which of those features each attachment depends on.
import { findInfluences } from './bones.mjs';

/** @typedef {import('./runtimes.mjs').Spine} Spine */
/** @typedef {import('./source.mjs').Source} Source */
/** @typedef {{slotIndex: number, key: string, place: string, attachment: Spine}} Entry */

/**
 * @typedef {object} Feature
 * @property {number[]} pieces those that bring it, from 1
 * @property {Spine} [bone]
 * @property {Spine} [constraint]
 * @property {Entry} [entry] a path or a clipping polygon
 */

/**
 * `place` names a slot's placeholder, which only one skin of an outfit can fill.
 * @param {Spine | null} skin
 * @returns {Entry[]}
 */
export function entriesOf(skin) {
  return (skin?.getAttachments() ?? []).map((/** @type {Spine} */ entry) => {
    const { slotIndex, attachment } = entry;
    const key = entry.placeholder ?? entry.name;
    return { slotIndex, key, place: `${slotIndex}/${key}`, attachment };
  });
}

/**
 * @param {Spine} data
 * @returns {Spine[]}
 */
export function constraintsOf(data) {
  const kinds = ['ik', 'transform', 'path', 'physics'];
  return data.constraints ?? kinds.flatMap((kind) => data[`${kind}Constraints`] ?? []);
}

/**
 * @param {Spine} bone
 * @param {Spine} ancestor
 * @returns {boolean}
 */
export const descendsFrom = (bone, ancestor) =>
  Boolean(bone) && (bone === ancestor || descendsFrom(bone.parent, ancestor));

/**
 * @param {Set<Feature>} set
 * @param {Iterable<Feature>} features
 * @returns {boolean} whether the set grew
 */
function addAll(set, features) {
  const { size } = set;
  for (const feature of features) set.add(feature);
  return set.size > size;
}

export class Features {
  /** @type {Feature[]} in the order of the pieces, where they are attachments */
  all = [];
  /** @type {Entry[]} the paths and clipping polygons of every piece, and of the default skin */
  #shapes = [];
  /** @type {Set<Feature>[]} by bone */
  #ofBones;

  /**
   * @param {Source} source
   * @param {Spine[]} skins the pieces
   */
  constructor({ runtime, data }, skins) {
    this.spine = runtime.spine;
    this.data = data;
    this.#list(skins);
    this.#ofBones = data.bones.map(
      (/** @type {Spine} */ bone) => new Set(this.all.filter((feature) => feature.bone === bone)),
    );
    this.reorders = data.animations.some((/** @type {Spine} */ { timelines }) =>
      timelines.some((/** @type {Spine} */ timeline) => timeline.drawOrders),
    );
    while (this.#spread()) continue;
  }

  /** @param {Spine[]} skins */
  #list(skins) {
    const { data, spine } = this;
    /** @param {(skin: Spine) => boolean} brings */
    const piecesThat = (brings) => skins.flatMap((skin, i) => (brings(skin) ? [i + 1] : []));
    for (const bone of data.bones.filter((/** @type {Spine} */ bone) => bone.skinRequired)) {
      const needsIt = (/** @type {Spine} */ other) => descendsFrom(other, bone);
      this.all.push({ bone, pieces: piecesThat((skin) => skin.bones.some(needsIt)) });
    }
    for (const constraint of constraintsOf(data).filter(({ skinRequired }) => skinRequired))
      this.all.push({
        constraint,
        pieces: piecesThat((skin) => skin.constraints.includes(constraint)),
      });
    const isShape = (/** @type {Entry} */ { attachment }) =>
      attachment instanceof spine.PathAttachment || attachment instanceof spine.ClippingAttachment;
    [data.defaultSkin, ...skins].forEach((skin, piece) => {
      for (const entry of entriesOf(skin).filter(isShape)) {
        this.#shapes.push(entry);
        if (piece > 0) this.all.push({ entry, pieces: [piece] });
      }
    });
    this.all = this.all.filter(({ pieces }) => pieces.length > 0);
  }

  /**
   * @param {Entry} entry
   * @returns {Feature[]} those that move its vertices, or switch its slot off
   */
  #ofVertices({ slotIndex, attachment }) {
    const slot = this.data.slots[slotIndex];
    const weighted = attachment.bones ? findInfluences(slot, attachment).bones : [];
    const bones = new Set([slot.boneData.index, ...weighted]);
    return [...bones].flatMap((bone) => [...this.#ofBones[bone]]);
  }

  /**
   * @param {(shape: Entry) => boolean} matters
   * @returns {Feature[]} those paths or polygons themselves, and what moves them
   */
  #ofShapes(matters) {
    const shapes = this.#shapes.filter(matters);
    const places = new Set(shapes.map(({ place }) => place));
    return [
      ...this.all.filter(({ entry }) => entry && places.has(entry.place)),
      ...shapes.flatMap((shape) => this.#ofVertices(shape)),
    ];
  }

  /** @returns {boolean} whether some bone was found to depend on more */
  #spread() {
    let grew = false;
    for (const { index, parent } of this.data.bones)
      if (parent) grew = addAll(this.#ofBones[index], this.#ofBones[parent.index]) || grew;
    for (const constraint of constraintsOf(this.data)) {
      const { bones = [], bone, target, source, slot, animation } = constraint;
      const inputs = [...bones, bone, target, source, slot].filter(Boolean);
      const features = [
        ...this.all.filter((feature) => feature.constraint === constraint),
        ...inputs.flatMap((input) => [...this.#ofBones[(input.boneData ?? input).index]]),
        ...this.#ofShapes(({ slotIndex }) => inputs.includes(this.data.slots[slotIndex])),
      ];
      // A slider plays an animation, which may key anything.
      for (const { index } of animation ? this.data.bones : [...bones, bone].filter(Boolean))
        grew = addAll(this.#ofBones[index], features) || grew;
    }
    return grew;
  }

  /**
   * @param {Entry} entry a region, a mesh or a bounding box
   * @returns {Feature[]} all that can change how it is drawn, in the order of `all`
   */
  of(entry) {
    const mayClip = (/** @type {Entry} */ { slotIndex, attachment }) => {
      if (!(attachment instanceof this.spine.ClippingAttachment)) return false;
      if (entry.attachment instanceof this.spine.BoundingBoxAttachment) return false;
      const end = attachment.endSlot?.index > slotIndex ? attachment.endSlot.index : Infinity;
      return this.reorders || (entry.slotIndex > slotIndex && entry.slotIndex <= end);
    };
    const found = new Set([...this.#ofVertices(entry), ...this.#ofShapes(mayClip)]);
    return this.all.filter((feature) => found.has(feature));
  }
}
