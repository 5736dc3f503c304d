// node bench/bake.mjs VAT: the CPU time and peak memory of `vat bake`, on models that it makes.
// It needs GNU time.
import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';

/** @typedef {Float32Array | Uint16Array | Uint32Array} Values */

/** The accessors of a glTF model, and the one buffer behind them. */
class Accessors {
  /** @type {object[]} */ accessors = [];
  /** @type {object[]} */ bufferViews = [];
  bytes = Buffer.alloc(0);

  /** @param {string} type @param {number} size of one item @param {Values} values */
  add(type, size, values) {
    const componentType = values instanceof Float32Array ? 5126 : values instanceof Uint16Array ? 5123 : 5125;
    this.bufferViews.push({ buffer: 0, byteOffset: this.bytes.length, byteLength: values.byteLength });
    this.bytes = Buffer.concat([this.bytes, new Uint8Array(values.buffer)]);
    const bufferView = this.bufferViews.length - 1;
    return this.accessors.push({ bufferView, componentType, type, count: values.length / size }) - 1;
  }

  /** @param {string} file @param {object} rest the model's other keys */
  write(file, rest) {
    const { accessors, bufferViews, bytes } = this;
    const buffers = [{ uri: `${path.basename(file)}.bin`, byteLength: bytes.length }];
    fs.writeFileSync(`${file}.bin`, bytes);
    fs.writeFileSync(file, JSON.stringify({ asset: { version: '2.0' }, accessors, bufferViews, buffers, ...rest }));
  }
}

/** @param {number} count */
const range = (count) => [...Array(count).keys()];

/** @param {number} count @param {(index: number) => number[]} item */
const floats = (count, item) => new Float32Array(range(count).flatMap(item));

/** A grid of vertices, one unit high. @param {Accessors} data @param {number} columns @param {number} rows */
function addGrid(data, columns, rows) {
  const count = columns * rows;
  const corners = range(count - columns).filter((i) => (i + 1) % columns > 0);
  const indices = corners.flatMap((i) => [i, i + 1, i + columns, i + columns, i + 1, i + columns + 1]);
  return {
    attributes: {
      POSITION: data.add('VEC3', 3, floats(count, (i) => [(i % columns) / rows, Math.floor(i / columns) / rows, 0])),
      NORMAL: data.add('VEC3', 3, floats(count, () => [0, 0, 1])),
    },
    indices: data.add('SCALAR', 1, new Uint32Array(indices)),
  };
}

/** 100,000 vertices on 300 bones, which all sway for 4 s. @param {string} file */
function writeSkinnedModel(file) {
  const [data, bones, vertices, keys] = [new Accessors(), 300, 100000, 121];
  const grid = addGrid(data, 250, vertices / 250);
  const joints = range(vertices).flatMap((i) => range(4).map((k) => k + Math.floor((i * (bones - 3)) / vertices)));
  const JOINTS_0 = data.add('VEC4', 4, new Uint16Array(joints));
  const WEIGHTS_0 = data.add('VEC4', 4, floats(vertices, () => [0.4, 0.3, 0.2, 0.1]));
  const input = data.add('SCALAR', 1, floats(keys, (key) => [key / 30]));
  const samplers = range(bones).map((bone) => {
    const angles = range(keys).map((key) => 0.2 * Math.sin(key / 5 + bone / 20));
    return { input, output: data.add('VEC4', 4, floats(keys, (key) => [Math.sin(angles[key]), 0, 0, Math.cos(angles[key])])) };
  });
  data.write(file, {
    meshes: [{ primitives: [{ ...grid, attributes: { ...grid.attributes, JOINTS_0, WEIGHTS_0 } }] }],
    nodes: [...range(bones).map(() => ({})), { mesh: 0, skin: 0 }],
    skins: [{ joints: range(bones) }],
    scenes: [{ nodes: range(bones + 1) }],
    animations: [{ samplers, channels: range(bones).map((node) => ({ sampler: node, target: { node, path: 'rotation' } })) }],
  });
}

/** 171 pieces of 80 vertices, each with a clip of 10 s that moves it alone. @param {string} file */
function writePieces(file) {
  const [data, pieces] = [new Accessors(), range(171)];
  const input = data.add('SCALAR', 1, new Float32Array([0, 10]));
  data.write(file, {
    meshes: [{ primitives: [addGrid(data, 8, 10)] }],
    nodes: pieces.map((x) => ({ mesh: 0, translation: [x, 0, 0] })),
    scenes: [{ nodes: pieces }],
    animations: pieces.map((node) => ({
      samplers: [{ input, output: data.add('VEC3', 3, new Float32Array([node, 0, 0, node, 5, 0])) }],
      channels: [{ sampler: 0, target: { node, path: 'translation' } }],
    })),
  });
}

if (process.argv.length !== 3) {
  console.error('Usage: node bench/bake.mjs VAT');
  process.exit(2);
}
const folder = fs.mkdtempSync(path.join(os.tmpdir(), 'vat-bench-'));
process.on('exit', () => fs.rmSync(folder, { recursive: true }));
console.log(os.cpus()[0]?.model);
for (const [name, write] of Object.entries({ skinned: writeSkinnedModel, pieces: writePieces })) {
  const [source, figures] = [`${name}.gltf`, 'figures'].map((file) => path.join(folder, file));
  write(source);
  for (const mode of ['bone', 'auto']) {
    const bake = [process.argv[2], 'bake', source, '-o', path.join(folder, name), '--mode', mode, '--json'];
    const result = spawnSync('time', ['-f', '%U %S %M', '-o', figures, ...bake], { encoding: 'utf8' });
    if (result.status !== 0) throw result.error ?? new Error(result.stderr);
    const [user, system, kibibytes] = fs.readFileSync(figures, 'utf8').split(' ').map(Number);
    const cost = `${(user + system).toFixed(2)} s, ${Math.round((kibibytes * 1024) / 1e6)} MB`;
    console.log(`${name}, --mode ${mode}: ${cost}, in ${JSON.parse(result.stdout).mode} mode`);
  }
}
