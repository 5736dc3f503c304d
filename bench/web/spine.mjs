// The same crowd through the official spine-webgl, as a game would draw it: each skeleton posed
// every frame, and all of them batched.

/**
 * @typedef {typeof import('@esotericsoftware/spine-webgl')} Spine
 * @typedef {import('./files.mjs').Files} Files
 * @typedef {import('./libvat.mjs').Renderer} Renderer
 */

const BACKGROUND = /** @type {const} */ ([0.12, 0.14, 0.19, 1]);

/**
 * @param {Files} files
 * @param {RegExp} pattern
 */
function find(files, pattern) {
  const found = [...files].find(([name]) => pattern.test(name) && !name.startsWith('vat.'));
  if (!found) throw new Error('spine-webgl needs the Spine 4.2 export among the files: its skeleton, atlas and pages.');
  return { name: found[0], blob: found[1] };
}

/** @implements {Renderer} */
export class SpineCrowd {
  /**
   * @param {HTMLCanvasElement} canvas
   * @param {import('./libvat.mjs').Libvat} libvat
   */
  static async start(canvas, libvat) {
    const spine = await import(new URL('spine-webgl.mjs', import.meta.url).href).catch(() => {
      throw new Error('This site was built without spine-webgl; see scripts/web --spine.');
    });
    return new SpineCrowd(spine, canvas, libvat);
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
    this.gl = /** @type {WebGL2RenderingContext} */ (canvas.getContext('webgl2', { alpha: false, antialias: false }));
    this.scene = new spine.SceneRenderer(canvas, this.gl);
    /** @type {{files: Files, atlas: InstanceType<Spine['TextureAtlas']>, data: InstanceType<Spine['SkeletonData']>} | undefined} */
    this.loaded = undefined;
    /** @type {ReturnType<SpineCrowd['createCharacter']>[]} */
    this.characters = [];
    this.scale = 1; // goes to the camera, since Spine's IK fails on a skeleton scaled so small
  }

  /** @param {Files} files */
  async load(files) {
    const { spine } = this;
    const atlas = new spine.TextureAtlas(await find(files, /\.atlas(\.txt)?$/i).blob.text());
    for (const page of atlas.pages) {
      const blob = files.get(page.name);
      if (!blob) throw new Error(`The atlas page ${page.name} is not among the files.`);
      page.minFilter = spine.TextureFilter.MipMapLinearLinear; // as libvat has it here
      page.setTexture(new spine.GLTexture(this.gl, await createImageBitmap(blob, { premultiplyAlpha: page.pma ? 'none' : 'premultiply' })));
    }
    const { name, blob } = find(files, /\.(json|skel(\.bytes)?)$/i);
    const loader = new spine.AtlasAttachmentLoader(atlas);
    const data = /\.json$/i.test(name)
      ? new spine.SkeletonJson(loader).readSkeletonData(await blob.text())
      : new spine.SkeletonBinary(loader).readSkeletonData(await blob.arrayBuffer());
    this.loaded?.atlas.dispose();
    return (this.loaded = { files, atlas, data });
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
    if (mixes.skeletonData.findSkin(skin)) skeleton.setSkinByName(skin);
    const state = new this.spine.AnimationState(mixes);
    return { skeleton, state, track: state.setAnimation(0, clip, true), phase, speed };
  }

  /**
   * @param {Files} files
   * @param {number} count
   */
  async populate(files, count) {
    const { data } = this.loaded?.files === files ? this.loaded : await this.load(files);
    const mixes = new this.spine.AnimationStateData(data);
    this.characters = Array.from({ length: count }, (_, i) => this.createCharacter(mixes, i));
  }

  /** @param {number} time */
  draw(time) {
    const { gl, scene, canvas } = this;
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
