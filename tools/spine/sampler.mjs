// Poses a Spine export with the official runtime, and streams what that would draw to `vat bake`,
// which starts this program and makes every decision.
import { parseArgs } from 'node:util';
import { boneMatrices } from './bones.mjs';
import { Catalog } from './catalog.mjs';
import { Clip, selectClips } from './clips.mjs';
import { findKeyed } from './keyed.mjs';
import { drawTogether, longerSide } from './draw.mjs';
import { filesRead } from './files.mjs';
import { Simulation } from './physics.mjs';
import { crossesItself } from './polygon.mjs';
import { Code, Problem, reasonOf } from './problem.mjs';
import { createSkeleton, selectSkins } from './skins.mjs';
import { findSocket, socketMatrix } from './sockets.mjs';
import { loadSource } from './source.mjs';
import { STREAM_VERSION, Tag, Writer, readRequest } from './stream.mjs';
import { Wardrobe, chooseDefaultOutfit, selectPieces } from './wardrobe.mjs';

/** @typedef {import('./runtimes.mjs').Spine} Spine */
/** @typedef {Awaited<ReturnType<typeof prepare>>} Job */

const Alpha = { detect: 0, straight: 1, premultiplied: 2 };
const Wrap = { clamp: 0, repeat: 1, mirror: 2 };
const GL = { nearest: 0x2600, repeat: 0x2901, mirror: 0x8370 };

// A setup pose is next to nothing when the clips are typically this many times as large.
const BARE_RATIO = 4;
// Looking for a mask that crosses itself is quadratic, and samples are about 2 ms apart.
const CROSSING_STRIDE = 16;

const { values: options } = parseArgs({
  options: {
    source: { type: 'string' },
    atlas: { type: 'string' },
    images: { type: 'string' },
    skin: { type: 'string', multiple: true },
    clip: { type: 'string', multiple: true },
    compose: { type: 'string', multiple: true },
    socket: { type: 'string', multiple: true },
    root: { type: 'string' },
    'no-physics': { type: 'boolean' },
    wardrobe: { type: 'boolean' },
    wear: { type: 'string' },
  },
});
const out = new Writer();
const warned = new Set();

/**
 * @param {string} message
 * @param {string} [subject] only the first warning on a subject is sent
 */
function warn(message, subject = message) {
  if (!warned.has(subject)) out.begin(Tag.warning).text(`${options.source}: ${message}`).end();
  warned.add(subject);
}

/**
 * Each of the asset's skins is posed by one figure, and a wardrobe's only skin by several.
 * @param {import('./source.mjs').Source} source
 */
function dress(source) {
  if (!options.wardrobe) {
    const chosen = selectSkins(source, options.skin ?? [], warn);
    const catalog = new Catalog(source).addSkins(chosen);
    const skins = chosen.map((skin) => [{ ...skin, items: catalog.items }]);
    return { catalog, skins, pieces: [], outfit: [] };
  }
  const pieces = selectPieces(source, options.skin ?? []);
  const outfit = chooseDefaultOutfit(source, pieces, options.wear, warn);
  const wardrobe = new Wardrobe(source, pieces, warn);
  return { catalog: wardrobe.catalog, skins: [wardrobe.figures()], pieces, outfit };
}

async function prepare() {
  const source = await loadSource(options.source ?? '', options, warn);
  const clips = selectClips(source, options.clip ?? [], options.compose ?? []);
  const dressed = dress(source);
  const names = new Set([
    ...(options.socket ?? []),
    ...(options.root === undefined ? [] : [options.root]),
  ]);
  const sockets = [...names].map((name) => findSocket(source, name));
  return { source, clips, sockets, ...dressed };
}

/**
 * All of the source's animations count, so that a clip bakes alike whichever others are chosen.
 * @param {Job} job
 * @returns {number} the longer side of the setup pose, or 0 if that shows next to nothing
 */
