// Models of balls, each of which shows off one side of a material.
import { make, turn } from '../gltf/model.mjs';
import { encodePng } from '../support/png.mjs';

const [ROWS, COLUMNS, SIDE] = [24, 48, 64];

const image = (pixel) =>
  encodePng(SIDE, SIDE, (x, y) => [...pixel(...[x, y].map((at) => (2 * Math.PI * (at + 0.5)) / SIDE)), 1].map((value) => Math.round(255 * value)));
const wave = (angle) => 0.5 + 0.5 * Math.sin(angle);
const unit = (vector) => vector.map((part) => part / Math.hypot(...vector));

const PAINT = image((u, v) => [0.4 + 0.5 * wave(2 * u), 0.5, 0.4 + 0.5 * wave(3 * v)]);
const GLOW = image((u, v) => [wave(3 * u), wave(2 * v) * wave(u), 0.3]);
const BUMPS = image((u, v) => unit([0.7 * Math.sin(6 * u), 0.7 * Math.sin(4 * v), 1]).map((part) => 0.5 + part / 2));
const FINISH = image((u, v) => [1, 0.2 + 0.7 * wave(3 * v), wave(4 * u)]);

// A Mercator map between 72 degrees north and south, on which the texture is nowhere stretched.
function ball(m, hasTangents) {
  const [points, uvs, tangents, indices] = [[], [], [], []];
  for (let row = 0; row <= ROWS; row++)
    for (let column = 0; column <= COLUMNS; column++) {
      const [u, v, at] = [column / COLUMNS, 0.2 + (0.6 * row) / ROWS, points.length];
      const [east, north] = [2 * Math.PI * u, Math.atan(Math.sinh(2 * Math.PI * (0.5 - v)))];
      points.push([Math.sin(east) * Math.cos(north), Math.sin(north), Math.cos(east) * Math.cos(north)]);
      uvs.push([u, hasTangents ? 2 * v : v]);
      tangents.push([Math.cos(east), 0, -Math.sin(east), 1]);
      if (row < ROWS && column < COLUMNS) indices.push(at, at + COLUMNS + 1, at + 1, at + 1, at + COLUMNS + 1, at + COLUMNS + 2);
    }
  const POSITION = m.accessor('VEC3', points);
  const attributes = { POSITION, NORMAL: POSITION, TEXCOORD_0: m.accessor('VEC2', uvs) };
  if (hasTangents) attributes.TANGENT = m.accessor('VEC4', tangents);
  return { attributes, indices: m.accessor('SCALAR', Uint16Array.from(indices)) };
}

export const VIEW = [-3.5, -2.5, 7, 5];

/**
 * Six balls that tumble, to each of which `describe` gives its material. The last is mirrored, unless
 * they have tangents: three.js then turns a mirrored node's normal map upside down.
 */
const balls = (describe, hasTangents) =>
  make((m) => {
    const [paint, glow, bumps, finish] = [PAINT, GLOW, BUMPS, FINISH].map((png) => ({ index: m.texture(png) }));
    const shape = ball(m, hasTangents);
    const nodes = [0, 1, 2, 3, 4, 5].map((i) => {
      const material = m.add('materials', { doubleSided: true, ...describe(i, { paint, glow, bumps, finish }) });
      const translation = [2.2 * ((i % 3) - 1), i < 3 ? 1.2 : -1.2, 0];
      return m.node({ mesh: m.mesh({ ...shape, material }), translation, scale: [i === 5 && !hasTangents ? -1 : 1, 1, 1] });
    });
    m.clip('tumble', ...nodes.map((node) => ({ node, path: 'rotation', values: [turn(0), turn(40 + 20 * node, [1, 0.5, 1])] })));
    m.json.extensionsUsed = ['KHR_materials_emissive_strength', 'KHR_texture_transform'];
  });

const tiled = (map, i) => ({ ...map, extensions: { KHR_texture_transform: { scale: [1 + (i % 2), 1 + (i % 2)], offset: [i / 7, 0] } } });

export const emissive = () =>
  balls((i, { paint, glow }) => ({
    pbrMetallicRoughness: i % 2 ? { baseColorTexture: paint } : { baseColorFactor: [0.1, 0.05, 0, 1] },
    emissiveFactor: [0.3, 0.2, 0.1 * i],
    emissiveTexture: i > 1 ? tiled(glow, i) : undefined,
    extensions: { KHR_materials_emissive_strength: { emissiveStrength: 0.5 + i / 2 } },
  }));

export const bumpy = (hasTangents) =>
  balls((i, { paint, bumps }) => ({
    pbrMetallicRoughness: { baseColorTexture: i % 3 ? paint : undefined },
    normalTexture: { ...tiled(bumps, i), scale: 0.6 + i / 6 },
  }), hasTangents);

export const polished = () =>
  balls((i) => ({
    pbrMetallicRoughness: { baseColorFactor: [0.8, 0.35, 0.1, 1], metallicFactor: i < 3 ? 0 : 1, roughnessFactor: [0.15, 0.45, 0.9][i % 3] },
  }));

export const everything = () =>
  balls((i, { paint, glow, bumps, finish }) => ({
    pbrMetallicRoughness: { baseColorTexture: paint, metallicRoughnessTexture: tiled(finish, i) },
    normalTexture: { ...bumps, scale: 0.5 },
    emissiveFactor: [0.02 * i, 0.02 * i, 0],
    emissiveTexture: glow,
  }));
