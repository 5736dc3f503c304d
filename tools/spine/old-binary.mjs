// Reads the binary exports of Spine 3.6 and 3.7, for which npm has no reader, into the JSON that
// the same version would have exported. Each object below lists its fields in the file's order.
import { Cursor } from './cursor.mjs';

/** @typedef {import('./runtimes.mjs').Spine} Spine */

const INHERITANCE = [
  'normal',
  'onlyTranslation',
  'noRotationOrReflection',
  'noScale',
  'noScaleOrReflection',
];
const BLENDS = ['normal', 'additive', 'multiply', 'screen'];
const ATTACHMENTS = ['region', 'boundingbox', 'mesh', 'linkedmesh', 'path', 'point', 'clipping'];
const TRANSFORM_MIXES = ['rotateMix', 'translateMix', 'scaleMix', 'shearMix'];
const PATH_MIXES = ['rotateMix', 'translateMix'];
const NO_DARK_COLOR = 'ffffffff';

class SkeletonReader extends Cursor {
  /** @type {Spine} */
  json = { bones: [] };
  /** @type {{name: string}[]} */
  skins = [];
  /** @type {Spine[]} */
  events = [];
  /** Whether the file has the "nonessential" data, which only the editor needs. */
  editorData = false;

  /**
   * @param {Buffer} bytes
   * @param {string} release
   */
  constructor(bytes, release) {
    super(bytes);
    this.since37 = release !== '3.6';
  }

  skeleton() {
    const { json } = this;
    json.skeleton = { hash: this.text(), spine: this.text(), ...this.floats('width', 'height') };
    this.editorData = this.flag();
    if (this.editorData) {
      Object.assign(json.skeleton, { fps: this.float(), images: this.text() });
      if (this.since37) json.skeleton.audio = this.text();
    }
    this.list((i) => json.bones.push(this.bone(i === 0)));
    json.slots = this.list(() => this.slot());
    json.ik = this.list(() => this.ikConstraint());
    json.transform = this.list(() => this.transformConstraint());
    json.path = this.list(() => this.pathConstraint());

    const first = this.skin();
    const skins = this.list(() => [this.text(), this.skin()]);
    if (Object.keys(first).length > 0) skins.unshift(['default', first]);
    this.skins = skins.map(([name]) => ({ name: String(name) }));
    json.skins = Object.fromEntries(skins);

    this.events = this.list(() => this.event());
    json.events = Object.fromEntries(this.events.map((event) => [event.name, event]));
    json.animations = this.map(() => [this.text(), this.animation()]);
    if (this.bytes.subarray(this.at).some((byte) => byte !== 0))
      throw new Error(`there is more after its end, at byte ${this.at}`);
    return json;
  }

  /**
   * @template T
   * @param {T} value what was read before
   */
  skipEditorColor(value) {
    if (this.editorData) this.color();
    return value;
  }

  /** @param {boolean} isRoot */
  bone(isRoot) {
    return this.skipEditorColor({
      name: this.text(),
      parent: isRoot ? undefined : this.nameOf(this.json.bones),
      ...this.floats('rotation', 'x', 'y', 'scaleX', 'scaleY', 'shearX', 'shearY', 'length'),
      transform: this.oneOf(INHERITANCE),
    });
  }

  slot() {
    const slot = { name: this.text(), bone: this.nameOf(this.json.bones), color: this.color() };
    const dark = this.color();
    return {
      ...slot,
      dark: dark === NO_DARK_COLOR ? undefined : dark.slice(2),
      attachment: this.text(),
      blend: this.oneOf(BLENDS),
    };
  }

  /** @param {{name: string}[]} targets */
  constraint(targets) {
    return {
      name: this.text(),
      order: this.varint(),
      bones: this.list(() => this.nameOf(this.json.bones)),
      target: this.nameOf(targets),
    };
  }

  ikPose() {
    return {
      mix: this.float(),
      bendPositive: this.byte() > 0,
      compress: this.since37 && this.flag(),
      stretch: this.since37 && this.flag(),
    };
  }

  ikConstraint() {
    return {
      ...this.constraint(this.json.bones),
      ...this.ikPose(),
      uniform: this.since37 && this.flag(),
    };
  }

  transformConstraint() {
    return {
      ...this.constraint(this.json.bones),
      local: this.flag(),
      relative: this.flag(),
      ...this.floats('rotation', 'x', 'y', 'scaleX', 'scaleY', 'shearY', ...TRANSFORM_MIXES),
    };
  }

  pathConstraint() {
    return {
      ...this.constraint(this.json.slots),
      positionMode: this.oneOf(['fixed', 'percent']),
      spacingMode: this.oneOf(['length', 'fixed', 'percent']),
      rotateMode: this.oneOf(['tangent', 'chain', 'chainScale']),
      ...this.floats('rotation', 'position', 'spacing', ...PATH_MIXES),
    };
  }

  skin() {
    return this.map(() => [
      this.nameOf(this.json.slots),
      this.map(() => [this.text(), this.attachment()]),
    ]);
  }

  attachment() {
    const head = { name: this.text(), type: this.oneOf(ATTACHMENTS) };
    if (head.type === 'region') return { ...head, ...this.region() };
    if (head.type === 'mesh') return { ...head, ...this.mesh() };
    if (head.type === 'linkedmesh') return { ...head, ...this.linkedMesh() };
    return { ...head, ...this.skipEditorColor(this.shape(head.type)) };
  }