function measure({ source, skins }) {
  const skeletons = skins.map((figures) => figures.map((skin) => createSkeleton(source, skin)));
  /** @param {Clip} clip */
  const sizeIn = (clip) =>
    Math.max(
      ...skins.map((figures, i) => {
        for (const skeleton of skeletons[i]) {
          clip.apply(source.runtime, skeleton, clip.duration / 2);
          source.runtime.update(skeleton, 'none');
        }
        return longerSide(drawTogether(source.runtime, figures, skeletons[i]));
      }),
    );
  const setup = sizeIn(new Clip('', []));
  const sizes = selectClips(source, [], [])
    .map(sizeIn)
    .sort((a, b) => a - b);
  return setup * BARE_RATIO < sizes[sizes.length >> 1] ? 0 : setup;
}

/**
 * @param {Job} job
 * @param {Spine} page
 */
function sendPage({ source }, page) {
  const { file, image, size, alpha } = source.images.readPage(page);
  out.begin(Tag.page).text(file).word(size[0]).word(size[1]);
  out.word(Alpha[alpha]).word(page.magFilter === GL.nearest);
  for (const wrap of [page.uWrap, page.vWrap])
    out.word({ [GL.repeat]: Wrap.repeat, [GL.mirror]: Wrap.mirror }[wrap] ?? Wrap.clamp);
  out.blob(image).end();
}

/** @param {Job} job */
function addBones({ source, skins }) {
  const skeleton = createSkeleton(source, skins[0][0]);
  new Clip('', []).apply(source.runtime, skeleton, 0);
  source.runtime.update(skeleton, 'none');
  out.word(source.data.bones.length);
  boneMatrices(source.runtime, skeleton).forEach((matrix, i) => {
    const { name, parent } = source.data.bones[i];
    out
      .text(name)
      .word(parent ? parent.index + 1 : 0)
      .floats(matrix);
  });
}

/** @param {import('./bones.mjs').Influences} influences */
function addInfluences({ counts, bones, weights, positions }) {
  for (const count of counts) out.word(count);
  out.floats(weights).floats(positions);
  for (const bone of bones) out.word(bone);
}

/** @param {number[]} words */
function addList(words) {
  out.word(words.length);
  for (const word of words) out.word(word);
}

/** @param {import('./catalog.mjs').When} when */
function addRules({ piece, rules }) {
  out.word(piece).word(rules.length);
  for (const { kind, pieces } of rules) {
    out.word(kind);
    addList(pieces);
  }
}

/** @param {Job} job */
function declare(job) {
  const { clips, skins, sockets, catalog } = job;
  const { bones } = job.source.data;
  out
    .begin(Tag.head)
    .word(STREAM_VERSION)
    .floats([measure(job)])
    .word(clips.length)
    .word(skins.length);
  for (const [{ name }] of skins) out.text(name);
  addBones(job);
  out.word(job.pieces.length);
  for (const { name } of job.pieces) out.text(name);
  addList(job.outfit);
  out.end();

  const pages = catalog.usedPages();
  for (const page of pages) sendPage(job, page);
  for (const part of catalog.parts) {
    const { name, slot, page, uvs, triangles, influences } = part;
    out
      .begin(Tag.part)
      .text(name)
      .word(pages.indexOf(page) + 1);
    out
      .word(slot.blendMode)
      .word(slot.index)
      .word(uvs.length / 2)
      .floats(uvs)
      .word(triangles.length);
    for (const index of triangles) out.word(index);
    out.text(slot.name);
    addInfluences(influences);
    out.text(part.attachment);
    addRules(part.when);
    out.end();
  }
  for (const { name, vertexCount, inverse, hitBox, empty, bone, when } of catalog.masks) {
    if (empty) warn(`the mask ${name} has fewer than 3 vertices, so nothing is inside it`);
    out.begin(Tag.mask).text(name).word(vertexCount).word(inverse).word(hitBox);
    out.text(bones[bone].name);
    addRules(when);
    out.end();
  }
  for (const message of catalog.warnings) warn(message);
  for (const { name, bone } of sockets)
    out
      .begin(Tag.socket)
      .text(name)
      .word(name === options.root)
      .text(bones[bone].name)
      .end();
  for (const file of filesRead) out.begin(Tag.input).text(file).end();
  out.begin(Tag.ready).end();
}

/**
 * @param {Job} job
 * @param {Clip} clip
 */
function addKeyed({ source, catalog }, clip) {
  const { bones, slots } = findKeyed(source.runtime.spine, source.data, clip.tracks);
  for (const flags of bones) out.word(flags);
  for (const all of [catalog.parts, catalog.masks])
    addList(all.flatMap(({ slot, number }) => (slots.has(slot.index) ? [number] : [])));
}

