// Which release of Spine an export is from. Its label says, unless its layout says otherwise:
// people edit the label to get past a runtime's check, and converters leave it as it was.
import { isObject, itemsOf, timelinesOf } from './json.mjs';
import { Code, Problem } from './problem.mjs';
import { VERSIONS } from './runtimes.mjs';

/** @typedef {import('./runtimes.mjs').Spine} Spine */

/**
 * Something in the JSON that only the releases from `first` to `last` write. It is harmless in
 * another if it is read rightly there too.
 * @typedef {[first: string, last: string, text: string, found: boolean, harmless?: true]} Sign
 */

const LABEL = /^(\d+)\.(\d+)[\w.-]*$/;
const OLDER = '3.5'; // stands for all that are older than VERSIONS
const RELEASES = [OLDER, ...VERSIONS];
const NEWEST = RELEASES[RELEASES.length - 1];
const HARMLESS = true;
const RANGE = `Spine ${VERSIONS[0]} to ${NEWEST}`;

/**
 * A binary export's label follows a hash: 8 bytes of it since 4.0, and a text before. A text starts
 * with its length plus one.
 * @param {Buffer} bytes
 * @returns {{text: string, at: number} | undefined}
 */
export function findBinaryLabel(bytes) {
  return [8, Math.max(bytes[0] ?? 0, 1)]
    .map((at) => ({ text: bytes.toString('latin1', at + 1, at + (bytes[at] ?? 0)), at: at + 1 }))
    .find(({ text }) => LABEL.test(text));
}

/**
 * @param {string} file
 * @param {unknown} label
 * @returns {string | undefined} one of RELEASES, if the label is a version
 */
export function releaseOfLabel(file, label) {
  const match = LABEL.exec(String(label).trim());
  if (!match) return undefined;
  const release = `${match[1]}.${match[2]}`;
  if (VERSIONS.includes(release)) return release;
  if (release.localeCompare(VERSIONS[0], 'en', { numeric: true }) < 0) return OLDER;
  throw new Problem(
    Code.unsupported,
    `${file}: Spine ${label} is too new; export it from ${RANGE}`,
  );
}

/**
 * @param {string} file
 * @param {string} maker such as "Spine 2.1.27"
 */
export function tooOld(file, maker) {
  return new Problem(
    Code.unsupported,
    `${file}: ${maker} is too old; open its .spine project in ${RANGE} and export again. If ` +
      'there is no project, choose the old version in the Spine launcher, use Import Data on this ' +
      'file, and save that as one',
  );
}

/** @type {(items: Spine[], ...fields: string[]) => boolean} */
const anyHas = (items, ...fields) => items.some((item) => fields.some((field) => field in item));

/**
 * @param {Spine} json
 * @returns {Sign[]}
 */
function signsInSetup(json) {
  const listsSkins = Array.isArray(json.skins);
  const namesSkins = isObject(json.skins) && !listsSkins;
  const bones = itemsOf(json.bones);
  const attachments = itemsOf(json.skins)
    .flatMap((skin) => itemsOf(listsSkins ? skin.attachments : skin))
    .flatMap(itemsOf);
  const constraints = [json.ik, json.transform, json.path].flatMap(itemsOf);
  const unordered = constraints.length > 1 && !anyHas(constraints, 'order');
  const skinned = attachments.some(({ type }) => /^(skinned|weighted)/.test(type));
  const flagged = anyHas(bones, 'inheritScale', 'inheritRotation', 'flipX', 'flipY');
  return [
    [OLDER, OLDER, 'a mesh is a "skinnedmesh" or "weightedmesh"', skinned],
    [OLDER, OLDER, 'a bone has flags to flip or inherit', flagged && namesSkins],
    [OLDER, OLDER, 'a slot has "additive"', anyHas(itemsOf(json.slots), 'additive')],
    [OLDER, OLDER, 'its constraints have no "order"', unordered && namesSkins],
    [OLDER, '3.7', '"skins" is an object', namesSkins, HARMLESS],
    [OLDER, '3.8', 'a constraint has "rotateMix"', anyHas(constraints, 'rotateMix')],
    [OLDER, '4.1', 'a bone has "transform"', anyHas(bones, 'transform'), HARMLESS],
    [OLDER, '4.2', 'each kind of constraint has a list of its own', constraints.length > 0],
    ['3.7', NEWEST, 'IK has "stretch" or "compress"', anyHas(constraints, 'stretch', 'compress')],
    ['3.8', NEWEST, '"skins" is a list', listsSkins, HARMLESS],
    ['4.0', NEWEST, 'a constraint has "mixRotate"', anyHas(constraints, 'mixRotate')],
    ['4.1', NEWEST, 'an attachment has a "sequence"', anyHas(attachments, 'sequence')],
    ['4.2', NEWEST, 'a bone has "inherit"', anyHas(bones, 'inherit')],
    ['4.2', '4.2', 'there is a "physics" list', itemsOf(json.physics).length > 0],
    ['4.3', NEWEST, 'there is a "constraints" list', itemsOf(json.constraints).length > 0],
  ];
}