  region() {
    return {
      path: this.text(),
      ...this.floats('rotation', 'x', 'y', 'scaleX', 'scaleY', 'width', 'height'),
      color: this.color(),
    };
  }

  mesh() {
    const head = { path: this.text(), color: this.color() };
    const count = this.varint();
    return {
      ...head,
      uvs: this.list(this.float, 2 * count),
      triangles: this.list(this.short),
      ...this.vertices(count),
      hull: this.varint(),
      ...(this.editorData && { edges: this.list(this.short), ...this.floats('width', 'height') }),
    };
  }

  linkedMesh() {
    return {
      path: this.text(),
      color: this.color(),
      skin: this.text(),
      parent: this.text(),
      deform: this.flag(),
      ...(this.editorData && this.floats('width', 'height')),
    };
  }

  /** @param {string} type of an attachment that has no image */
  shape(type) {
    if (type === 'point') return this.floats('rotation', 'x', 'y');
    if (type === 'boundingbox') return this.vertices();
    if (type === 'clipping') return { end: this.nameOf(this.json.slots), ...this.vertices() };
    const path = { closed: this.flag(), constantSpeed: this.flag(), ...this.vertices() };
    return { ...path, lengths: this.list(this.float, Math.floor(path.vertexCount / 3)) };
  }

  vertices(vertexCount = this.varint()) {
    if (!this.flag()) return { vertexCount, vertices: this.list(this.float, 2 * vertexCount) };
    const weighted = this.list(() => {
      const weights = this.list(() => [this.varint(), this.float(), this.float(), this.float()]);
      return [weights.length, ...weights.flat()];
    }, vertexCount);
    return { vertexCount, vertices: weighted.flat() };
  }

  event() {
    const event = {
      name: this.text(),
      int: this.zigzag(),
      float: this.float(),
      string: this.text(),
      audio: this.since37 ? this.text() : undefined,
    };
    return { ...event, ...this.sound(event) };
  }

  /** @param {{audio?: string}} event */
  sound({ audio }) {
    return audio === undefined ? {} : this.floats('volume', 'balance');
  }

  animation() {
    const { slots, bones, ik, transform, path } = this.json;
    /** @type {(items: {name: string}[], read: () => Spine) => Spine} */
    const byName = (items, read) => this.map(() => [this.nameOf(items), read()]);
    const animation = {
      slots: byName(slots, () => this.map(() => this.slotTimeline())),
      bones: byName(bones, () => this.map(() => this.boneTimeline())),
      ik: byName(ik, () => this.curvedKeys(() => this.ikPose())),
      transform: byName(transform, () => this.curvedKeys(() => this.floats(...TRANSFORM_MIXES))),
      paths: byName(path, () => this.map(() => this.pathTimeline())),
      deform: byName(this.skins, () =>
        byName(slots, () => this.map(() => [this.text(), this.curvedKeys(() => this.deform())])),
      ),
    };
    const drawOrder = this.keys(() => ({
      offsets: this.list(() => ({ slot: this.nameOf(slots), offset: this.varint() })),
    }));
    const events = this.keys(() => this.eventKey());
    return {
      ...animation,
      ...(drawOrder.length > 0 && { drawOrder }),
      ...(events.length > 0 && { events }),
    };
  }

  /** @param {() => object} read */
  keys(read) {
    return this.list(() => ({ time: this.float(), ...read() }));
  }

  /** @param {() => object} read */
  curvedKeys(read) {
    return this.list((i, count) => ({
      time: this.float(),
      ...read(),
      ...(i < count - 1 && this.curve()),
    }));
  }

  curve() {
    const type = this.oneOf(['linear', 'stepped', 'bezier']);
    return { curve: type === 'bezier' ? this.list(this.float, 4) : type };
  }

  /** @returns {[string, object[]]} */
  slotTimeline() {
    const type = this.oneOf(['attachment', 'color', 'twoColor']);
    if (type === 'attachment') return [type, this.keys(() => ({ name: this.text() ?? null }))];
    if (type === 'color') return [type, this.curvedKeys(() => ({ color: this.color() }))];
    return [type, this.curvedKeys(() => ({ light: this.color(), dark: this.color().slice(2) }))];
  }

  /** @returns {[string, object[]]} */
  boneTimeline() {
    const type = this.oneOf(['rotate', 'translate', 'scale', 'shear']);
    const fields = type === 'rotate' ? ['angle'] : ['x', 'y'];
    return [type, this.curvedKeys(() => this.floats(...fields))];
  }

  /** @returns {[string, object[]]} */
  pathTimeline() {
    const type = this.oneOf(['position', 'spacing', 'mix']);
    const fields = type === 'mix' ? PATH_MIXES : [type];
    return [type, this.curvedKeys(() => this.floats(...fields))];
  }

  deform() {
    const count = this.varint();
    return count === 0 ? {} : { offset: this.varint(), vertices: this.list(this.float, count) };
  }

  eventKey() {
    const event = this.oneOf(this.events);
    return {
      name: event.name,
      int: this.zigzag(),
      float: this.float(),
      string: this.flag() ? this.text() : event.string,
      ...this.sound(event),
    };
  }
}

/**
 * Throws unless the whole file has the layout of that release.
 * @param {Buffer} bytes
 * @param {string} release "3.6" or "3.7"
 * @returns {Spine} JSON
 */
export function readOldBinary(bytes, release) {
  const json = new SkeletonReader(bytes, release).skeleton();
  if (json.bones.length === 0) throw new Error('it has no bones');
  return json;
}