/**
 * @param {Job} job
 * @param {Clip} clip
 */
function sendClip(job, clip) {
  const events = clip.events();
  out.begin(Tag.clip).text(clip.name).double(clip.duration).word(events.length);
  for (const { time, event } of events) {
    const audio = event.data.audioPath ?? '';
    out
      .text(event.data.name)
      .double(time)
      .word(event.intValue ?? 0)
      .floats([event.floatValue ?? 0]);
    out.floats(audio ? [event.volume, event.balance] : [0, 0]);
    out.text(event.stringValue ?? '').text(audio);
  }
  addKeyed(job, clip);
  out.end();
}

/**
 * @param {import('./draw.mjs').Drawing} drawing
 * @param {number[][]} matrices of the sockets, and then of the bones
 */
function sendFrame({ masks, parts }, matrices) {
  out.begin(Tag.frame).word(masks.length);
  for (const { mask, positions } of masks) out.word(mask.number).floats(positions);
  out.word(parts.length);
  for (const { part, mask, colors, positions } of parts)
    out.word(part.number).word(mask).floats(colors).floats(positions);
  for (const matrix of matrices) out.floats(matrix);
  out.end();
}

/**
 * @param {import('./draw.mjs').Drawing} drawing
 * @param {string} when
 */
function warnOfCrossings({ masks }, when) {
  for (const { mask, positions } of masks.filter(({ mask }) => !warned.has(`cross ${mask.name}`))) {
    if (!mask.hitBox && crossesItself(positions))
      warn(
        `the mask ${mask.name} crosses itself ${when}, so it may clip otherwise than in Spine`,
        `cross ${mask.name}`,
      );
  }
}

/**
 * @param {Job} job
 * @param {Clip} clip
 * @param {import('./draw.mjs').Figure[]} figures
 * @param {number[]} times
 */
function sendFrames({ source, sockets }, clip, figures, times) {
  const { runtime } = source;
  const skeletons = figures.map((figure) => createSkeleton(source, figure));
  const [[skin], [skeleton]] = [figures, skeletons];
  for (const { name } of sockets.filter(({ bone }) => !skeleton.bones[bone].active))
    warn(
      `the skin "${skin.name}" lacks the bone of the socket "${name}", which stays at the origin`,
    );
  const root = sockets.find(({ name }) => name === options.root)?.bone;
  const simulations = skeletons.map((each) =>
    options['no-physics'] ? null : new Simulation(runtime, each, clip, root),
  );

  times.forEach((time, i) => {
    simulations.forEach((simulation, index) => {
      clip.apply(runtime, skeletons[index], time);
      simulation?.seek(time);
      runtime.update(skeletons[index], simulation ? 'pose' : 'none');
    });
    const drawing = drawTogether(runtime, figures, skeletons);
    const when = `in "${clip.name}" at ${time.toFixed(3)} s`;
    for (const name of drawing.broken)
      warn(
        `Spine gives ${name} vertices that are not numbers ${when}; it is hidden meanwhile`,
        `NaN ${name}`,
      );
    if (i % CROSSING_STRIDE === 0) warnOfCrossings(drawing, when);
    const matrices = sockets.map((socket) => socketMatrix(runtime, skeleton, socket));
    sendFrame(drawing, matrices.concat(boneMatrices(runtime, skeleton)));
  });
}

async function serve() {
  const job = await prepare();
  declare(job);
  for (;;) {
    out.flush();
    const request = readRequest();
    if (!request) return;
    const clip = job.clips[request.clip];
    if (request.times.length === 0) sendClip(job, clip);
    else sendFrames(job, clip, job.skins[request.skin], request.times);
  }
}

/** @param {unknown} error */
function report(error) {
  const { code, message } =
    error instanceof Problem
      ? error
      : new Problem(
          Code.format,
          `${options.source}: Spine cannot pose it (${reasonOf(error)}); export it again`,
        );
  try {
    out.begin(Tag.failure).word(code).text(message).end();
    out.flush();
  } catch {
    // `vat` has hung up, so it has a failure of its own to report.
    process.exitCode = 1;
  }
}

await serve().catch(report);
