// The two canvases, and what is set up to be drawn on them.
import { Characters, rigOf } from './characters.mjs';
import { element } from './dom.mjs';
import { Libvat } from './libvat.mjs';
import { SpineCrowd } from './spine.mjs';

/**
 * @typedef {object} Settings
 * @property {string} scene
 * @property {string} renderer a key of RENDERERS
 * @property {number} count
 * @property {number} width in the device's pixels
 * @property {number} height
 */

/** @typedef {import('./characters.mjs').Character} Character */

/** @type {Record<string, string>} */
export const RENDERERS = { vat: 'libvat', 'vat-lod': 'libvat with LOD', 'spine-webgl': 'spine-webgl' };

export class ContextLost extends Error {
  constructor() {
    super('The browser took its graphics context away. The page goes on when it gets it back.');
  }
}

export class Stage {
  /** @param {() => void} onRestored called when a lost context is back, and show() is due again */
  static async start(onRestored) {
    return new Stage(await Libvat.start(element('libvat', HTMLCanvasElement)), onRestored);
  }

  /**
   * @param {Libvat} libvat
   * @param {() => void} onRestored
   */
  constructor(libvat, onRestored) {
    this.libvat = libvat;
    this.characters = new Characters(libvat);
    this.spineCanvas = element('spine', HTMLCanvasElement);
    /** @type {SpineCrowd | undefined} */
    this.spine = undefined;
    /** @type {import('./libvat.mjs').Renderer} */
    this.renderer = libvat;
    this.scene = '';
    /** @type {Character[]} */
    this.cast = [];
    this.lostSinceShown = false;
    for (const canvas of [libvat.canvas, this.spineCanvas]) {
      canvas.addEventListener('webglcontextlost', (event) => {
        event.preventDefault(); // or it is never restored
        this.lostSinceShown ||= canvas === this.renderer.canvas;
      });
      canvas.addEventListener('webglcontextrestored', onRestored);
    }
  }

  /**
   * Whether spine-webgl could draw a scene, if it had the character's export.
   * @param {string} scene
   */
  suitsSpine(scene) {
    return scene === 'crowd' && !this.characters.picked?.is3d;
  }

  /**
   * @param {Settings} settings
   * @returns {Promise<boolean>} whether the scene or its characters are new, and so the view too
   */
  async show({ scene, renderer, count, width, height }) {
    const { libvat } = this;
    const cast = await this.characters.castOf(scene);
    const withSpine = renderer === 'spine-webgl';
    if (withSpine && !this.suitsSpine(scene)) throw new Error('spine-webgl draws only the crowd, and only in 2D.');
    const rig = withSpine ? await rigOf(cast[0]) : undefined;
    const spine = rig && (this.spine ??= await SpineCrowd.start(this.spineCanvas, libvat));
    if (libvat.gl.isContextLost() || spine?.gl.isContextLost()) throw new ContextLost();
    const isNew = scene !== this.scene || cast[0] !== this.cast[0];
    if (isNew) libvat.setScene(scene, cast.map(({ model }) => model));
    Object.assign(this, { scene, cast, renderer: spine ?? libvat, lostSinceShown: false });
    libvat.populate(count, width / height, renderer === 'vat-lod');
    if (rig) spine?.populate(rig, count);
    const { canvas } = this.renderer;
    for (const other of [libvat.canvas, this.spineCanvas]) other.hidden = other !== canvas;
    if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
    return isNew;
  }

  /** A context that was lost while it was shown counts as lost until the next show(). */
  checkContext() {
    if (this.lostSinceShown || this.renderer.gl.isContextLost()) throw new ContextLost();
  }

  /**
   * @param {number} time
   * @returns {number} the number of draw calls
   */
  draw(time) {
    this.checkContext();
    try {
      return this.renderer.draw(time);
    } catch (error) {
      this.checkContext();
      throw error;
    }
  }
}
