// Finds and reads the files of an export, under the names that people really give them.
import fs from 'node:fs';
import path from 'node:path';
import { Code, Problem, listing, reasonOf } from './problem.mjs';

const SKELETON_SUFFIX = /(\.(json|skel))?(\.(bytes|txt))?$/i;
const ATLAS_SUFFIX = /\.atlas(\.(bytes|txt))?$/i;
const PMA_SUFFIX = /[-_. ]pma$/;

/** @type {Record<string, string>} */
const REASONS = {
  ENOENT: 'there is no such file',
  EISDIR: 'it is a folder',
  EACCES: 'permission is denied',
};

/**
 * @param {string} file
 * @param {string} advice what to do if it cannot be read
 */
export function readFile(file, advice) {
  try {
    return fs.readFileSync(file);
  } catch (error) {
    const reason = REASONS[/** @type {{code: string}} */ (error).code] ?? reasonOf(error);
    throw new Problem(Code.file, `${file}: ${reason}; ${advice}`);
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

/**
 * @param {string} source the skeleton's file
 * @returns {string} the atlas beside it
 */
export function findAtlas(source) {
  const folder = path.dirname(source);
  const skeleton = fold(path.basename(source).replace(SKELETON_SUFFIX, ''));
  const atlases = fs
    .readdirSync(folder)
    .filter((name) => ATLAS_SUFFIX.test(name) && !name.startsWith('._'))
    .sort()
    .map((name) => ({ name, stem: fold(name.replace(ATLAS_SUFFIX, '')) }));
  if (atlases.length === 0)
    throw new Problem(
      Code.file,
      `${source}: there is no .atlas file beside it; export with a packed texture atlas, or ` +
        'name one with --atlas',
    );

  const closest = Math.max(...atlases.map(({ stem }) => kinship(skeleton, stem)));
  const kin = atlases.filter(({ stem }) => kinship(skeleton, stem) === closest);
  // Of one atlas exported both ways, the straight one has lost less to rounding.
  const best = kin.filter(
    ({ stem }) =>
      !kin.some((other) => other.stem !== stem && other.stem === stem.replace(PMA_SUFFIX, '')),
  );
  if (best.length > 1) {
    const names = listing(
      'candidates',
      best.map(({ name }) => name),
    );
    throw new Problem(Code.argument, `${source}: choose its atlas with --atlas; ${names}`);
  }
  return path.join(folder, best[0].name);
}

/**
 * @param {string} atlas the atlas's file
 * @param {string} name a page of it
 * @returns {{file: string, image: Uint8Array}}
 */
export function readPage(atlas, name) {
  let file = path.join(path.dirname(atlas), name);
  const folder = path.dirname(file);
  if (!fs.existsSync(file) && fs.existsSync(folder)) {
    const alike = fs.readdirSync(folder).find((other) => fold(other) === fold(path.basename(name)));
    if (alike) file = path.join(folder, alike);
  }
  const advice = `it is a page of ${path.basename(atlas)}, so copy it there or export again`;
  return { file, image: readFile(file, advice) };
}
