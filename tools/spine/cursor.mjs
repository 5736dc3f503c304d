// The values that Spine's binary exports are made of.

/** @typedef {import('./runtimes.mjs').Spine} Spine */

/** Big-endian values. Reading past the end throws a RangeError. */
export class Cursor {
  at = 0;

  /** @param {Buffer} bytes */
  constructor(bytes) {
    this.bytes = bytes;
  }

  /** @param {number} count */
  take(count) {
    if (count < 0 || count > this.bytes.length - this.at) throw new RangeError('it is cut short');
    return (this.at += count) - count;
  }

  byte = () => this.bytes.readInt8(this.take(1));
  flag = () => this.byte() !== 0;
  short = () => this.bytes.readUInt16BE(this.take(2));
  float = () => this.bytes.readFloatBE(this.take(4));
  color = () => this.bytes.toString('hex', this.take(4), this.at);

  /** Seven bits to a byte, lowest first. */
  varint() {
    let value = 0;
    for (let shift = 0, more = true; more && shift < 32; shift += 7) {
      const byte = this.byte();
      value |= (byte & 0x7f) << shift;
      more = byte < 0;
    }
    return value;
  }

  zigzag() {
    const value = this.varint();
    return (value >>> 1) ^ -(value & 1);
  }

  /** A text starts with its length plus one, and 0 stands for none. */
  text() {
    const length = this.varint() - 1;
    return length === -1 ? undefined : this.bytes.toString('utf8', this.take(length), this.at);
  }

  /** @param {string[]} names */
  floats(...names) {
    return Object.fromEntries(names.map((name) => [name, this.float()]));
  }

  /**
   * @template T
   * @param {(index: number, count: number) => T} read
   * @param {number} count default: the next number
   */
  list(read, count = this.varint()) {
    this.at = this.take(count); // no item is shorter than a byte
    return Array.from({ length: count }, (_, i) => read(i, count));
  }

  /** @param {() => [Spine, Spine]} read gives a name and its value */
  map(read) {
    return Object.fromEntries(this.list(read));
  }

  /**
   * @template T
   * @param {T[]} items
   */
  oneOf(items) {
    const item = items[this.varint()];
    if (item === undefined) throw new Error(`an index before byte ${this.at} is out of range`);
    return item;
  }

  /** @param {{name: string}[]} items */
  nameOf(items) {
    return this.oneOf(items).name;
  }
}
