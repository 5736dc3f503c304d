// Loads a Spine export, which it knows by its content, with the runtime of its own version.
import { decodeText, findAtlas, readFile } from './files.mjs';
import { looseImages, packedImages } from './images.mjs';
import { checkNumbers, respell } from './json.mjs';
import { readOldBinary } from './old-binary.mjs';
import { Code, Problem, reasonOf } from './problem.mjs';
import { VERSIONS, loadRuntime } from './runtimes.mjs';
import { findBinaryLabel, releaseOfJson, releaseOfLabel, tooOld } from './versions.mjs';

/** @typedef {import('./runtimes.mjs').Spine} Spine */
/** @typedef {(message: string) => void} Warn */

/**
 * @typedef {object} Source
 * @property {string} file
 * @property {import('./runtimes.mjs').Runtime} runtime
 * @property {import('./images.mjs').Images} images
 * @property {Spine} data the SkeletonData
 */

/**
 * @typedef {object} Content
 * @property {string} release one of VERSIONS
 * @property {Spine} [json] none if the runtime reads the bytes itself
 */

const EXPORT_ADVICE = 'export JSON or binary data with an atlas from Spine, and bake that';
const OLD_BINARIES = ['3.7', '3.6'];

/**
 * @param {string} file
 * @param {string} release
 * @param {unknown} error
 */
function damaged(file, release, error) {
  const reason = error instanceof RangeError ? 'it is cut short' : reasonOf(error);
  return new Problem(
    Code.format,
    `${file}: damaged Spine ${release} data (${reason}); export it again`,
  );
}

/**
 * @param {string} file
 * @param {string} text
 * @param {Warn} warn
 * @returns {Content}
 */
function identifyJson(file, text, warn) {
  let json;
  try {
    json = JSON.parse(text);
  } catch (error) {
    throw new Problem(Code.format, `${file}: broken JSON (${reasonOf(error)}); export it again`);
  }
  if (!Array.isArray(json.bones))
    throw new Problem(
      Code.format,
      `${file}: not a Spine skeleton, for it has no list of "bones"; ${EXPORT_ADVICE}`,
    );
  const release = releaseOfJson(file, json, warn);
  checkNumbers(file, json);
  return { release, json };
}

/**
 * A file has the layout of 3.6 or 3.7 if that reads all of it. Later ones go by their label.
 * @param {string} file
 * @param {Buffer} bytes
 * @param {Warn} warn
 * @returns {Content}
 */
function identifyBinary(file, bytes, warn) {
  const label = findBinaryLabel(bytes)?.text;
  const stated = releaseOfLabel(file, label);
  let failure;
  for (const release of stated === '3.6' ? [...OLD_BINARIES].reverse() : OLD_BINARIES) {
    try {
      const json = readOldBinary(bytes, release);
      const claim = label
        ? `it says Spine ${label}`
        : 'it does not say which Spine version made it';
      if (release !== stated) warn(`${claim}; it is read as ${release}, by its layout`);
      return { release, json };
    } catch (error) {
      failure ??= error;
    }
  }
  if (!stated && /\.spine$/i.test(file))
    throw new Problem(
      Code.unsupported,
      `${file}: this is the editor's project file; ${EXPORT_ADVICE}`,
    );
  if (!stated) throw new Problem(Code.format, `${file}: not a Spine skeleton; ${EXPORT_ADVICE}`);
  if (!VERSIONS.includes(stated)) throw tooOld(file, `Spine ${label}`);
  if (OLD_BINARIES.includes(stated)) throw damaged(file, stated, failure);
  return { release: stated };
}

/**
 * @param {string} file
 * @param {Buffer} bytes
 * @param {Warn} warn
 */
function identify(file, bytes, warn) {
  const text = decodeText(bytes);
  if (text.startsWith('version https://git-lfs'))
    throw new Problem(Code.file, `${file}: this is only a Git LFS pointer; run "git lfs pull"`);
  // One binary file in 256 starts with a brace too, but every one has zeros.
  const unpadded = text.slice(0, text.lastIndexOf('}') + 1);
  const isJson = /^\s*\{/.test(text) && !unpadded.includes('\0') && !findBinaryLabel(bytes);
  if (!isJson) return identifyBinary(file, bytes, warn);
  return identifyJson(file, /^[\s\0]*$/.test(text.slice(unpadded.length)) ? unpadded : text, warn);
}

/**
 * @param {string} file
 * @param {{atlas?: string, images?: string}} options default: the atlas beside `file`
 * @param {Warn} warn
 * @returns {Promise<Source>}
 */
export async function loadSource(file, options, warn) {
  const bytes = readFile(file, 'give the .json or .skel file of a Spine export');
  const { release, json } = identify(file, bytes, warn);
  const runtime = await loadRuntime(release);
  if (json) respell(json, release);

  /** @param {Source['images']} images */
  const loadWith = (images) => {
    const loader = new runtime.spine.AtlasAttachmentLoader(images);
    try {
      const data = json ? runtime.readJson(json, loader) : runtime.readBinary(bytes, loader);
      // Spine takes a bone whose parent it cannot find for a second root.
      const orphan = data.bones.slice(1).find((/** @type {Spine} */ bone) => !bone.parent);
      if (orphan) throw new Error(`the parent of bone "${orphan.name}" is missing`);
      return { file, runtime, images, data };
    } catch (error) {
      throw error instanceof Problem ? error : damaged(file, release, error);
    }
  };
  /** @param {string} atlas */
  const hasEveryImage = (atlas) => {
    try {
      return Boolean(loadWith(packedImages(runtime, atlas, file)));
    } catch {
      return false;
    }
  };
  if (options.images !== undefined) return loadWith(looseImages(runtime, options.images));
  return loadWith(packedImages(runtime, options.atlas ?? findAtlas(file, hasEveryImage), file));
}
