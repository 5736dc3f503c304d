// One interface over the Spine runtimes. Each adapter says only how its version differs.
import fs from 'node:fs';
import { createRequire } from 'node:module';
import path from 'node:path';
import { pathToFileURL } from 'node:url';
import vm from 'node:vm';
import { PathFollower, aimAsIfInheriting, allowNegativeMixes } from './constraints.mjs';
import { findRuntimes } from './install.mjs';

/**
 * An object of the runtime that the file's version selects, which no one static type describes.
 * @typedef {any} Spine
 */

/**
 * @typedef {object} Image
 * @property {Spine} region
 * @property {ArrayLike<number>} uvs
 * @property {ArrayLike<number>} [corners] of a region attachment, in its bone's space
 */

/** Spine 4.1. */
export class Runtime {
  /** Whether an atlas says if it is premultiplied. */
  statesAlpha = true;
  /** Whether a slot that holds a clipping attachment can be the end slot of another. */
  masksEndMasks = false;

  /** @param {Spine} spine the runtime's module */
  constructor(spine) {
    this.spine = spine;
  }

  /**
   * @param {string} text
   * @returns {Spine}
   */
  parseAtlas(text) {
    return new this.spine.TextureAtlas(text);
  }

  /**
   * @param {Spine} json
   * @param {Spine} loader
   * @returns {Spine}
   */
  readJson(json, loader) {
    return new this.spine.SkeletonJson(loader).readSkeletonData(json);
  }

  /**
   * @param {Buffer} bytes
   * @param {Spine} loader
   * @returns {Spine}
   */
  readBinary(bytes, loader) {
    // The reader takes an array's whole buffer, which a Buffer may share with others.
    return new this.spine.SkeletonBinary(loader).readSkeletonData(new Uint8Array(bytes));
  }

  /**
   * @param {Spine} data
   * @returns {Spine}
   */
  createSkeleton(data) {
    return new this.spine.Skeleton(data);
  }

  /**
   * Each image that a region or mesh attachment can show: several, for a sequence.
   * @param {Spine} attachment
   * @returns {Image[]}
   */
  images(attachment) {
    return (attachment.sequence?.regions ?? [attachment.region]).map(
      (/** @type {Spine} */ region) => {
        attachment.region = region;
        attachment.updateRegion();
        return { region, uvs: [...attachment.uvs], corners: attachment.offset?.slice() };
      },
    );
  }

  /** @param {Spine} skeleton */
  setupPose(skeleton) {
    skeleton.setToSetupPose();
  }

  /**
   * Applies an animation over the pose so far.
   * @param {Spine} animation
   * @param {Spine} skeleton
   * @param {number} lastTime
   * @param {number} time
   */
  apply(animation, skeleton, lastTime, time) {
    const { MixBlend, MixDirection } = this.spine;
    animation.apply(skeleton, lastTime, time, false, null, 1, MixBlend.replace, MixDirection.mixIn);
  }

  /**
   * @param {Spine} skeleton
   * @param {'none' | 'update' | 'pose'} physics
   */
  update(skeleton, physics) {
    skeleton.updateWorldTransform(this.spine.Physics?.[physics]);
  }

  /**
   * @param {Spine} skeleton
   * @returns {Spine[]}
   */
  physics(skeleton) {
    return skeleton.physicsConstraints ?? [];
  }

  /**
   * @param {Spine} skeleton
   * @returns {Spine[]}
   */
  drawOrder(skeleton) {
    return skeleton.drawOrder;
  }

  /**
   * What holds a slot's attachment and colours, or a bone's world transform.
   * @param {Spine} object
   * @returns {Spine}
   */
  poseOf(object) {
    return object;
  }

  /**
   * @param {Spine} bone
   * @returns {number[]} the world's view of its x axis, y axis and origin
   */
  matrix(bone) {
    const { a, b, c, d, worldX, worldY } = this.poseOf(bone);
    return [a, c, b, d, worldX, worldY];
  }

  /**
   * Computes the world vertices of what a slot holds.
   * @param {Spine} slot
   * @param {Spine} attachment
   * @param {Float32Array} out
   * @returns {Spine} the atlas region that shows, if any
   */
  place(slot, attachment, out) {
    if (attachment instanceof this.spine.RegionAttachment) this.placeRegion(slot, attachment, out);
    else attachment.computeWorldVertices(slot, 0, out.length, out, 0, 2);
    return attachment.region;
  }

  /**
   * @param {Spine} slot
   * @param {Spine} attachment
   * @param {Float32Array} out
   */
  placeRegion(slot, attachment, out) {
    attachment.computeWorldVertices(slot, out, 0, 2);
  }
}

class Runtime40 extends Runtime {
  /** @type {Runtime['images']} */
  images(attachment) {
    return [{ region: attachment.region, uvs: attachment.uvs, corners: attachment.offset }];
  }

  /** @type {Runtime['placeRegion']} */
  placeRegion(slot, attachment, out) {
    attachment.computeWorldVertices(slot.bone, out, 0, 2);
  }
}

/**
 * Pixi's port of 3.8, which poses 3.6 and 3.7 as well. It leaves atlases to Pixi, so 4.0, which
 * reads the old syntax too, stands in.
 */
class Runtime38 extends Runtime40 {
  statesAlpha = false;

