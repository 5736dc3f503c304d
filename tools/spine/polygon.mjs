// Clipping polygons, as x, y per vertex.

const SLIGHT = 0.05; // of a polygon's reach

/**
 * Above 0 when the way from vertex a over b to c turns left.
 * @param {Float32Array} xy
 * @param {number} a
 * @param {number} b
 * @param {number} c
 */
function turn(xy, a, b, c) {
  const [x, y] = [xy[2 * a], xy[2 * a + 1]];
  return (xy[2 * b] - x) * (xy[2 * c + 1] - y) - (xy[2 * b + 1] - y) * (xy[2 * c] - x);
}

/**
 * @param {Float32Array} xy
 * @returns {number[]} the corners of the convex hull, in order around it
 */
function hullCorners(xy) {
  const order = Array.from({ length: xy.length / 2 }, (_, i) => i);
  order.sort((a, b) => xy[2 * a] - xy[2 * b] || xy[2 * a + 1] - xy[2 * b + 1]);
  return [order, [...order].reverse()].flatMap((sweep) => {
    /** @type {number[]} */
    const chain = [];
    for (const vertex of sweep) {
      while (
        chain.length > 1 &&
        turn(xy, chain[chain.length - 2], chain[chain.length - 1], vertex) <= 0
      )
        chain.pop();
      chain.push(vertex);
    }
    return chain.slice(0, -1);
  });
}

/**
 * Moves a vertex to the nearest point between two others.
 * @param {Float32Array} xy
 * @param {number} vertex
 * @param {number} from
 * @param {number} to
 */
function project(xy, vertex, from, to) {
  const [x, y] = [xy[2 * from], xy[2 * from + 1]];
  const [dx, dy] = [xy[2 * to] - x, xy[2 * to + 1] - y];
  const along = ((xy[2 * vertex] - x) * dx + (xy[2 * vertex + 1] - y) * dy) / (dx * dx + dy * dy);
  const share = Math.min(Math.max(along || 0, 0), 1);
  xy.set([x + share * dx, y + share * dy], 2 * vertex);
}

/**
 * Turns a polygon into its convex hull. Each inner vertex moves out onto the edge that bridges it,
 * so the count stays the same and nothing jumps when a vertex joins the hull or leaves it.
 * @param {Float32Array} xy
 */
export function makeConvex(xy) {
  const count = xy.length / 2;
  const corners = hullCorners(xy);
  const descents = corners.filter((corner, i) => corner > corners[(i + 1) % corners.length]).length;
  if (descents !== 1 && descents !== corners.length - 1) {
    // A polygon that crosses itself can visit the corners out of turn.
    const old = xy.slice();
    for (let i = 0; i < count; i++) {
      const corner = corners[Math.min(i, corners.length - 1)];
      xy.set(old.subarray(2 * corner, 2 * corner + 2), 2 * i);
    }
    return;
  }
  corners.sort((a, b) => a - b);
  corners.forEach((from, i) => {
    const to = corners[(i + 1) % corners.length];
    for (let inner = (from + 1) % count; inner !== to; inner = (inner + 1) % count)
      project(xy, inner, from, to);
  });
}

/**
 * Slight crossings do not count: a polygon that is flipped over has them while it is edge on.
 * @param {Float32Array} xy
 */
export function crossesItself(xy) {
  const count = xy.length / 2;
  let reach = 0;
  for (let i = 2; i < xy.length; i += 2)
    reach = Math.max(reach, Math.hypot(xy[i] - xy[0], xy[i + 1] - xy[1]));
  const side = (/** @type {number} */ area) =>
    Math.abs(area) > (SLIGHT * reach) ** 2 ? Math.sign(area) : 0;
  /** @type {(a: number, b: number, c: number, d: number) => boolean} */
  const parts = (a, b, c, d) => side(turn(xy, a, b, c)) * side(turn(xy, a, b, d)) < 0;

  for (let a = 0; a < count; a++) {
    for (let c = a + 2; c < count; c++) {
      const [b, d] = [a + 1, (c + 1) % count];
      if (parts(a, b, c, d) && parts(c, d, a, b)) return true;
    }
  }
  return false;
}
