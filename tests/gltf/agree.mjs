// Compares what the real vertex shader computes with what the source says.
import assert from 'node:assert/strict';
import { output } from '../support/programs.mjs';
import { loadOracle } from './three.mjs';
import { worstTriangleGap } from './triangles.mjs';

const TIMES = 6; // in each clip, beside its ends
const TOLERANCE = 0.0025; // the default, of the model's size

function readBack({ folder }, moments) {
  const input = moments.map(({ clip, time }) => `${clip} ${time}\n`).join('');
  return output('vat-readback', [folder], { input }).trim().split('\n').map(JSON.parse);
}

const gap = (corners, at, point) => Math.hypot(...point.map((v, i) => v - corners[3 * at + i]));

function worstGap(corners, { vertices, indices = vertices.keys() }) {
  const drawn = Array.from({ length: corners.length / 3 }, (_, at) => corners.slice(3 * at, 3 * at + 3));
  return worstTriangleGap(drawn, Array.from(indices, (index) => vertices[index]));
}

function sizeOf(pose) {
  const points = pose.flatMap(({ vertices }) => vertices);
  const reach = (axis, sign) => points.reduce((most, p) => Math.max(most, sign * p[axis]), -Infinity);
  return Math.max(...[0, 1, 2].map((axis) => reach(axis, 1) + reach(axis, -1)));
}

function momentsOf({ json, report }) {
  let seed = 1;
  const random = () => (seed = (seed * 48271) % 2147483647) / 2147483647;
  return report.clips.flatMap(({ duration, fps }, clip) =>
    [0, duration + 1e-6, ...Array.from({ length: TIMES }, () => duration * random())]
      .filter((time) => !json.animations[clip].held.includes(Math.floor(time * fps)))
      .map((time) => ({ clip, time })),
  );
}

/** Each clip keeps to the tolerance, or where its report says that it is capped, to that report. */
export async function assertAgrees(asset) {
  const oracle = await loadOracle(asset.source);
  const size = sizeOf(oracle.pose(-1, 0));
  const moments = momentsOf(asset);
  const isWhole = asset.report.clips.length === oracle.animations.length;
  readBack(asset, moments).forEach((parts, i) => {
    const { clip, time } = moments[i];
    const { name, capped, error } = asset.report.clips[clip];
    const pose = oracle.pose(isWhole ? clip : oracle.animations.findIndex((a) => a.name === name), time);
    const allowed = capped ? Math.max(error, TOLERANCE * size) : TOLERANCE * size;
    assert.deepEqual(parts.map((part) => part.name).sort(), pose.map((part) => part.name).sort());
    for (const part of parts) {
      const found = pose.filter((other) => other.name === part.name && (other.indices ?? other.vertices).length === part.corners.length / 3);
      const worst = Math.min(...found.map((other) => worstGap(part.corners, other)));
      assert.ok(worst <= allowed, `${part.name} strays ${worst} at ${time} of ${name}; ${allowed} is allowed`);
    }
  });
}

/** The first clip shows exactly these points at that time. */
export function assertDrawn(asset, time, points) {
  const corners = readBack(asset, [{ clip: 0, time }])[0].flatMap((part) => part.corners);
  const drawn = Array.from({ length: corners.length / 3 }, (_, at) => at);
  const meets = (at, point) => gap(corners, at, point) < 0.01;
  assert.ok(drawn.every((at) => points.some((point) => meets(at, point))), corners.join());
  assert.ok(points.every((point) => drawn.some((at) => meets(at, point))), corners.join());
}

/** The corners of all triangles, as the vertex shader places them. `clip` is an index. */
export function drawnPoints(asset, clip, time) {
  const corners = readBack(asset, [{ clip, time }])[0].flatMap((part) => part.corners);
  return Array.from({ length: corners.length / 3 }, (_, at) => corners.slice(3 * at, 3 * at + 3));
}

function furthestFrom(points, others) {
  const squared = (a, b) => (a[0] - b[0]) ** 2 + (a[1] - b[1]) ** 2 + (a[2] - b[2]) ** 2;
  const nearest = (point) => others.reduce((least, other) => Math.min(least, squared(point, other)), Infinity);
  return Math.sqrt(points.reduce((most, point) => Math.max(most, nearest(point)), 0));
}

/**
 * For a source whose vertices come in another order: each drawn corner lies at one of the points
 * that `expected(name, time)` gives, and each of those at a corner. They may be further apart than
 * the bake allows by `rounding`, a share of the size. Returns the largest share that was found.
 */
export function assertSameShape(asset, expected, { rounding = 0, times = 3 } = {}) {
  const distinct = (points) => [...new Map(points.map((point) => [point.join(), point])).values()];
  const moments = asset.report.clips.flatMap(({ duration }, clip) =>
    Array.from({ length: times }, (_, i) => ({ clip, time: (duration * (i + 0.37)) / times })),
  );
  const shares = readBack(asset, moments).map((parts, i) => {
    const { name, capped, error, error_share } = asset.report.clips[moments[i].clip];
    const corners = parts.flatMap((part) => part.corners);
    const drawn = distinct(Array.from({ length: corners.length / 3 }, (_, at) => corners.slice(3 * at, 3 * at + 3)));
    const points = distinct(expected(name, moments[i].time));
    const size = error > 0 ? error / error_share : sizeOf([{ vertices: points }]);
    const share = Math.max(furthestFrom(drawn, points), furthestFrom(points, drawn)) / size;
    const allowed = Math.max(TOLERANCE, capped ? error_share : 0) + rounding;
    assert.ok(share <= allowed, `${name} strays ${share} of its size at ${moments[i].time}`);
    return share;
  });
  return Math.max(...shares);
}