  /**
   * @param {Spine} spine
   * @param {Spine} spine40
   * @param {string} release
   */
  constructor(spine, spine40, release) {
    super(spine);
    this.spine40 = spine40;
    this.release = release;
  }

  /** @type {Runtime['readJson']} */
  readJson(json, loader) {
    // The port prints a complaint of 3.8.75 and of every label but 3.8's, and then reads on.
    return super.readJson({ ...json, skeleton: { spine: '3.8' } }, loader);
  }

  /** @type {Runtime['readBinary']} */
  readBinary(bytes, loader) {
    const relabelled = Buffer.from(bytes);
    const label = bytes.indexOf('\x073.8.75', bytes[0]);
    if (label === Math.max(bytes[0], 1)) relabelled.write('3.8.99', label + 1);
    return super.readBinary(relabelled, loader);
  }

  /** @type {Runtime['createSkeleton']} */
  createSkeleton(data) {
    const { spine, release } = this;
    const skeleton = super.createSkeleton(data);
    for (const constraint of skeleton.pathConstraints) {
      const follower = new PathFollower(spine, constraint, release < '3.7');
      constraint.update = () => follower.update();
    }
    if (release >= '3.7') skeleton.transformConstraints.forEach(allowNegativeMixes);
    if (release < '3.8') for (const ik of skeleton.ikConstraints) aimAsIfInheriting(spine, ik);
    return skeleton;
  }

  /** @type {Runtime['parseAtlas']} */
  parseAtlas(text) {
    const atlas = new this.spine40.TextureAtlas(text);
    for (const region of atlas.regions) region.rotate = region.degrees === 90;
    return atlas;
  }

  /** @type {Runtime['images']} */
  images(attachment) {
    if (attachment instanceof this.spine.RegionAttachment) {
      attachment.setRegion(attachment.region);
      attachment.updateOffset();
    } else {
      this.spine40.MeshAttachment.prototype.updateUVs.call(attachment);
    }
    return super.images(attachment);
  }

  /** @type {Runtime['matrix']} */
  matrix({ matrix: { a, b, c, d, tx, ty } }) {
    return [a, b, c, d, tx, ty];
  }
}

class Runtime43 extends Runtime {
  masksEndMasks = true;

  /** @type {Runtime['readJson']} */
  readJson(json, loader) {
    // 4.3.13 takes a volume that is left out for 0, and a key's missing balance for the volume.
    for (const event of Object.values(json.events ?? {})) event.volume ??= 1;
    for (const animation of Object.values(json.animations ?? {}))
      for (const key of animation.events ?? [])
        key.balance ??= json.events?.[key.name]?.balance ?? 0;
    return super.readJson(json, loader);
  }

  /** @type {Runtime['images']} */
  images({ sequence }) {
    return sequence.regions.map((/** @type {Spine} */ region, /** @type {number} */ i) => ({
      region,
      uvs: sequence.getUVs(i),
      corners: sequence.offsets?.[i],
    }));
  }

  /** @type {Runtime['setupPose']} */
  setupPose(skeleton) {
    skeleton.setupPose();
  }

  /** @type {Runtime['apply']} */
  apply(animation, skeleton, lastTime, time) {
    const from = this.spine.MixFrom.current;
    animation.apply(skeleton, lastTime, time, false, null, 1, from, false, false, false);
  }

  /** @type {Runtime['physics']} */
  physics(skeleton) {
    return skeleton.physics;
  }

  /** @type {Runtime['drawOrder']} */
  drawOrder(skeleton) {
    return skeleton.drawOrder.appliedPose;
  }

  /** @type {Runtime['poseOf']} */
  poseOf(object) {
    return object.appliedPose;
  }

  /** @type {Runtime['place']} */
  place(slot, attachment, out) {
    const pose = slot.appliedPose;
    if (attachment instanceof this.spine.RegionAttachment)
      attachment.computeWorldVertices(slot, attachment.getOffsets(pose), out, 0, 2);
    else attachment.computeWorldVertices(slot.skeleton, slot, 0, out.length, out, 0, 2);
    return attachment.sequence?.regions[attachment.sequence.resolveIndex(pose)];
  }
}

export const VERSIONS = ['3.6', '3.7', '3.8', '4.0', '4.1', '4.2', '4.3'];

/**
 * Node cannot import 4.0's modules, whose paths have no extensions, but it can run their bundle.
 * @param {string} modules
 */
function loadSpine40(modules) {
  const filename = path.join(modules, 'spine-4.0/dist/iife/spine-core.min.js');
  return vm.compileFunction(`${fs.readFileSync(filename, 'utf8')}\nreturn spine;`, [], {
    filename,
  })();
}

/**
 * @param {string} version one of VERSIONS
 * @returns {Promise<Runtime>}
 */
export async function loadRuntime(version) {
  const modules = findRuntimes();
  if (version === '4.0') return new Runtime40(loadSpine40(modules));
  if (version < '4.0') {
    const require = createRequire(modules);
    const base = require('@pixi-spine/base');
    Object.assign(base.settings, { yDown: false, FAIL_ON_NON_EXISTING_SKIN: true });
    const port = { ...base, ...require('@pixi-spine/runtime-3.8') };
    return new Runtime38(port, loadSpine40(modules), version);
  }
  const entry = path.join(modules, `spine-${version}/dist/index.js`);
  const spine = await import(pathToFileURL(entry).href);
  return version === '4.3' ? new Runtime43(spine) : new Runtime(spine);
}
