// Writes one skeleton as Spine 3.6 or 3.7 exports it, in binary and in JSON.
import fs from 'node:fs';
import { square, writeExport } from './exports.mjs';

const floats = (...values) =>
  values.flatMap((v) => [...Buffer.from(Float32Array.of(v).buffer).reverse()]);
const text = (value) => [Buffer.byteLength(value) + 1, ...Buffer.from(value)];
const color = (hex) => [...Buffer.from(hex, 'hex')];
const WHITE = color('ffffffff');
const MINUS_ONE = [0xff, 0xff, 0xff, 0xff, 0x0f];

const UVS = [0, 1, 1, 1, 0, 0];
const WEIGHTS = [
  [0, 0, 0, 1],
  [1, 16, 0, 1],
  [1, 0, 16, 1],
];
const EASE = [0.25, 0, 0.75, 1];

function describe(version) {
  const since37 = version === '3.7';
  const vertices = WEIGHTS.flatMap((weight) => [1, ...weight]);
  const fin = { type: 'mesh', path: 'blue', uvs: UVS, triangles: [0, 1, 2], vertices };
  return {
    version,
    bones: [
      { name: '腕', x: 4, length: 8 },
      { name: 'goal', x: 4, y: 16 },
    ],
    slots: [
      { name: 'body', dark: '102030', holds: { red: square('red', 16, { x: 2 }) } },
      { name: 'fin', blend: 'additive', holds: { fin } },
    ],
    ik: [{ name: 'aim', order: 0, bones: ['腕'], target: 'goal', mix: 0.5 }],
    events: { step: { int: -2, string: 'left', ...(since37 && { audio: 'a.ogg', volume: 0.5 }) } },
    animations: {
      wave: {
        slots: { fin: { color: [{ time: 0.5, color: 'ff800080' }] } },
        bones: {
          root: {
            rotate: [
              { time: 0, angle: 0, curve: EASE },
              { time: 1, angle: 45 },
            ],
          },
        },
        ik: { aim: [{ time: 0.5, mix: 1, ...(since37 && { stretch: true }) }] },
        deform: { default: { fin: { fin: [{ time: 0.25, offset: 2, vertices: [3] }] } } },
        drawOrder: [{ time: 0.5, offsets: [{ slot: 'fin', offset: -1 }] }],
        events: [{ time: 0.5, name: 'step', int: 3, ...(since37 && { volume: 0.25 }) }],
      },
    },
  };
}

function encode(version, label, editorData) {
  const since37 = (...bytes) => (version === '3.7' ? bytes : []);
  const editor = (...bytes) => (editorData ? bytes : []);
  const bone = (x, y, length) => [floats(0, x, y, 1, 1, 0, 0, length), 0, editor(WHITE)];
  const sections = {
    header: [text('hash'), text(label), floats(0, 0), Number(editorData)],
    folders: editor(floats(30), text('images'), since37(text('audio'))),
    bones: [3, text('root'), bone(0, 0, 0), text('腕'), 0, bone(4, 0, 8)],
    goal: [text('goal'), 0, bone(4, 16, 0)],
    slots: [2, text('body'), 0, WHITE, color('00102030'), text('red'), 0],
    finSlot: [text('fin'), 0, WHITE, WHITE, text('fin'), 1],
    ik: [1, text('aim'), 0, 1, 1, 2, floats(0.5), 1, since37(0, 0, 0)],
    otherConstraints: [0, 0],
    skin: [2, 0, 1, text('red'), 0, 0, 0, floats(0, 2, 0, 1, 1, 16, 16), WHITE],
    mesh: [1, 1, text('fin'), 0, 2, text('blue'), WHITE, 3, floats(...UVS), 3, 0, 0, 0, 1, 0, 2],
    weights: [1, WEIGHTS.map(([index, ...rest]) => [1, index, floats(...rest)])],
    outline: [3, editor(0, floats(8, 8))],
    otherSkins: [0],
    events: [1, text('step'), 3, floats(0), text('left'), since37(text('a.ogg'), floats(0.5, 0))],
    animations: [1, text('wave')],
    colorKeys: [1, 1, 1, 1, 1, floats(0.5), color('ff800080')],
    boneKeys: [1, 0, 1, 0, 2, floats(0, 0), 2, floats(...EASE, 1, 45)],
    constraintKeys: [1, 0, 1, floats(0.5, 1), 1, since37(0, 1), 0, 0],
    deformKeys: [1, 0, 1, 1, 1, text('fin'), 1, floats(0.25), 1, 2, floats(3)],
    drawOrderKeys: [1, floats(0.5), 1, 1, MINUS_ONE],
    eventKeys: [1, floats(0.5), 0, 6, floats(0), 0, since37(floats(0.25, 0))],
  };
  return Buffer.from(Object.values(sections).flat(Infinity));
}

/** Returns the paths of the two files. */
export function writeOldExports(version, { label = `${version}.10`, editorData = false } = {}) {
  const json = writeExport(describe(version));
  const binary = json.replace(/json$/, 'skel');
  fs.writeFileSync(binary, encode(version, label, editorData));
  return { json, binary };
}
