// Finds and reads the files of an export, under the names that people really give them.
import fs from 'node:fs';
import path from 'node:path';
import { Code, Problem, listing, reasonOf } from './problem.mjs';

const SKELETON_SUFFIX = /(\.(json|skel|spinejson))?(\.(bytes|txt))?$/i;
const ATLAS_SUFFIX = /\.atlas(\.(bytes|txt))?$/i;
const IMAGE_SUFFIX = /\.(png|webp|jpe?g)$/i;
const ATLAS_START = /^\s*[^\n]+\.(png|webp|jpe?g)\s*\n\s*size:/i;
const PMA_SUFFIX = /[-_. ]pma$/;

/** @type {Record<string, string>} */
const REASONS = {
  ENOENT: 'there is no such file',
  EISDIR: 'it is a folder',
  ENOTDIR: 'it is not a folder',
  EACCES: 'permission is denied',
};

/** @type {Set<string>} all that readFile() has read, for the depfile */
export const filesRead = new Set();

/**
 * @param {string} file
 * @param {unknown} error
 * @param {string} advice
 */
function unreadable(file, error, advice) {
  const reason = REASONS[/** @type {{code: string}} */ (error).code] ?? reasonOf(error);
  return new Problem(Code.file, `${file}: ${reason}; ${advice}`);
}

/**
 * @param {string} file
 * @param {string} advice what to do if it cannot be read
 */
export function readFile(file, advice) {
  try {
    const bytes = fs.readFileSync(file);
    filesRead.add(file);
    return bytes;
  } catch (error) {
    throw unreadable(file, error, advice);
  }
}

/**
 * Decodes UTF-8, or UTF-16 after its mark, and drops the mark.
 * @param {Uint8Array} bytes
 */
export function decodeText(bytes) {
  return new TextDecoder(bytes[0] === 0xff && bytes[1] === 0xfe ? 'utf-16le' : 'utf-8').decode(
    bytes,
  );
}

/**
 * A name as Windows and macOS compare it, where most exports are made.
 * @param {string} name
 */
function fold(name) {
  return name.normalize().toLowerCase();
}

/**
 * Higher for an atlas that more surely belongs to the skeleton; 0 if the names are unrelated.
 * @param {string} skeleton
 * @param {string} atlas
 */
function kinship(skeleton, atlas) {
  if (atlas === skeleton) return Infinity;
  const family = atlas.replace(PMA_SUFFIX, '');
  const related = skeleton.startsWith(family) && /^($|[-_. ])/.test(skeleton.slice(family.length));
  return related ? family.length : 0;
}

/** @param {string} file */
function startsLikeAtlas(file) {
  if (IMAGE_SUFFIX.test(file)) return false;
  try {
    if (!fs.statSync(file).isFile()) return false;
    const start = Buffer.alloc(1024);
    const descriptor = fs.openSync(file, 'r');
    fs.readSync(descriptor, start);
    fs.closeSync(descriptor);
    return ATLAS_START.test(decodeText(start));
  } catch {
    return false; // what cannot be read is no candidate
  }
}

/**
 * @param {string} folder
 * @returns {{name: string, stem: string}[]} those named as atlases, or else those that read as one
 */
function listAtlases(folder) {
  const names = fs.readdirSync(folder).filter((name) => !name.startsWith('._'));
  let found = names.filter((name) => ATLAS_SUFFIX.test(name));
  if (found.length === 0) found = names.filter((name) => startsLikeAtlas(path.join(folder, name)));
  return found
    .sort()
    .map((name) => ({ name, stem: fold(name.replace(/([-_.]atlas)?(\.\w+)?$/i, '')) }));
}

/**
 * @param {string} source the skeleton's file
 * @param {(atlas: string) => boolean} fits settles a tie between names
 * @returns {string} the atlas beside it
 */