/**
 * @param {Spine} json
 * @returns {Sign[]}
 */
function signsInAnimations(json) {
  const timelines = timelinesOf(json);
  /** @type {(group: string, names?: RegExp) => Spine[]} */
  const keysOf = (group, names = /^/) =>
    timelines.flatMap((line) => (line.group === group && names.test(line.name) ? line.keys : []));
  /** @type {(group: string, names?: RegExp) => boolean} */
  const keyed = (group, names) => keysOf(group, names).length > 0;
  const rotations = keysOf('bones', /^rotate$/);
  const [angles, values] = ['angle', 'value'].map((field) => anyHas(rotations, field));
  const timeless = timelines.some(({ keys }) => keys.some((key) => !('time' in key)));
  // Converters still write these, under a later label.
  const oldNames = keyed('ffd') || keyed('draworder');
  const curves = keysOf('bones', /^(translate|scale|shear)$/).map(({ curve }) => curve);
  const curvesOf = (/** @type {number} */ count) =>
    curves.some((curve) => Array.isArray(curve) && curve.length === count);
  return [
    [OLDER, OLDER, 'an animation has "ffd" or "draworder"', oldNames && !json.skeleton?.spine],
    [OLDER, OLDER, 'an animation flips a bone', keyed('bones', /^flip[XY]$/)],
    [OLDER, '3.8', 'rotations are keyed as "angle"', angles && !values],
    [OLDER, '3.8', 'colours are keyed as "color"', keyed('slots', /^(color|twoColor)$/)],
    [OLDER, '3.8', 'x and y share a curve', curvesOf(4) || curves.some(Number.isFinite)],
    [OLDER, '4.0', 'an animation has "deform"', keyed('deform') || keyed('ffd')],
    ['3.8', NEWEST, 'keys leave out a time of 0', timeless, HARMLESS],
    ['4.0', NEWEST, 'rotations are keyed as "value"', values && !angles],
    ['4.0', NEWEST, 'colours are keyed as "rgba"', keyed('slots', /^(rgba?2?|alpha)$/)],
    ['4.0', NEWEST, 'x and y are keyed apart', curvesOf(8) || keyed('bones', /[xy]$/)],
    ['4.1', NEWEST, 'an animation has "attachments"', keyed('attachments')],
  ];
}

/**
 * @param {string} file
 * @param {Spine} json
 * @param {(message: string) => void} warn
 * @returns {string} the one of VERSIONS that fits the most signs, and is nearest to the label
 */
export function releaseOfJson(file, json, warn) {
  const label = json.skeleton?.spine;
  const stated = releaseOfLabel(file, label);
  const signs = [...signsInSetup(json), ...signsInAnimations(json)].filter((sign) => sign[3]);
  const against = (/** @type {string} */ release) =>
    signs.filter(([first, last]) => release < first || release > last);
  const distance = (/** @type {string} */ release) =>
    Math.abs(RELEASES.indexOf(release) - RELEASES.indexOf(stated ?? '3.7'));
  const [release] = [...RELEASES].sort(
    (a, b) => against(a).length - against(b).length || distance(a) - distance(b),
  );

  if (release === OLDER)
    throw tooOld(
      file,
      stated === OLDER ? `Spine ${label}` : `its layout (${against('3.6')[0][2]})`,
    );
  if (!stated) {
    const doubt = release === '3.7' ? '. If it is older than 3.6, scaled bones may be off' : '';
    warn(
      `it does not say which Spine version made it; it is read as ${release}, by its layout${doubt}`,
    );
  } else if (release !== stated) {
    const sign = against(stated).find((other) => !against(release).includes(other));
    warn(`it says Spine ${label}, but is read as ${release}, because ${sign?.[2]}`);
  }
  const harmful = against(release).filter((sign) => !sign[4]);
  if (harmful.length > 0)
    warn(
      `it mixes the layouts of several Spine versions, and ${release} may misread this: ` +
        harmful.map((sign) => sign[2]).join('; '),
    );
  return release;
}
