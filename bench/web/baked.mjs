// Finds a baked asset among files, or says what to do instead.
import { fetchFiles, readBytes, readText } from './files.mjs';

/** @typedef {import('./files.mjs').Entry} Entry */

/**
 * What the page reads of vat.json. Only the library checks it.
 * @typedef {object} Manifest
 * @property {{file: string}[]} [pages]
 * @property {{name: string}[]} [animations]
 * @property {{vertexCount: number}} [layout]
 * @property {{joints: {name?: string}[]}} [skeleton]
 */

/**
 * @typedef {object} Bake
 * @property {string} name its folder's, or '' if the files came without one
 * @property {Manifest} manifest
 * @property {Map<string, ArrayBuffer>} contents
 */

const PICK_ALL = 'Pick the whole folder that "vat bake" wrote, or all of its files together.';

/** @param {string[]} words */
export const listOf = (words) => new Intl.ListFormat('en-GB').format(words);

/** @param {Entry} file */
const folderName = ({ folder }) => folder.split('/').at(-1) ?? '';

/**
 * A damaged manifest counts as empty here, so that the library gets to name the fault.
 * @param {Entry} file
 * @returns {Promise<Manifest>}
 */
async function readManifest(file) {
  const text = await readText(file);
  try {
    return JSON.parse(text) ?? {};
  } catch {
    return {};
  }
}

/** @param {Manifest} manifest */
function filesNamedBy({ pages }) {
  const names = Array.isArray(pages) ? pages.map((page) => page?.file) : [];
  return [...new Set(['vat.mesh.json', 'vat-data.png', ...names.filter((name) => typeof name === 'string')])];
}

/**
 * @param {Entry[]} files
 * @returns {Promise<Bake | undefined>} none if there is no vat.json
 */
export async function findBake(files) {
  const manifests = files.filter(({ name }) => name === 'vat.json');
  if (manifests.length === 0) return undefined;
  if (manifests.length > 1)
    throw new Error(`There are several baked assets here: ${listOf(manifests.map(folderName).sort())}. Pick the folder of one.`);
  const [file] = manifests;
  const manifest = await readManifest(file);
  const needed = [file.name, ...filesNamedBy(manifest)];
  const found = files.filter(({ folder, name }) => folder === file.folder && needed.includes(name));
  const missing = needed.filter((name) => !found.some((other) => other.name === name));
  if (missing.length > 0) throw new Error(`vat.json needs ${listOf(missing)} beside it. ${PICK_ALL}`);
  const contents = await Promise.all(found.map(readBytes));
  return { name: folderName(file), manifest, contents: new Map(found.map(({ name }, i) => [name, contents[i]])) };
}

/** @param {string} folder of the site */
export async function fetchBake(folder) {
  const [file] = await fetchFiles(folder, ['vat.json']);
  const others = await fetchFiles(folder, filesNamedBy(await readManifest(file)));
  return /** @type {Bake} */ (await findBake([file, ...others]));
}

/** @param {string} file */
export const stemOf = (file) => file.replace(/(\.skel)?\.[^.]*$/i, '');

/** @param {string} file a source that `vat bake` reads */
export function howToBake(file) {
  const quote = (/** @type {string} */ word) => (/^[\w.-]+$/.test(word) ? word : `"${word}"`);
  return `run "vat bake ${quote(file)} -o ${quote(`${stemOf(file)}-baked`)}", then pick that folder.`;
}

/**
 * What to do about files among which there is no vat.json.
 * @param {Entry[]} files
 * @param {string} [skeleton] the name of a Spine skeleton among them
 */
export function adviceFor(files, skeleton) {
  const find = (/** @type {RegExp} */ pattern) => files.find(({ name }) => pattern.test(name))?.name;
  const source = skeleton ?? find(/\.(glb|gltf|vrm|fbx)$/i);
  const [part, project, archive] = [/^vat[.-].*(json|png)$/, /\.(spine|blend)$/i, /\.(zip|7z|rar|tar|t?gz)$/i].map(find);
  if (part) return `${part} is only a part of a baked asset, and vat.json is missing. ${PICK_ALL}`;
  if (source) return `${source} is not baked yet. To play it, ${howToBake(source)}`;
  if (project) return `${project} is an editor's project. Export it, bake the export with "vat bake", then pick that folder.`;
  if (archive) return `${archive} is an archive. Unpack it, then pick the baked folder.`;
  return `There is no baked asset here. ${PICK_ALL}`;
}
