// The same crowd through the official spine-webgl, as a game would draw it: each skeleton posed
// every frame, and all of them batched.
import { loadSpine } from './spine-export.mjs';

/**
 * @typedef {import('./spine-export.mjs').Spine} Spine
 * @typedef {import('./spine-export.mjs').Rig} Rig
 * @typedef {import('./libvat.mjs').Renderer} Renderer
 */

const BACKGROUND = /** @type {const} */ ([0.12, 0.14, 0.19, 1]);

/** @implements {Renderer} */
export class SpineCrowd {
  /**
   * @param {HTMLCanvasElement} canvas
   * @param {import('./libvat.mjs').Libvat} libvat
   */
  static async start(canvas, libvat) {
    return new SpineCrowd(await loadSpine(), canvas, libvat);
  }

  /**
   * @param {Spine} spine
   * @param {HTMLCanvasElement} canvas
   * @param {import('./libvat.mjs').Libvat} libvat
   */
  constructor(spine, canvas, libvat) {
    this.spine = spine;
    this.canvas = canvas;
    this.libvat = libvat;
    const gl = canvas.getContext('webgl2', { alpha: false, antialias: false });
    if (!gl) throw new Error('The browser gave spine-webgl no WebGL2 context.');
    this.gl = gl;
    /** @type {InstanceType<Spine['SceneRenderer']> | undefined} */
    this.scene = undefined;
    /** @type {Rig | undefined} the one whose pages are on the GPU */
    this.uploaded = undefined;
    /** @type {ReturnType<SpineCrowd['createCharacter']>[]} */
    this.characters = [];
    this.scale = 1; // goes to the camera, since Spine's IK fails on a skeleton scaled so small
    canvas.addEventListener('webglcontextlost', () => (this.scene = this.uploaded = undefined));
  }

  /** @param {Rig} rig */
  upload(rig) {
    this.uploaded?.atlas.dispose();
    rig.atlas.pages.forEach((page, i) => {
      page.minFilter = this.spine.TextureFilter.MipMapLinearLinear; // as libvat has it here
      page.setTexture(new this.spine.GLTexture(this.gl, rig.images[i]));
    });
    this.uploaded = rig;
  }

  /**
   * @param {Rig['data']} data
   * @param {string} name a baked skin's, which may join several of Spine's, as in "body+hat"
   */
  skinOf(data, name) {
    const known = data.findSkin(name);
    if (known) return known;
    const joined = new this.spine.Skin(name);
    for (const part of name.split('+').flatMap((part) => data.findSkin(part) ?? [])) joined.addSkin(part);
    data.skins.push(joined);
    return joined;
  }

  /**
   * @param {InstanceType<Spine['AnimationStateData']>} mixes
   * @param {number} index
   */
  createCharacter(mixes, index) {
    const { x, y, scale, phase, speed, tint, clip, skin } = this.libvat.character(index);
    const skeleton = new this.spine.Skeleton(mixes.skeletonData);
    this.scale = scale;
    Object.assign(skeleton, { x: x / scale, y: y / scale });
    skeleton.color.set(tint[0], tint[1], tint[2], 1);
    skeleton.setSkin(this.skinOf(mixes.skeletonData, skin));
    const state = new this.spine.AnimationState(mixes);
    return { skeleton, state, track: state.setAnimation(0, clip, true), phase, speed };
  }

  /**
   * Copies the crowd that libvat has laid out.
   * @param {Rig} rig
   * @param {number} count
   */
  populate(rig, count) {
    if (this.uploaded !== rig) this.upload(rig);
    const mixes = new this.spine.AnimationStateData(rig.data);
    this.characters = Array.from({ length: count }, (_, i) => this.createCharacter(mixes, i));
  }

  /** @param {number} time */
  draw(time) {
    const { gl, canvas } = this;
    const scene = (this.scene ??= new this.spine.SceneRenderer(canvas, gl));
    const { x, y, height } = this.libvat.view();
    gl.viewport(0, 0, canvas.width, canvas.height);
    gl.clearColor(...BACKGROUND);
    gl.clear(gl.COLOR_BUFFER_BIT);
    scene.camera.position.set(x / this.scale, y / this.scale, 0);
    scene.camera.zoom = 1 / this.scale;
    scene.camera.setViewport((height * canvas.width) / canvas.height, height);
    scene.camera.update();
    scene.begin();
    for (const { skeleton, state, track, phase, speed } of this.characters) {
      track.trackTime = phase + speed * time;
      state.apply(skeleton);
      skeleton.updateWorldTransform(this.spine.Physics.none);
      scene.drawSkeleton(skeleton, true);
    }
    scene.end();
    return scene.batcher.getDrawCalls();
  }
}
