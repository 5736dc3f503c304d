// Writes small Spine exports for the tests.
import fs from 'node:fs';
import path from 'node:path';
import { encodePng } from '../support/png.mjs';
import { newFolder } from '../support/programs.mjs';

export const VERSIONS = ['3.8', '4.0', '4.1', '4.2', '4.3'];
export const RED = [255, 0, 0];
export const GREEN = [0, 255, 0];
export const BLUE = [0, 0, 255];
export const WHITE = [255, 255, 255];
export const BLACK = [0, 0, 0];

const GAP = 2;

/** An image whose pixel(x, y), y down, is straight RGB or RGBA. `lines` go into the atlas. */
export function image(width, height, pixel, lines = []) {
  return { width, height, pixel, lines };
}

export function solid(color) {
  return image(8, 8, () => color);
}

const SWATCHES = { red: solid(RED), green: solid(GREEN), blue: solid(BLUE), white: solid(WHITE) };

/** A region attachment. */
export function square(imageName, side = 40, more = {}) {
  return { path: imageName, width: side, height: side, ...more };
}

/** An unweighted mesh of the same shape as square(). */
export function squareMesh(imageName, side = 40, more = {}) {
  const vertices = [-1, -1, 1, -1, 1, 1, -1, 1].map((v) => (v * side) / 2);
  const uvs = [0, 1, 1, 1, 1, 0, 0, 0];
  return {
    type: 'mesh',
    path: imageName,
    uvs,
    triangles: [0, 1, 2, 2, 3, 0],
    vertices,
    hull: 4,
    ...more,
  };
}

export function mask(vertices, end, more = {}) {
  return { type: 'clipping', vertexCount: vertices.length / 2, vertices, end, ...more };
}

// Lays images out in a row, in the syntax that every version reads.
function writePage(folder, file, images, { premultiply, statePma, filter }) {
  let width = GAP;
  let text = '';
  const placed = Object.entries(images).map(([name, picture]) => {
    const left = width;
    const turned = picture.lines.includes('rotate: true');
    const size = turned ? [picture.height, picture.width] : [picture.width, picture.height];
    text +=
      [name, `xy: ${left}, ${GAP}`, `size: ${size.join(', ')}`, ...picture.lines].join('\n  ') +
      '\n';
    width += picture.width + GAP;
    return { ...picture, left };
  });
  const height = Math.max(...placed.map((picture) => picture.height)) + 2 * GAP;
  const png = encodePng(width, height, (x, y) => {
    const hit = placed.find(
      (p) => x >= p.left && x < p.left + p.width && y >= GAP && y < GAP + p.height,
    );
    const [r, g, b, a = 255] = hit ? hit.pixel(x - hit.left, y - GAP) : [0, 0, 0, 0];
    return [...[r, g, b].map((v) => (premultiply ? Math.round((v * a) / 255) : v)), a];
  });
  fs.writeFileSync(path.join(folder, file), png);
  const pma = statePma ? 'pma: true\n' : '';
  return `${file}\nsize: ${width}, ${height}\nfilter: ${filter}, ${filter}\n${pma}${text}`;
}

/**
 * Writes NAME.json, NAME.atlas and the pages into a new folder, and returns the JSON's path.
 * A slot's `holds` are its attachments in the default skin; it starts with the first.
 */
export function writeExport({
  name = 'hero',
  version = '4.2',
  bones = [],
  slots = [{ name: 'body', holds: { body: square('red') } }],
  skins = [],
  pages = [SWATCHES],
  premultiply = false,
  statePma = premultiply && version >= '4.0',
  filter = 'Linear',
  ...rest
} = {}) {
  const folder = newFolder();
  const held = slots.filter(({ holds }) => holds).map((slot) => [slot.name, slot.holds]);
  const allSkins = [{ name: 'default', attachments: Object.fromEntries(held) }, ...skins];
  const json = {
    skeleton: { spine: `${version}.10` },
    bones: [{ name: 'root' }, ...bones.map((bone) => ({ parent: 'root', ...bone }))],
    slots: slots.map(({ holds = {}, ...slot }) => ({
      bone: 'root',
      attachment: Object.keys(holds)[0],
      ...slot,
    })),
    skins:
      version < '3.8' ? Object.fromEntries(allSkins.map((s) => [s.name, s.attachments])) : allSkins,
    ...rest,
  };
  const atlas = pages.map((images, i) =>
    writePage(folder, `${name}${i ? i + 1 : ''}.png`, images, { premultiply, statePma, filter }),
  );
  fs.writeFileSync(path.join(folder, `${name}.atlas`), atlas.join('\n'));
  fs.writeFileSync(path.join(folder, `${name}.json`), JSON.stringify(json, null, 1));
  return path.join(folder, `${name}.json`);
}

/** A binary export with no animations, of one red 40-unit square at x = 10. */
export function writeBinaryExport(version) {
  const floats = (...values) =>
    values.flatMap((v) => [...Buffer.from(Float32Array.of(v).buffer).reverse()]);
  const text = (value) => [value.length + 1, ...Buffer.from(value)];
  const zeros = (count) => Array(count).fill(0);
  const white = [255, 255, 255, 255];
  const modern = version >= '4.2';
  const place = floats(10, 0, 1, 1, 40, 40);
  const sections = {
    // It starts as JSON does, as one hash in 256 will.
    hash: version === '3.8' ? text('hash') : [...Buffer.from('{abcdefg')],
    header: [...text(`${version}.10`), ...zeros(16), ...(modern ? floats(100) : []), 0],
    strings: [1, ...text('red')],
    bones: [1, ...text('root'), ...floats(0, 0, 0, 1, 1, 0, 0, 0), 0, 0],
    slots: [1, ...text('body'), 0, ...white, ...white, 1, 0],
    constraints: zeros({ 4.2: 4, 4.3: 1 }[version] ?? 3),
    skin: [1, 0, 1, 1],
    region: modern ? [0, ...place] : [0, 0, 0, ...floats(0), ...place, ...white],
    sequence: version === '4.1' ? [0] : [],
    skinsEventsAnimations: zeros(3),
  };
  const json = writeExport({ version });
  const file = json.replace(/json$/, 'skel');
  fs.rmSync(json);
  fs.writeFileSync(file, Buffer.from(Object.values(sections).flat()));
  return file;
}

/** An animation that moves a bone through [time, x, y] keys. */
export function moving(bone, ...keys) {
  return { bones: { [bone]: { translate: keys.map(([time, x, y = 0]) => ({ time, x, y })) } } };
}

/** An export with something for each kind of record in the sampler's stream. */
export function writeBusyExport() {
  return writeExport({
    slots: [
      { name: 'window', holds: { window: mask([-9, -9, 9, -9, 0, 9], 'body') } },
      { name: 'body', dark: '102030', holds: { body: squareMesh('red') } },
      { name: 'glow', blend: 'additive', holds: { glow: square('blue') } },
    ],
    events: { step: { int: 1, string: 'left' } },
    animations: {
      nudge: {
        ...moving('root', [0, 0], [0.02, 1]),
        events: [{ time: 0.01, name: 'step' }],
        drawOrder: [{ time: 0.01, offsets: [{ slot: 'glow', offset: -2 }] }],
      },
    },
  });
}
