// Makes small glTF files for the tests.

const WIDTHS = { SCALAR: 1, VEC2: 2, VEC3: 3, VEC4: 4, MAT4: 16 };
const COMPONENT_TYPES = new Map([
  [Int8Array, 5120],
  [Uint8Array, 5121],
  [Int16Array, 5122],
  [Uint16Array, 5123],
  [Uint32Array, 5125],
  [Float32Array, 5126],
]);

const padded = (bytes, fill = 0) => Buffer.concat([bytes, Buffer.alloc(-bytes.length & 3, fill)]);
const words = (...values) => Buffer.from(Uint32Array.from(values).buffer);

export class Model {
  json = { asset: { version: '2.0' }, scene: 0, scenes: [{ nodes: [] }] };
  binary = Buffer.alloc(0);

  /** Appends to one of the file's lists, and returns the new index. */
  add(list, item) {
    return (this.json[list] ??= []).push(item) - 1;
  }

  view(data, more) {
    const bytes = Buffer.from(data.buffer, data.byteOffset, data.byteLength);
    const view = { buffer: 0, byteOffset: this.binary.length, byteLength: bytes.length, ...more };
    this.binary = padded(Buffer.concat([this.binary, bytes]));
    return this.add('bufferViews', view);
  }

  /** `values` is a typed array, or numbers (nested or not) to store as floats. */
  accessor(type, values, more) {
    const data = Array.isArray(values) ? Float32Array.from(values.flat()) : values;
    const bound = (pick) =>
      Array.from({ length: WIDTHS[type] }, (_, axis) =>
        pick(...data.filter((__, i) => i % WIDTHS[type] === axis)),
      );
    return this.add('accessors', {
      bufferView: this.view(data),
      componentType: COMPONENT_TYPES.get(data.constructor),
      count: data.length / WIDTHS[type],
      type,
      min: bound(Math.min),
      max: bound(Math.max),
      ...more,
    });
  }

  /** A 2 by 2 square around the origin that faces +Z. An attribute given as undefined is left out. */
  square({ attributes, ...more } = {}) {
    return {
      attributes: {
        POSITION: this.accessor('VEC3', SQUARE),
        NORMAL: this.accessor('VEC3', Array(4).fill([0, 0, 1])),
        TEXCOORD_0: this.accessor('VEC2', [0, 1, 1, 1, 1, 0, 0, 0]),
        ...attributes,
      },
      indices: this.accessor('SCALAR', Uint8Array.of(0, 1, 2, 0, 2, 3)),
      ...more,
    };
  }

  /** A square whose corners follow these joints, by these weights; both have 4 or 8 to a corner. */
  skinnedSquare(joints, weights) {
    const attributes = {};
    for (let set = 0; 4 * set < joints[0].length; set++) {
      const four = (corner) => corner.slice(4 * set, 4 * set + 4);
      attributes[`JOINTS_${set}`] = this.accessor('VEC4', Uint8Array.from(joints.flatMap(four)));
      attributes[`WEIGHTS_${set}`] = this.accessor('VEC4', weights.map(four));
    }
    return this.square({ attributes });
  }

  mesh(...primitives) {
    return this.add('meshes', { primitives });
  }

  /** Adds a node to `parent`, or to the scene. */
  node({ parent, ...node }) {
    const index = this.add('nodes', node);
    if (parent === undefined) this.json.scenes[0].nodes.push(index);
    else (this.json.nodes[parent].children ??= []).push(index);
    return index;
  }

  /** Each track has node, path, times, values (or an `output` accessor) and interpolation. */
  clip(name, ...tracks) {
    const types = { translation: 'VEC3', rotation: 'VEC4', scale: 'VEC3', weights: 'SCALAR' };
    return this.add('animations', {
      name,
      channels: tracks.map(({ node, path }, sampler) => ({ sampler, target: { node, path } })),
      samplers: tracks.map(({ path, times = [0, 1], values, output, interpolation }) => ({
        input: this.accessor('SCALAR', times),
        output: output ?? this.accessor(types[path], values),
        interpolation,
      })),
    });
  }

  texture(png, sampler) {
    return this.add('textures', {
      source: this.add('images', { bufferView: this.view(png), mimeType: 'image/png' }),
      sampler: sampler && this.add('samplers', sampler),
    });
  }

  /** The text of a .gltf file; its buffer is embedded unless `uri` names one. */
  gltf(uri = `data:application/octet-stream;base64,${this.binary.toString('base64')}`) {
    return JSON.stringify({ buffers: [{ uri, byteLength: this.binary.length }], ...this.json });
  }

  glb() {
    const text = JSON.stringify({ buffers: [{ byteLength: this.binary.length }], ...this.json });
    const json = padded(Buffer.from(text), ' ');
    return Buffer.concat([
      Buffer.from('glTF'),
      words(2, 28 + json.length + this.binary.length, json.length),
      Buffer.from('JSON'),
      json,
      words(this.binary.length),
      Buffer.from('BIN\0'),
      this.binary,
    ]);
  }
}

export const SQUARE = [
  [-1, -1, 0],
  [1, -1, 0],
  [1, 1, 0],
  [-1, 1, 0],
];

/** A quaternion: `degrees` about `axis`. */
export function turn(degrees, axis = [0, 0, 1]) {
  const half = (degrees * Math.PI) / 360;
  return [...axis.map((part) => (part * Math.sin(half)) / Math.hypot(...axis)), Math.cos(half)];
}

export const shift = (x, y, z) => [1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, x, y, z, 1];

/** A model that `build` fills in. */
export function make(build) {
  const model = new Model();
  build(model);
  return model;
}

/** A skinned, textured, morphed and animated model, for tests that spoil one thing about it. */
export function everything(png) {
  return make((m) => {
    const hip = m.node({ name: 'hip' });
    const knee = m.node({ name: 'knee', parent: hip, translation: [0, 1, 0] });
    const primitive = m.skinnedSquare(Array(4).fill([0, 1, 0, 0]), Array(4).fill([0.5, 0.5, 0, 0]));
    const baseColorTexture = { index: m.texture(png, { wrapS: 33071 }) };
    primitive.material = m.add('materials', { pbrMetallicRoughness: { baseColorTexture } });
    primitive.targets = [{ POSITION: m.accessor('VEC3', SQUARE) }];
    const inverseBindMatrices = m.accessor('MAT4', [shift(0, 0, 0), shift(0, -1, 0)]);
    const skin = m.add('skins', { joints: [hip, knee], inverseBindMatrices });
    m.node({ name: 'body', mesh: m.mesh(primitive), skin });
    m.clip('kick', { node: knee, path: 'rotation', values: [turn(0), turn(60)] });
  });
}
