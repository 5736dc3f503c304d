// The skins to bake, from --skin.
import { findAll, refuseTwins, splitEntry } from './names.mjs';
import { Code, Problem, listing } from './problem.mjs';

/** @typedef {import('./runtimes.mjs').Spine} Spine */
/** @typedef {import('./source.mjs').Source} Source */
/** @typedef {{name: string, skin: Spine | null}} Skin */

// The default skin is next to nothing when another dresses this many times as many slots.
export const BARE_RATIO = 3;
const MOST_SKINS = 1024; // in an asset

/**
 * @param {Source['runtime']} runtime
 * @param {Spine} attachment
 */
export function isDrawable({ spine }, attachment) {
  return attachment instanceof spine.RegionAttachment || attachment instanceof spine.MeshAttachment;
}

/**
 * @param {Source} source
 * @param {(Spine | null)[]} skins
 * @returns {number} how many slots the skins have images for
 */
export function dressedSlots({ runtime }, skins) {
  const entries = skins.flatMap((skin) => skin?.getAttachments() ?? []);
  const dressed = entries.filter(({ attachment }) => isDrawable(runtime, attachment));
  return new Set(dressed.map(({ slotIndex }) => slotIndex)).size;
}

/**
 * @param {Source} source
 * @param {(message: string) => void} warn
 */
function checkDefaultSkin(source, warn) {
  const { skins, defaultSkin } = source.data;
  /** @type {Spine[]} */
  const others = skins.filter((/** @type {Spine} */ skin) => skin !== defaultSkin);
  const own = dressedSlots(source, [defaultSkin]);
  const most = Math.max(own, ...others.map((skin) => dressedSlots(source, [defaultSkin, skin])));
  if (most === 0) throw new Problem(Code.format, `${source.file}: it has no images to draw`);
  if (own * BARE_RATIO > most) return;
  const advice = `choose one with --skin; ${listing(
    'skins',
    others.map(({ name }) => name),
  )}`;
  if (own === 0)
    throw new Problem(Code.argument, `${source.file}: the default skin draws nothing; ${advice}`);
  warn(`the default skin draws next to nothing (${own} of ${most} slots); ${advice}`);
}

/**
 * @param {Source} source
 * @param {string[]} entries each "a", "a+b" or "name=a+b"
 * @param {(message: string) => void} warn
 * @returns {Skin[]}
 */
export function selectSkins(source, entries, warn) {
  if (entries.length === 0) {
    checkDefaultSkin(source, warn);
    return [{ name: 'default', skin: null }];
  }
  if (entries.length > MOST_SKINS)
    throw new Problem(
      Code.limit,
      `--skin names ${entries.length} skins, and an asset holds at most ${MOST_SKINS}; bake the ` +
        'rest into another asset',
    );
  return combineSkins(source, entries);
}

/**
 * @param {Source} source
 * @param {string[]} entries as for selectSkins()
 * @returns {Skin[]}
 */
export function combineSkins(source, entries) {
  const skins = entries.map((entry) => {
    const { name, members } = splitEntry(entry, source.data.skins);
    const skin = new source.runtime.spine.Skin('combined');
    for (const member of findAll(source, 'skin', source.data.skins, members)) skin.addSkin(member);
    return { name, skin };
  });
  refuseTwins('skin', skins);
  return skins;
}

/**
 * A skeleton that nothing has posed yet, so that no clip can inherit another's state.
 * @param {Source} source
 * @param {Skin} skin
 * @returns {Spine}
 */
export function createSkeleton({ runtime, data }, { skin }) {
  const skeleton = runtime.createSkeleton(data);
  if (skin) skeleton.setSkin(skin);
  return skeleton;
}
