// Smooth shapes of any fineness, from which the tests make their models.
import { make, shift, turn } from '../gltf/model.mjs';

/** A primitive: an ellipsoid around `centre`, with `rings` rings of as many quads. */
export function egg(m, { centre = [0, 0, 0], radii = [1, 1, 1], rings = 12, material, more }) {
  const grid = Array.from({ length: (rings + 1) ** 2 }, (_, i) => [(i % (rings + 1)) / rings, Math.floor(i / (rings + 1)) / rings]);
  const outwards = grid.map(([u, v]) => {
    const flat = Math.sin(Math.PI * v);
    return [flat * Math.sin(2 * Math.PI * u), Math.cos(Math.PI * v), flat * Math.cos(2 * Math.PI * u)];
  });
  const positions = outwards.map((out) => out.map((x, axis) => centre[axis] + x * radii[axis]));
  const normals = outwards.map((out) => out.map((x, axis) => x / radii[axis])).map((n) => n.map((x) => x / Math.hypot(...n)));
  const quads = grid.flatMap(([u, v], i) => (u < 1 && v < 1 ? [i, i + rings + 1, i + 1, i + 1, i + rings + 1, i + rings + 2] : []));
  const attributes = {
    POSITION: m.accessor('VEC3', positions),
    NORMAL: m.accessor('VEC3', normals),
    TEXCOORD_0: m.accessor('VEC2', grid),
    ...more?.(positions),
  };
  return { attributes, indices: m.accessor('SCALAR', Uint32Array.from(quads)), material };
}

export const paint = (m, baseColorFactor, more) => m.add('materials', { pbrMetallicRoughness: { baseColorFactor }, ...more });

/**
 * A body from y = 0 to 4, which is straight at rest. Its clip bends each of its joints, by `bend` degrees in all.
 * `dress` may add more, and gets the model and the joints.
 */
export function worm({ rings = 16, bones = 2, bend = 100, name = 'body', jointName = 'joint', dress } = {}) {
  return make((m) => {
    const length = 4 / bones;
    const joints = [];
    for (let i = 0; i < bones; i++)
      joints.push(m.node({ name: `${jointName}${i}`, parent: joints.at(-1), translation: [0, i ? length : 0, 0] }));
    const more = (positions) => {
      const along = positions.map(([, y]) => Math.min(Math.max(y / length - 0.5, 0), bones - 1.001));
      const second = (at) => Math.min(Math.max(3 * (at % 1) - 1, 0), 1);
      return {
        JOINTS_0: m.accessor('VEC4', Uint16Array.from(along.flatMap((at) => [Math.floor(at), Math.floor(at) + 1, 0, 0]))),
        WEIGHTS_0: m.accessor('VEC4', along.map((at) => [1 - second(at), second(at), 0, 0])),
      };
    };
    const body = egg(m, { centre: [0, 2, 0], radii: [0.5, 2, 0.5], rings, material: paint(m, [0.8, 0.5, 0.2, 1]), more });
    const inverseBindMatrices = m.accessor('MAT4', joints.map((_, i) => shift(0, -i * length, 0)));
    m.node({ name, mesh: m.mesh(body), skin: m.add('skins', { joints, inverseBindMatrices }) });
    m.clip('bend', ...joints.slice(1).map((node) => ({ node, path: 'rotation', values: [turn(0), turn(bend / (bones - 1))] })));
    dress?.(m, joints);
  });
}
