// Where a skeleton's images come from: a packed atlas, or a folder of loose files.
import path from 'node:path';
import { decodeText, findPage, indexImages, readFile } from './files.mjs';
import { Code, Problem, reasonOf } from './problem.mjs';

/** @typedef {import('./runtimes.mjs').Spine} Spine */
/** @typedef {import('./runtimes.mjs').Runtime} Runtime */

/**
 * @typedef {object} PageFile
 * @property {string} file
 * @property {Buffer} image its bytes
 * @property {number[]} size as the atlas states it; zeros for a loose image
 * @property {'detect' | 'straight' | 'premultiplied'} alpha
 */

/**
 * @typedef {object} Images
 * @property {Spine[]} pages
 * @property {(name: string) => Spine} findRegion
 * @property {(page: Spine) => PageFile} readPage
 */

const LOOSE_ADVICE = 'to bake from loose images, name their folder with --images DIR';

// A blank line ends a page, but some tools leave one before a region too.
const STRAY_BLANK_LINES = /\n\s*\n(?=[^:\n]+\n[ \t]*(?:rotate|xy|bounds|offsets?|index) *:)/g;

/**
 * @param {Runtime} runtime
 * @param {string} text
 */
function parseAtlas(runtime, text) {
  const atlas = runtime.parseAtlas(text.replace(STRAY_BLANK_LINES, '\n'));
  if (atlas.regions.length === 0) throw new Error('it has no regions');
  // Before 4.2, a mesh asks its texture for the page's size.
  for (const page of atlas.pages) page.texture = { getImage: () => page };
  return atlas;
}

/**
 * Old texture packers do not state a page's size, so its PNG's header must.
 * @param {Spine} page
 * @param {Spine[]} regions of the whole atlas
 * @param {PageFile} pageFile
 */
function measurePage(page, regions, { file, image }) {
  if (image.length < 24 || image.toString('latin1', 12, 16) !== 'IHDR')
    throw new Problem(
      Code.format,
      `${file}: its atlas does not state its size; add a line "size: WIDTH, HEIGHT" under its name`,
    );
  const [width, height] = [image.readUInt32BE(16), image.readUInt32BE(20)];
  Object.assign(page, { width, height });
  for (const region of regions.filter((other) => other.page === page)) {
    const sides = [region.width, region.height];
    const [across, down] = region.degrees === 90 ? sides.reverse() : sides;
    [region.u, region.u2] = [region.x / width, (region.x + across) / width];
    [region.v, region.v2] = [region.y / height, (region.y + down) / height];
  }
}

/**
 * @param {Runtime} runtime
 * @param {string} file
 */
function loadAtlas(runtime, file) {
  const text = decodeText(readFile(file, 'give --atlas the .atlas file of the export'));
  if (/^\s*(images|animations) \{/m.test(text))
    throw new Problem(
      Code.format,
      `${file}: this is a list of images, as Defold keeps, not a packed atlas; ${LOOSE_ADVICE}`,
    );
  try {
    return parseAtlas(runtime, text);
  } catch (error) {
    throw new Problem(
      Code.format,
      `${file}: not a Spine atlas (${reasonOf(error)}); export it again or, ${LOOSE_ADVICE}`,
    );
  }
}

/**
 * @param {Runtime} runtime
 * @param {string} atlasFile
 * @param {string} skeletonFile
 * @returns {Images}
 */
export function packedImages(runtime, atlasFile, skeletonFile) {
  const { pages, regions } = loadAtlas(runtime, atlasFile);
  // Spaces around a name are part of it, but text editors and some runtimes add or drop them.
  const lastFirst = [...regions].reverse();
  const exact = new Map(lastFirst.map((region) => [region.name, region]));
  const trimmed = new Map(lastFirst.map((region) => [region.name.trim(), region]));
  /** @type {Images} */
  const images = {
    pages,
    findRegion(name) {
      const region = exact.get(name) ?? trimmed.get(name.trim());
      if (region) return region;
      throw new Problem(
        Code.format,
        `${atlasFile}: it has no image "${name}", so it seems to be from another export than ` +
          `${skeletonFile}; export both again, or name the right one with --atlas`,
      );
    },
    readPage({ name, width, height, pma }) {
      const file = findPage(atlasFile, name.trim());
      const advice = `it is a page of ${path.basename(atlasFile)}, so copy it there or export again`;
      const unmarked = runtime.statesAlpha ? 'straight' : 'detect';
      const alpha = pma ? 'premultiplied' : unmarked;
      return { file, image: readFile(file, advice), size: [width, height], alpha };
    },
  };
  for (const page of pages)
    if (!(page.width > 0 && page.height > 0)) measurePage(page, regions, images.readPage(page));
  return images;
}

/**
 * Each image is a page that one region fills. Its size in pixels then matters to no UV or vertex,
 * so a file is not looked for until a chosen skin needs it.
 * @param {Runtime} runtime
 * @param {string} folder
 * @returns {Images}
 */
export function looseImages(runtime, folder) {
  const findImage = indexImages(folder);
  /** @type {Map<string, Spine>} */
  const regions = new Map();
  /** @type {Spine[]} */
  const pages = [];
  return {
    pages,
    findRegion(name) {
      if (!regions.has(name)) {
        const text = 'page\nsize: 1, 1\nfilter: Linear, Linear\nimage\nbounds: 0, 0, 1, 1\n';
        const [region] = parseAtlas(runtime, text).regions;
        region.page.name = name;
        pages.push(region.page);
        regions.set(name, region);
      }
      return regions.get(name);
    },
    readPage({ name }) {
      const file = findImage(name);
      const image = readFile(file, `it is the image "${name}"`);
      return { file, image, size: [0, 0], alpha: 'straight' };
    },
  };
}
