// Wraps the functions that web.c exports in an object.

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

/** @implements {Renderer} */
export class Libvat {
  /**
   * @param {HTMLCanvasElement} canvas
   * @param {(error: unknown) => void} complain
   */
  static async start(canvas, complain) {
    const { default: createModule } = await import(new URL('vat.js', import.meta.url).href);
    return new Libvat(await createModule(), canvas, complain);
  }

  /**
   * @param {Module} module
   * @param {HTMLCanvasElement} canvas
   * @param {(error: unknown) => void} complain
   */
  constructor(module, canvas, complain) {
    this.module = module;
    this.canvas = canvas;
    if (!this.call('web_start', `#${canvas.id}`)) throw new Error('This browser has no WebGL2.');
    this.gl = /** @type {WebGL2RenderingContext} */ (canvas.getContext('webgl2'));
    this.lost = false;
    canvas.addEventListener('webglcontextlost', (event) => {
      event.preventDefault(); // or it is never restored
      this.lost = true;
      this.call('web_lose');
    });
    canvas.addEventListener('webglcontextrestored', () => {
      this.lost = !this.call('web_restore');
      if (this.lost) complain(this.error());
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

  /** @param {import('./files.mjs').Files} files */
  async load(files) {
    const wanted = [...files].filter(([name]) => name.startsWith('vat'));
    const contents = await Promise.all(wanted.map(([, blob]) => blob.arrayBuffer()));
    contents.forEach((bytes, i) => {
      const address = this.call('malloc', bytes.byteLength + 1);
      if (address) this.module.HEAPU8.set(new Uint8Array(bytes), address);
      this.call('web_add_file', wanted[i][0], address, bytes.byteLength);
    });
    if (!this.call('web_load')) throw this.error();
  }

  /**
   * @param {number} count
   * @param {boolean} lod
   */
  populate(count, lod) {
    if (!this.call('web_populate', count, innerWidth / innerHeight, lod)) throw this.error();
  }

  /**
   * Needs a 3D model.
   * @param {number} count
   * @param {boolean} lod
   */
  musterArmy(count, lod) {
    if (!this.call('web_muster_army', count, lod)) throw this.error();
  }

  /** @param {boolean} on */
  colorLevels(on) {
    this.call('web_color_levels', on);
  }

  is3d() {
    return Boolean(this.call('web_is_3d'));
  }

  /** @param {number} time */
  draw(time) {
    const calls = this.lost ? 0 : this.call('web_draw', time, this.canvas.width, this.canvas.height);
    if (calls < 0 && !this.gl.isContextLost()) throw this.error();
    return calls;
  }

  /**
   * Lengths are shares of the view's height; x and y count from its middle.
   * @param {{right?: number, down?: number, notches?: number, x?: number, y?: number}} move
   */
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
