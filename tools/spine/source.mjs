// Loads a Spine export with the runtime of its own version.
import { decodeText, findAtlas, readFile } from './files.mjs';
import { Code, Problem, reasonOf } from './problem.mjs';
import { VERSIONS, loadRuntime } from './runtimes.mjs';

/** @typedef {import('./runtimes.mjs').Spine} Spine */

/**
 * @typedef {object} Source
 * @property {string} file
 * @property {string} atlasFile
 * @property {import('./runtimes.mjs').Runtime} runtime
 * @property {Spine} atlas
 * @property {Spine} data the SkeletonData
 */

const VERSION = /^(\d+)\.(\d+)[\w.-]*$/;
const EXPORT_ADVICE = 'export JSON or binary data with an atlas from Spine, and bake that';

/**
 * The version follows a hash: 8 bytes of it since 4.0, and a string before. A string starts with
 * its length plus one.
 * @param {Buffer} bytes
 */
function binaryVersion(bytes) {
  return [8, Math.max(bytes[0] ?? 0, 1)]
    .map((at) => bytes.toString('latin1', at + 1, at + (bytes[at] ?? 0)))
    .find((text) => VERSION.test(text));
}

/**
 * @param {string} file
 * @param {Buffer} bytes
 */
function parseJson(file, bytes) {
  const text = decodeText(bytes);
  if (!/^\s*\{/.test(text) || (/\.skel(\.bytes)?$/i.test(file) && text.includes('\0')))
    throw new Problem(Code.format, `${file}: not a Spine skeleton; ${EXPORT_ADVICE}`);
  try {
    return JSON.parse(text);
  } catch (error) {
    throw new Problem(Code.format, `${file}: broken JSON (${reasonOf(error)}); export it again`);
  }
}

/**
 * @param {string} file
 * @param {unknown} version as the file gives it
 * @returns {string} one of VERSIONS
 */
function supportedVersion(file, version) {
  const range = `Spine ${VERSIONS[0]} to ${VERSIONS.at(-1)}`;
  const match = VERSION.exec(String(version));
  if (!match)
    throw new Problem(
      Code.format,
      `${file}: it does not say which Spine version made it; export it from ${range}`,
    );
  const release = `${match[1]}.${match[2]}`;
  if (VERSIONS.includes(release)) return release;
  const age = release.localeCompare(VERSIONS[0], 'en', { numeric: true }) < 0 ? 'old' : 'new';
  throw new Problem(
    Code.unsupported,
    `${file}: Spine ${version} is too ${age}; export it from ${range}`,
  );
}

/**
 * @param {Source['runtime']} runtime
 * @param {string} file
 */
function loadAtlas(runtime, file) {
  const text = decodeText(readFile(file, 'give --atlas the .atlas file of the export'));
  const damaged = (/** @type {string} */ why) =>
    new Problem(Code.format, `${file}: not a Spine atlas (${why}); export it again`);
  let atlas;
  try {
    atlas = runtime.parseAtlas(text.replace(/(?<![ \t])[ \t]+$/gm, '')); // Spine takes such spaces into names
  } catch (error) {
    throw damaged(reasonOf(error));
  }
  for (const page of atlas.pages) {
    if (!(page.width > 0 && page.height > 0)) throw damaged('a page has no size');
    // Before 4.2, a mesh asks its texture for the page's size.
    page.texture = { getImage: () => page };
  }
  return atlas;
}

/**
 * The runtime's own loader, over an atlas that says what a missing region means.
 * @param {Omit<Source, 'data'>} source
 */
function attachmentLoader({ file, atlasFile, runtime, atlas }) {
  /** @type {Map<string, Spine>} */
  const regions = new Map();
  for (const region of atlas.regions)
    if (!regions.has(region.name)) regions.set(region.name, region);
  return new runtime.spine.AtlasAttachmentLoader({
    findRegion(/** @type {string} */ name) {
      if (regions.has(name)) return regions.get(name);
      throw new Problem(
        Code.format,
        `${atlasFile}: it has no image "${name}", so it seems to be from another export than ` +
          `${file}; export both again, or name the right one with --atlas`,
      );
    },
  });
}

/**
 * @param {string} file
 * @param {string} [atlasFile] default: the one beside `file`
 * @returns {Promise<Source>}
 */
export async function loadSource(file, atlasFile) {
  if (/\.spine$/i.test(file))
    throw new Problem(
      Code.unsupported,
      `${file}: this is the editor's project file; ${EXPORT_ADVICE}`,
    );
  const bytes = readFile(file, 'give the .json or .skel file of a Spine export');
  const version = binaryVersion(bytes);
  const json = version ? null : parseJson(file, bytes);
  const release = supportedVersion(file, version ?? json.skeleton?.spine);
  atlasFile ??= findAtlas(file);

  const runtime = await loadRuntime(release);
  const source = { file, atlasFile, runtime, atlas: loadAtlas(runtime, atlasFile) };
  const loader = attachmentLoader(source);
  try {
    // The binary readers take an array's whole buffer, which a Buffer may share with others.
    const data = json
      ? runtime.readJson(json, loader)
      : new runtime.spine.SkeletonBinary(loader).readSkeletonData(new Uint8Array(bytes));
    // Spine takes a bone whose parent it cannot find for a second root.
    const orphan = data.bones.slice(1).find((/** @type {Spine} */ bone) => !bone.parent);
    if (orphan) throw new Error(`the parent of bone "${orphan.name}" is missing`);
    return { ...source, data };
  } catch (error) {
    if (error instanceof Problem) throw error;
    const reason = !json && error instanceof RangeError ? 'it is cut short' : reasonOf(error);
    throw new Problem(
      Code.format,
      `${file}: damaged Spine ${release} data (${reason}); export it again`,
    );
  }
}