export function findAtlas(source, fits = () => true) {
  const folder = path.dirname(source);
  const skeleton = fold(path.basename(source).replace(SKELETON_SUFFIX, ''));
  const atlases = listAtlases(folder);
  if (atlases.length === 0)
    throw new Problem(
      Code.file,
      `${source}: there is no .atlas file beside it; export with a packed texture atlas, name ` +
        'one with --atlas FILE, or name a folder of loose images with --images DIR',
    );

  const closest = Math.max(...atlases.map(({ stem }) => kinship(skeleton, stem)));
  const kin = atlases.filter(({ stem }) => kinship(skeleton, stem) === closest);
  // Of one atlas exported both ways, the straight one has lost less to rounding.
  const best = kin.filter(
    ({ stem }) =>
      !kin.some((other) => other.stem !== stem && other.stem === stem.replace(PMA_SUFFIX, '')),
  );
  if (best.length > 1) {
    const fitting = best.map(({ name }) => path.join(folder, name)).filter(fits);
    if (fitting.length === 1) return fitting[0];
    const names = listing(
      'candidates',
      best.map(({ name }) => name),
    );
    throw new Problem(Code.argument, `${source}: choose its atlas with --atlas; ${names}`);
  }
  return path.join(folder, best[0].name);
}

/**
 * Games convert their pages to another format and leave the atlas as it was.
 * @param {string} atlas the atlas's file
 * @param {string} name a page of it
 * @returns {string} the page's file, which may not exist
 */
export function findPage(atlas, name) {
  const file = path.join(path.dirname(atlas), name);
  const folder = path.dirname(file);
  if (fs.existsSync(file) || !fs.existsSync(folder)) return file;
  const wanted = fold(path.basename(name));
  const others = fs.readdirSync(folder).sort();
  const stem = wanted.replace(/\.\w+$/, '');
  const alike =
    others.find((other) => fold(other) === wanted) ??
    others.find((other) => IMAGE_SUFFIX.test(other) && imageKey(other) === stem);
  return alike ? path.join(folder, alike) : file;
}

/** @param {string} name of an image or its file */
function imageKey(name) {
  return fold(name).replace(IMAGE_SUFFIX, '').replaceAll('\\', '/').trim();
}

/**
 * @param {string} folder
 * @param {string} within a path inside it, ending in a slash unless it is empty
 * @returns {string[]} the paths of the images there and below, from `folder`
 */
function listImages(folder, within) {
  const entries = fs.readdirSync(path.join(folder, within), { withFileTypes: true });
  return entries.flatMap((entry) => {
    if (entry.name.startsWith('.')) return [];
    if (entry.isDirectory()) return listImages(folder, `${within}${entry.name}/`);
    return IMAGE_SUFFIX.test(entry.name) ? [within + entry.name] : [];
  });
}

/**
 * Spine names an image by its path in the images folder, and Defold by its file's name alone.
 * @param {string} folder
 * @returns {(name: string) => string} finds the file of the image that an attachment names
 */
export function indexImages(folder) {
  /** @type {{file: string, key: string}[]} */
  let images;
  try {
    images = listImages(folder, '').map((file) => ({ file, key: imageKey(file) }));
  } catch (error) {
    throw unreadable(folder, error, "give --images the folder of the skeleton's images");
  }
  return (name) => {
    const wanted = imageKey(name);
    /** @type {((image: (typeof images)[0]) => boolean)[]} from the surest to the loosest */
    const tests = [
      ({ file }) => file === `${name}.png`,
      ({ key }) => key === wanted,
      ({ key }) => key.endsWith(`/${wanted}`),
      ({ key }) => wanted.endsWith(`/${key}`),
    ];
    const found = tests.map((test) => images.filter(test)).find(({ length }) => length > 0) ?? [];
    if (found.length === 1) return path.join(folder, found[0].file);
    if (found.length === 0)
      throw new Problem(
        Code.file,
        `${folder}: it has no image "${name}" (.png, .jpg or .webp); put that there, or give ` +
          "--images the folder of the skeleton's images",
      );
    const candidates = listing('candidates', found.map(({ file }) => file).sort());
    throw new Problem(
      Code.argument,
      `${folder}: several files may be the image "${name}", so give --images a folder that has ` +
        `one; ${candidates}`,
    );
  };
}
