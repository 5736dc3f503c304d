// A wardrobe: every attachment of every piece, recorded side by side, each with the rules for when
// an outfit shows it. Where other pieces' features change an attachment, it is recorded once for
// each way that it can be drawn.
//
// A skeleton fills each placeholder once, so several skeletons pose the attachments between them.
import { Catalog } from './catalog.mjs';
import { Features, entriesOf } from './features.mjs';
import { findAll } from './names.mjs';
import { Code, Problem } from './problem.mjs';
import { BARE_RATIO, combineSkins, dressedSlots, isDrawable } from './skins.mjs';

/** @typedef {import('./runtimes.mjs').Spine} Spine */
/** @typedef {import('./source.mjs').Source} Source */
/** @typedef {import('./skins.mjs').Skin} Skin */
/** @typedef {import('./features.mjs').Feature} Feature */
/** @typedef {import('./features.mjs').Entry} Entry */
/** @typedef {{kind: number, pieces: number[]}} Rule */

/**
 * One of the skeletons.
 * @typedef {object} Layer
 * @property {Map<Feature, boolean>} features those that it must have, and those that it must lack
 * @property {Map<string, Entry>} entries by place
 * @property {Catalog['items']} items what is recorded from it
 */

/** The values of vat_piece_rule_kind. */
const Kind = { under: 0, with: 1, without: 2 };
const MOST_VARIANTS = 32; // of one attachment

/**
 * @param {Source} source
 * @param {string[]} entries from --skin; none: every skin
 * @returns {Skin[]}
 */
export function selectPieces(source, entries) {
  const { skins, defaultSkin } = source.data;
  const pieces =
    entries.length > 0
      ? combineSkins(source, entries)
      : skins
          .filter((/** @type {Spine} */ skin) => skin !== defaultSkin)
          .map((/** @type {Spine} */ skin) => ({ name: skin.name, skin }));
  if (pieces.length > 0) return pieces;
  const cause = 'it has only the default skin, so --wardrobe has nothing to make pieces of';
  throw new Problem(Code.argument, `${source.file}: ${cause}`);
}

/**
 * @param {Source} source
 * @param {Skin[]} pieces
 * @param {string | undefined} wear from --wear
 * @param {(message: string) => void} warn
 * @returns {number[]} the pieces that an instance starts in, from 1
 */
export function chooseDefaultOutfit(source, pieces, wear, warn) {
  if (wear !== undefined) {
    const worn = wear ? findAll(source, 'piece', pieces, wear) : [];
    return [...new Set(worn.reverse())].reverse().map((piece) => pieces.indexOf(piece) + 1);
  }
  const { defaultSkin } = source.data;
  const slots = pieces.map(({ skin }) => dressedSlots(source, [defaultSkin, skin]));
  const fullest = slots.indexOf(Math.max(...slots));
  if (dressedSlots(source, [defaultSkin]) * BARE_RATIO > slots[fullest]) return [];
  warn(
    `the default skin draws next to nothing, so instances start in "${pieces[fullest].name}"; ` +
      'choose another outfit with --wear',
  );
  return [fullest + 1];
}

/**
 * Whether two features are attachments for one placeholder.
 * @param {Feature} a
 * @param {Feature} b
 */
const areRivals = (a, b) => a !== b && a.entry !== undefined && a.entry.place === b.entry?.place;

/**
 * The sets of features that outfits can bring, or null if there are too many. Of rivals, only the
 * one of the last piece in the source counts.
 * @param {Feature[]} features
 * @returns {Feature[][] | null}
 */
function findVariants(features) {
  const idOf = (/** @type {Feature[]} */ set) => set.map((f) => features.indexOf(f)).join();
  /** @type {Map<string, Feature[]>} */
  const variants = new Map([['', []]]);
  for (const piece of new Set(features.flatMap(({ pieces }) => pieces))) {
    for (const variant of [...variants.values()]) {
      const both = features.filter((f) => variant.includes(f) || f.pieces.includes(piece));
      const kept = both.filter((f, i) => !both.slice(i).some((later) => areRivals(f, later)));
      variants.set(idOf(kept), kept);
    }
    if (variants.size > MOST_VARIANTS) return null;
  }
  return [...variants.values()];
}

/**
 * @param {Feature[]} features
 * @param {Feature[]} variant
 * @returns {Rule[]} that hold in exactly the outfits which bring this variant of the features
 */
function rulesFor(features, variant) {
  const barred = features.filter(
    (f, i) => !variant.includes(f) && !variant.some((v) => areRivals(f, v) && features.indexOf(v) > i),
  );
  const without = [...new Set(barred.flatMap(({ pieces }) => pieces))];
  const lists = new Map(variant.map(({ pieces }) => [pieces.join(), pieces]));
  return [
    ...[...lists.values()].map((pieces) => ({ kind: Kind.with, pieces })),
    { kind: Kind.without, pieces: without },
  ];
}

export class Wardrobe {
  /** @type {Layer[]} the first has every feature, and gives the bones and the sockets */
  #layers = [];
  /** @type {Map<string, number[]>} by place: the pieces that fill it */
  #fillers = new Map();

