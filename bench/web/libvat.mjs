// Wraps the functions that web.c exports in an object.
import { notLoaded } from './files.mjs';

/**
 * @typedef {object} Module what Emscripten builds
 * @property {(name: string, result: string | null, types: string[], values: unknown[]) => any} ccall
 * @property {Uint8Array} HEAPU8
 * @property {Float32Array} HEAPF32
 */

/**
 * @typedef {object} Renderer
 * @property {HTMLCanvasElement} canvas
 * @property {WebGL2RenderingContext} gl
 * @property {(time: number) => number} draw returns the number of draw calls
 */

/** In the order of scene_kind in web.c. */
export const SCENES = ['crowd', 'battle', 'army'];

/** @returns {Promise<Module>} */
async function loadModule() {
  if (!globalThis.WebAssembly) throw new Error('This page needs WebAssembly, which this browser lacks or has turned off.');
  const { default: createModule } = await import(new URL('vat.js', import.meta.url).href).catch(() => {
    throw notLoaded('vat.js');
  });
  return createModule().catch(() => {
    throw notLoaded('vat.wasm');
  });
}

/** @implements {Renderer} */
export class Libvat {
  /** @param {HTMLCanvasElement} canvas */
  static async start(canvas) {
    return new Libvat(await loadModule(), canvas);
  }

  /**
   * @param {Module} module
   * @param {HTMLCanvasElement} canvas
   */
  constructor(module, canvas) {
    this.module = module;
    this.canvas = canvas;
    if (!this.call('web_start', `#${canvas.id}`))
      throw new Error('This page needs WebGL2, which this browser lacks or has turned off.');
    this.gl = /** @type {WebGL2RenderingContext} */ (canvas.getContext('webgl2'));
    this.mustRestore = false;
    canvas.addEventListener('webglcontextlost', () => {
      this.mustRestore = true;
      this.call('web_lose');
    });
  }

  /**
   * @param {string} name
   * @param {(string | number | boolean)[]} values
   * @returns {number}
   */
  call(name, ...values) {
    return this.module.ccall(name, 'number', values.map((value) => typeof value), values);
  }

  /**
   * @param {string} name
   * @param {number[]} values
   * @returns {string}
   */
  text(name, ...values) {
    return this.module.ccall(name, 'string', values.map(() => 'number'), values);
  }

  /**
   * @param {number} address
   * @param {number} count
   */
  floats(address, count) {
    return this.module.HEAPF32.slice(address / 4, address / 4 + count);
  }

  error() {
    return new Error(this.text('web_error'));
  }

  version() {
    const number = this.call('web_version');
    return [number / 10000, (number / 100) % 100, number % 100].map(Math.floor).join('.');
  }

  /**
   * @param {Map<string, ArrayBuffer>} files a baked asset's, by name
   * @returns {number} the model
   */
  load(files) {
    for (const [name, bytes] of files) {
      const address = this.call('malloc', bytes.byteLength + 1);
      if (address) this.module.HEAPU8.set(new Uint8Array(bytes), address);
      this.call('web_add_file', name, address, bytes.byteLength);
    }
    const model = this.call('web_load');
    if (!model) throw this.error();
    return model;
  }

  /** @param {number} model */
  release(model) {
    this.call('web_release', model);
  }

  /** @param {number} model */
  is3d(model) {
    return Boolean(this.call('web_is_3d', model));
  }

  /**
   * @param {string} scene one of SCENES
   * @param {number[]} models one or two
   */
  setScene(scene, [first, second = 0]) {
    this.call('web_set_scene', SCENES.indexOf(scene), first, second);
  }

  /**
   * @param {number} count
   * @param {number} aspect
   * @param {boolean} lod
   */
  populate(count, aspect, lod) {
    if (this.mustRestore && !this.call('web_restore')) throw this.error();
    this.mustRestore = false;
    if (!this.call('web_populate', count, aspect, lod)) throw this.error();
  }

  /** @param {boolean} on */
  colorLevels(on) {
    this.call('web_color_levels', on);
  }

  /** @param {number} time */
  draw(time) {
    const calls = this.call('web_draw', time, this.canvas.width, this.canvas.height);
    if (calls < 0) throw this.error();
    return calls;
  }

  /** The instances in the latest draw, and how many of them were flipbooks. */
  counts() {
    return { drawn: this.call('web_count_drawn'), flipbooks: this.call('web_count_flipbooks') };
  }

  resetView() {
    this.call('web_reset_view');
  }

  /** @param {boolean} ignore whether to draw from the scene's own view for now */
  ignoreSteering(ignore) {
    this.call('web_ignore_steering', ignore);
  }

  /** @param {import('./steering.mjs').Move} move */
  steer({ right = 0, down = 0, notches = 0, x = 0, y = 0 }) {
    this.call('web_steer', right, down, notches, x, y);
  }

  view() {
    const [x, y, height] = this.floats(this.call('web_view'), 3);
    return { x, y, height };
  }

  /** @param {number} index */
  character(index) {
    const [x, y, scale, phase, speed, ...tint] = this.floats(this.call('web_character', index), 8);
    const [clip, skin] = [this.text('web_clip_of', index), this.text('web_skin_of', index)];
    return { x, y, scale, phase, speed, tint, clip, skin };
  }
}
