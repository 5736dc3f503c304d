// Finds a Spine export among files, and reads it with Spine's own runtime.
import { readBytes, readText } from './files.mjs';

/**
 * @typedef {typeof import('@esotericsoftware/spine-webgl')} Spine
 * @typedef {import('./files.mjs').Entry} Entry
 * @typedef {import('./baked.mjs').Manifest} Manifest
 * @typedef {{name: string, version: string, contents: string | ArrayBuffer}} SkeletonFile
 * @typedef {{name: string, text: string, pages: Map<string, Blob>}} AtlasFile
 * @typedef {{skeletons: SkeletonFile[], atlases: AtlasFile[]}} SpineFiles a folder may have several of each
 */

/**
 * An export that is ready to draw.
 * @typedef {object} Rig
 * @property {string} name of the skeleton's file
 * @property {InstanceType<Spine['SkeletonData']>} data
 * @property {InstanceType<Spine['TextureAtlas']>} atlas
 * @property {ImageBitmap[]} images of the atlas's pages
 */

const PICK_ALL = 'Pick its skeleton, atlas and pages together.';

/** @returns {Promise<Spine>} */
export function loadSpine() {
  return import(new URL('spine-webgl.mjs', import.meta.url).href).catch(() => {
    throw new Error('This site has no spine-webgl to compare with. "scripts/web --spine" builds one that has.');
  });
}

/**
 * A skeleton is known by its contents, since any program may have left a JSON file beside it.
 * @param {Entry} file
 * @returns {Promise<SkeletonFile[]>} one or none
 */
async function readSkeleton(file) {
  const { name } = file;
  if (/\.skel(\.bytes)?$/i.test(name)) {
    const contents = await readBytes(file);
    const version = new TextDecoder().decode(contents.slice(0, 64)).match(/\d\.\d(?=\.\d)/)?.[0];
    return version ? [{ name, version, contents }] : [];
  }
  if (!/\.json(\.txt)?$/i.test(name) || name.startsWith('vat.')) return [];
  const contents = await readText(file);
  const version = contents.match(/"skeleton"\s*:\s*\{[^{}]*"spine"\s*:\s*"(\d+\.\d+)/)?.[1];
  return version && /"bones"\s*:\s*\[/.test(contents) ? [{ name, version, contents }] : [];
}

/**
 * @param {Entry} atlas
 * @param {Entry[]} files
 * @returns {Promise<AtlasFile>}
 */
async function readAtlas(atlas, files) {
  const text = await readText(atlas);
  const pages = new Map();
  for (const path of text.split('\n').map((line) => line.trim()).filter((line) => /\.(png|jpe?g|webp)$/i.test(line))) {
    const namesakes = files.filter(({ name }) => name === path.split('/').at(-1));
    const file = namesakes.find(({ folder }) => folder === atlas.folder) ?? namesakes[0];
    if (file) pages.set(path, new Blob([await readBytes(file)]));
  }
  return { name: atlas.name, text, pages };
}

/**
 * @param {Entry[]} files
 * @returns {Promise<SpineFiles>}
 */
export async function findSpineFiles(files) {
  const atlases = files.filter(({ name }) => /\.atlas(\.txt)?$/i.test(name));
  return {
    skeletons: (await Promise.all(files.map(readSkeleton))).flat(),
    atlases: await Promise.all(atlases.map((atlas) => readAtlas(atlas, files))),
  };
}

/**
 * @param {Spine} spine
 * @param {SkeletonFile} skeleton
 * @param {AtlasFile} atlasFile
 */
function parse(spine, { name, version, contents }, atlasFile) {
  if (version !== '4.2') throw new Error(`${name} is from Spine ${version}, and the spine-webgl here reads only 4.2.`);
  try {
    const atlas = new spine.TextureAtlas(atlasFile.text);
    const loader = new spine.AtlasAttachmentLoader(atlas);
    const data =
      typeof contents === 'string'
        ? new spine.SkeletonJson(loader).readSkeletonData(contents)
        : new spine.SkeletonBinary(loader).readSkeletonData(contents);
    return { atlas, data };
  } catch (error) {
    throw new Error(`spine-webgl cannot read ${name} with ${atlasFile.name}: ${/** @type {Error} */ (error).message}`);
  }
}

/**
 * @param {Rig['data']} data
 * @param {Manifest} manifest
 * @returns {string | undefined} something of the bake that the export does not have
 */
function findLack(data, { animations = [], skeleton }) {
  const clip = animations.find(({ name }) => !data.findAnimation(name));
  const bone = skeleton?.joints.find(({ name }) => name && !data.findBone(name));
  return clip ? `the animation "${clip.name}"` : bone && `the bone "${bone.name}"`;
}

/**
 * @param {Rig['atlas']} atlas
 * @param {AtlasFile} file
 */
function decodePages(atlas, file) {
  return Promise.all(
    atlas.pages.map(async ({ name, pma }) => {
      const blob = file.pages.get(name);
      if (!blob) throw new Error(`${file.name} needs its page ${name}. ${PICK_ALL}`);
      return createImageBitmap(blob, { premultiplyAlpha: pma ? 'none' : 'premultiply' }).catch(() => {
        throw new Error(`The page ${name} is not a picture that this browser can read.`);
      });
    }),
  );
}

/**
 * Reads the skeleton and the atlas that an asset was baked from.
 * @param {SpineFiles} files
 * @param {Manifest} manifest the asset's
 * @returns {Promise<Rig>}
 */
export async function readRig({ skeletons, atlases }, manifest) {
  const spine = await loadSpine();
  if (skeletons.length === 0) throw new Error(`spine-webgl needs this character's Spine 4.2 export. ${PICK_ALL}`);
  if (atlases.length === 0) throw new Error(`${skeletons[0].name} came without an atlas. ${PICK_ALL}`);
  const failures = [];
  for (const skeleton of skeletons)
    for (const atlasFile of atlases)
      try {
        const { atlas, data } = parse(spine, skeleton, atlasFile);
        const lack = findLack(data, manifest);
        if (lack) throw new Error(`${skeleton.name} is not what this character was baked from: it lacks ${lack}.`);
        return { name: skeleton.name, data, atlas, images: await decodePages(atlas, atlasFile) };
      } catch (error) {
        failures.push(error);
      }
  throw failures[0];
}