  /**
   * @param {Source} source
   * @param {Skin[]} pieces
   * @param {(message: string) => void} warn
   */
  constructor(source, pieces, warn) {
    this.source = source;
    this.pieces = pieces;
    this.warn = warn;
    const skins = pieces.map(({ skin }) => skin);
    this.features = new Features(source, skins);
    this.catalog = new Catalog(source);
    const entries = [source.data.defaultSkin, ...skins]
      .flatMap((skin, piece) => entriesOf(skin).map((entry) => ({ entry, piece })))
      .sort((a, b) => a.entry.slotIndex - b.entry.slotIndex);
    for (const { entry, piece } of entries.filter(({ piece }) => piece > 0))
      this.#fillers.set(entry.place, [...(this.#fillers.get(entry.place) ?? []), piece]);

    this.#addLayer(new Map(this.features.all.map((feature) => [feature, true])));
    for (const { entry, piece } of entries)
      if (isDrawable(source.runtime, entry.attachment)) this.#addVariants(entry, piece);
    const masks = entries
      .filter(({ entry }) => entry.attachment instanceof source.runtime.spine.ClippingAttachment)
      .flatMap(({ entry }) => {
        const item = this.catalog.add(source.data.slots[entry.slotIndex], entry.attachment);
        return item ? [{ entry, item }] : [];
      });
    for (const { entry, piece } of entries)
      if (this.catalog.isHitBox(entry.attachment)) this.#addVariants(entry, piece);
    for (const { entry, item } of masks)
      for (const { items } of this.#layers)
        items[entry.slotIndex].set(entry.attachment, { ...item, positions: item.positions.slice() });
    this.#warnOfRivals();
  }

  /** @param {number[]} pieces */
  #namesOf(pieces) {
    return [...new Set(pieces)].map((piece) => `"${this.pieces[piece - 1].name}"`).join(', ');
  }

  /** @param {Layer['features']} features */
  #addLayer(features) {
    const items = this.source.data.slots.map(() => new Map());
    this.#layers.push({ features, entries: new Map(), items });
    return this.#layers[this.#layers.length - 1];
  }

  /**
   * @param {Entry} entry
   * @param {Layer['features']} wanted
   * @returns {Layer} one whose placeholder is free, and that now has those features
   */
  #findLayer({ place }, wanted) {
    const suits = (/** @type {Layer} */ { features, entries }) =>
      !entries.has(place) && [...wanted].every(([f, has]) => (features.get(f) ?? has) === has);
    const layer = this.#layers.find(suits) ?? this.#addLayer(new Map());
    for (const [feature, has] of wanted) layer.features.set(feature, has);
    return layer;
  }

  /**
   * @param {Entry} entry a region, a mesh or a bounding box
   * @param {number} piece from 1; 0 for the default skin
   */
  #addVariants(entry, piece) {
    const all = this.features.of(entry);
    const own = all.filter(({ pieces }) => pieces.includes(piece));
    let foreign = all.filter((f) => !own.some((mine) => mine === f || areRivals(mine, f)));
    let variants = findVariants(foreign);
    if (!variants) {
      const movers = this.#namesOf(foreign.flatMap(({ pieces }) => pieces));
      const owner = piece > 0 ? `the piece ${this.#namesOf([piece])}` : 'the default skin';
      this.warn(`${owner} is drawn as if alone, and so differs from Spine, when worn with ${movers}`);
      [foreign, variants] = [[], [[]]];
    }
    const under = (this.#fillers.get(entry.place) ?? []).filter((other) => other !== piece);
    for (const variant of variants) {
      const wanted = new Map(all.map((f) => [f, own.includes(f) || variant.includes(f)]));
      const layer = this.#findLayer(entry, wanted);
      const rules = [{ kind: Kind.under, pieces: under }, ...rulesFor(foreign, variant)];
      const item = this.catalog.add(this.source.data.slots[entry.slotIndex], entry.attachment, {
        piece,
        rules: rules.filter(({ pieces }) => pieces.length > 0),
      });
      layer.entries.set(entry.place, entry);
      if (item) layer.items[entry.slotIndex].set(entry.attachment, item);
    }
  }

  #warnOfRivals() {
    const { all } = this.features;
    for (const feature of all) {
      const rivals = all.filter((other) => other === feature || areRivals(feature, other));
      if (!feature.entry || rivals.length === 1) continue;
      const name = `${this.source.data.slots[feature.entry.slotIndex].name}/${feature.entry.key}`;
      this.warn(
        `an outfit with two of ${this.#namesOf(rivals.flatMap(({ pieces }) => pieces))} may differ ` +
          `from Spine: each keeps its own path or mask ${name}, and other parts follow the last ` +
          'in this list',
      );
    }
  }

  /** @returns {import('./draw.mjs').Figure[]} a skin for each of the skeletons */
  figures() {
    return this.#layers.map(({ features, entries, items }, index) => {
      const skin = new this.source.runtime.spine.Skin('wardrobe');
      const put = (/** @type {Entry} */ { slotIndex, key, attachment }) =>
        skin.setAttachment(slotIndex, key, attachment);
      if (index === 0) for (const piece of this.pieces) skin.addSkin(piece.skin);
      for (const [{ bone, constraint, entry }, has] of index > 0 ? features : []) {
        if (has && bone) skin.bones.push(bone);
        if (has && constraint) skin.constraints.push(constraint);
        if (has && entry) put(entry);
      }
      entries.forEach(put);
      return { name: 'default', skin, items };
    });
  }
}
