// Compares two lists of triangles, whose order differs because vat orders them for the GPU.

const TURNS = [[0, 1, 2], [1, 2, 0], [2, 0, 1], [0, 2, 1], [1, 0, 2], [2, 1, 0]];

const distance = (a, b) => Math.sqrt((a[0] - b[0]) ** 2 + (a[1] - b[1]) ** 2 + (a[2] - b[2]) ** 2);

// Sorted along a slanted line, on which the triangles of a flat part do not pile up.
function sortedTriangles(corners) {
  const along = ([x, y, z]) => (0.48 * x + 0.64 * y + 0.6 * z) / 3;
  return Array.from({ length: corners.length / 3 }, (_, i) => corners.slice(3 * i, 3 * i + 3))
    .map((points) => ({ points, along: along(points[0]) + along(points[1]) + along(points[2]) }))
    .sort((a, b) => a.along - b.along);
}

// A mirrored part has its triangles wound the other way.
function triangleGap(a, b) {
  let least = Infinity;
  for (const [i, j, k] of TURNS)
    least = Math.min(least, Math.max(distance(a[0], b[i]), distance(a[1], b[j]), distance(a[2], b[k])));
  return least;
}

function furthestFrom(triangles, others) {
  return triangles.reduce((worst, { points, along }, start) => {
    let least = Infinity;
    for (const step of [1, -1])
      for (let i = start; others[i] && least > worst && step * (others[i].along - along) < least; i += step)
        least = Math.min(least, triangleGap(points, others[i].points));
    return Math.max(worst, least);
  }, 0);
}

/** How far a corner lies from its place in the nearest triangle of the other list of corners. */
export function worstTriangleGap(corners, otherCorners) {
  if (corners.length !== otherCorners.length) return Infinity;
  const [one, other] = [corners, otherCorners].map(sortedTriangles);
  return Math.max(furthestFrom(one, other), furthestFrom(other, one));
}
