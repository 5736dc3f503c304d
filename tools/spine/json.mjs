// Checks an export's JSON, and rewrites older spellings. Spine's own readers check no types: they
// take a null for 0 and a text for NaN.
import { Code, Problem } from './problem.mjs';

/** @typedef {import('./runtimes.mjs').Spine} Spine */

const SECTIONS = 'bones slots ik transform path physics constraints skins events animations'.split(
  ' ',
);

// Of all versions. A bone or slot may have one of these for its name, but its value is an object.
const NUMBERS = new Set(
  `angle balance c2 c3 c4 count damping delay digits float fps from gravity height index inertia int
  length limit mass max mix mixRotate mixScaleX mixScaleY mixShearY mixX mixY offset order position
  rotate rotateMix rotation scale scaleMix scaleX scaleY setup shearMix shearX shearY softness
  spacing start strength time to translateMix value vertexCount volume width wind x y`.split(/\s+/),
);
const NUMBER_LISTS = new Set(['curve', 'lengths', 'triangles', 'uvs', 'vertices']);
const COLORS = new Set(['color', 'dark', 'light']);

/** @param {unknown} value */
export function isObject(value) {
  return typeof value === 'object' && value !== null;
}

/**
 * @param {unknown} collection a list, an object, or nothing
 * @returns {Spine[]} the objects in it
 */
export function itemsOf(collection) {
  return isObject(collection) ? Object.values(collection).filter(isObject) : [];
}

/**
 * @param {Spine} owner
 * @param {string} key a field of it that holds no object or list
 * @returns {string | undefined} what the field should hold, if it does not
 */
function lacking(owner, key) {
  const value = owner[key];
  if (key === 'curve')
    return [null, 'linear', 'stepped'].includes(value) || Number.isFinite(value)
      ? undefined
      : 'numbers or "stepped"';
  // A deform key may have no vertices.
  if (NUMBER_LISTS.has(key))
    return value === null && !owner.type && key === 'vertices' ? undefined : 'a list of numbers';
  if (COLORS.has(key))
    return value === null || /^#?[\da-f]{6}/i.test(value) ? undefined : 'a colour in hexadecimal';
  if (!NUMBERS.has(key) || Number.isFinite(value)) return undefined;
  const namesMode = owner.type === 'ik' && key === 'scaleY';
  const editorOnly = /mesh$/.test(owner.type) && (key === 'width' || key === 'height');
  return namesMode || editorOnly ? undefined : 'a number';
}

/**
 * @param {(string | number)[]} steps
 * @returns {string} such as animations["run fast"].bones.hip.rotate[2].time
 */
function spellPath(steps) {
  const spell = (/** @type {string | number} */ step) =>
    /^[a-z_]\w*$/i.test(String(step)) ? `.${step}` : `[${JSON.stringify(step)}]`;
  return steps.map(spell).join('').slice(1);
}

/**
 * Refuses the first value that should be a number and is not.
 * @param {string} file
 * @param {Spine} json
 */
export function checkNumbers(file, json) {
  /** @type {(steps: (string | number)[], value: unknown, wanted: string) => never} */
  const refuse = (steps, value, wanted) => {
    const found =
      typeof value === 'string' ? `the text ${JSON.stringify(value.slice(0, 40))}` : value;
    throw new Problem(
      Code.format,
      `${file}: ${spellPath(steps)} is ${found}, where Spine needs ${wanted}; correct it, or ` +
        'export again',
    );
  };
  /** @type {(owner: Spine, steps: (string | number)[]) => void} */
  const visit = (owner, steps) => {
    const isList = Array.isArray(owner);
    const ofNumbers = isList && NUMBER_LISTS.has(String(steps.at(-1)));
    for (const key of isList ? owner.keys() : Object.keys(owner)) {
      const value = owner[key];
      if (Number.isFinite(value) && isList) continue;
      if (isObject(value)) visit(value, [...steps, key]);
      else if (ofNumbers) refuse([...steps, key], value, 'a number');
      else if (!isList) {
        const wanted = lacking(owner, String(key));
        if (wanted) refuse([...steps, key], value, wanted);
      }
    }
  };
  for (const section of SECTIONS) if (isObject(json[section])) visit(json[section], [section]);
  // The rest of the header is not used, and Spine leaves odd sizes there for an empty setup pose.
  const { referenceScale = 1 } = json.skeleton ?? {};
  if (!Number.isFinite(referenceScale))
    refuse(['skeleton', 'referenceScale'], referenceScale, 'a number');
}

/**
 * Each timeline of every animation.
 * @param {Spine} json
 * @returns {{group: string, name: string, keys: Spine[]}[]} such as "bones", "rotate" and its keys
 */
export function timelinesOf(json) {
  /** @type {(group: string, name: string, value: Spine) => ReturnType<typeof timelinesOf>} */
  const within = (group, name, value) => {
    if (Array.isArray(value)) return [{ group, name, keys: value.filter(isObject) }];
    if (!isObject(value)) return [];
    return Object.entries(value).flatMap(([key, inner]) => within(group || key, key, inner));
  };
  return itemsOf(json.animations).flatMap((animation) => within('', '', animation));
}

/**
 * Rewrites, in place, what the runtime that poses this release would misread. Converters mix the
 * spellings of several releases, so each is rewritten wherever it is found.
 * @param {Spine} json
 * @param {string} release
 */
export function respell(json, release) {
  if (isObject(json.skins) && !Array.isArray(json.skins))
    json.skins = Object.entries(json.skins).map(([name, attachments]) => ({ name, attachments }));
  for (const bone of itemsOf(json.bones)) bone.inherit ??= bone.transform;
  for (const animation of itemsOf(json.animations)) {
    animation.path ??= animation.paths;
    animation.deform ??= animation.ffd;
    animation.drawOrder ??= animation.draworder;
  }
  for (const key of timelinesOf(json).flatMap(({ keys }) => keys)) {
    if (key.curve === null || key.curve === 'linear') delete key.curve;
    if (release < '4.0' && Array.isArray(key.curve))
      [key.curve, key.c2, key.c3, key.c4] = key.curve;
  }
}
