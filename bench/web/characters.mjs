// The characters that the page can show: the project's own, and the one that the user picked.
import { adviceFor, fetchBake, findBake, howToBake, stemOf } from './baked.mjs';
import { fetchFiles } from './files.mjs';
import { findSpineFiles, readRig } from './spine-export.mjs';

/**
 * @typedef {object} Character
 * @property {string} name
 * @property {number} model
 * @property {boolean} is3d
 * @property {import('./baked.mjs').Manifest} manifest
 * @property {() => Promise<import('./spine-export.mjs').SpineFiles>} getSpineFiles
 * @property {import('./spine-export.mjs').Rig} [rig] once it has been read
 */

/** @type {Record<string, string[]>} */
const OWN_CASTS = { crowd: ['fox'], battle: ['fox', 'wisp'], army: ['golem'] };
const UNNAMED = 'your character';

/** @param {Character} character */
export async function rigOf(character) {
  return (character.rig ??= await readRig(await character.getSpineFiles(), character.manifest));
}

export class Characters {
  /** @param {import('./libvat.mjs').Libvat} libvat */
  constructor(libvat) {
    this.libvat = libvat;
    /** @type {Map<string, Character>} */
    this.own = new Map();
    /** @type {Character | undefined} */
    this.picked = undefined;
  }

  /**
   * @param {import('./baked.mjs').Bake} bake
   * @param {Character['getSpineFiles']} getSpineFiles
   * @returns {Character}
   */
  create({ name, manifest, contents }, getSpineFiles) {
    try {
      const model = this.libvat.load(contents);
      return { name, model, is3d: this.libvat.is3d(model), manifest, getSpineFiles };
    } catch (error) {
      throw new Error(`The page cannot play ${name}. ${/** @type {Error} */ (error).message}`);
    }
  }

  /** @param {string} name of a folder of the site */
  async getOwn(name) {
    const getSpineFiles = async () =>
      findSpineFiles(await fetchFiles(name, ['json', 'atlas', 'png'].map((ending) => `${name}.${ending}`)));
    const character = this.own.get(name) ?? this.create(await fetchBake(name), getSpineFiles);
    this.own.set(name, character);
    return character;
  }

  /**
   * The picked character plays in every scene, but an army must be 3D.
   * @param {string} scene
   */
  async castOf(scene) {
    if (this.picked && (scene !== 'army' || this.picked.is3d)) return [this.picked];
    const cast = [];
    for (const name of OWN_CASTS[scene]) cast.push(await this.getOwn(name));
    return cast;
  }

  /**
   * Takes a baked asset, or the Spine export of the one that was picked before. After a failure
   * all is as it was.
   * @param {import('./files.mjs').Entry[]} files
   * @returns {Promise<'bake' | 'export'>}
   */
  async take(files) {
    const bake = await findBake(files);
    const spineFiles = await findSpineFiles(files);
    const skeleton = spineFiles.skeletons[0]?.name;
    if (bake) {
      const name = bake.name || (spineFiles.skeletons.length === 1 ? stemOf(skeleton) : UNNAMED);
      this.setPicked(this.create({ ...bake, name }, async () => spineFiles));
      return 'bake';
    }
    if (!skeleton || !this.picked || this.picked.is3d) throw new Error(adviceFor(files, skeleton));
    this.picked.rig = await readRig(spineFiles, this.picked.manifest).catch((error) => {
      throw new Error(`${error.message} To play it as a new character, ${howToBake(skeleton)}`);
    });
    if (this.picked.name === UNNAMED) this.picked.name = stemOf(this.picked.rig.name);
    return 'export';
  }

  /** @param {Character | undefined} character */
  setPicked(character) {
    if (this.picked) this.libvat.release(this.picked.model);
    this.picked = character;
  }
}
