// The sampler's end of its link to `vat bake`. stream.h describes the layout.
import fs from 'node:fs';

export const STREAM_VERSION = 5;

export const Tag = {
  head: 1,
  page: 2,
  part: 3,
  mask: 4,
  socket: 5,
  ready: 6,
  clip: 7,
  frame: 8,
  warning: 9,
  failure: 10,
  input: 11,
};

const LINK = 3;
const FLUSH_BYTES = 1 << 16;

export class Writer {
  #bytes = Buffer.alloc(2 * FLUSH_BYTES);
  #view = new DataView(this.#bytes.buffer);
  #used = 0;
  #whole = 0; // where the last whole record ends

  /**
   * Starts a record, in place of any that an exception left unfinished.
   * @param {number} tag
   */
  begin(tag) {
    this.#used = this.#whole;
    return this.word(tag).word(0);
  }

  end() {
    this.#view.setUint32(this.#whole + 4, this.#used - this.#whole - 8, true);
    this.#whole = this.#used;
    if (this.#whole >= FLUSH_BYTES) this.flush();
  }

  flush() {
    for (let at = 0; at < this.#whole;) at += fs.writeSync(LINK, this.#bytes, at, this.#whole - at);
    this.#used = this.#whole = 0;
  }

  /** @param {number | boolean} value */
  word(value) {
    const at = this.#claim(4);
    this.#view.setUint32(at, Number(value), true);
    return this;
  }

  /** @param {number} value */
  double(value) {
    const at = this.#claim(8);
    this.#view.setFloat64(at, value, true);
    return this;
  }

  /** @param {ArrayLike<number>} values */
  floats(values) {
    const at = this.#claim(4 * values.length);
    for (let i = 0; i < values.length; i++) this.#view.setFloat32(at + 4 * i, values[i], true);
    return this;
  }

  /** @param {Uint8Array} data */
  blob(data) {
    this.word(data.length);
    const at = this.#claim(Math.ceil(data.length / 4) * 4);
    this.#bytes.fill(0, at + data.length, this.#used).set(data, at);
    return this;
  }

  /** @param {string} value */
  text(value) {
    return this.blob(Buffer.from(`${value}\0`));
  }

  /** @param {number} size */
  #claim(size) {
    const at = this.#used;
    this.#used += size;
    if (this.#used > this.#bytes.length) {
      const larger = Buffer.alloc(2 * this.#used);
      larger.set(this.#bytes);
      this.#bytes = larger;
      this.#view = new DataView(larger.buffer);
    }
    return at;
  }
}

/**
 * @param {number} size
 * @returns {Buffer | null} null once `vat` has hung up
 */
function receive(size) {
  const bytes = Buffer.alloc(size);
  for (let at = 0; at < size;) {
    const count = fs.readSync(LINK, bytes, at, size - at, null);
    if (count === 0) return null;
    at += count;
  }
  return bytes;
}

/** @returns {{clip: number, skin: number, times: number[]} | null} */
export function readRequest() {
  const head = receive(12);
  const body = head && receive(8 * head.readUInt32LE(8));
  if (!head || !body) return null;
  const times = Array.from({ length: body.length / 8 }, (_, i) => body.readDoubleLE(8 * i));
  return { clip: head.readUInt32LE(0), skin: head.readUInt32LE(4), times };
}
