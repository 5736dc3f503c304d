// Holds a bake to its own report, against the official runtime at random times.
import assert from 'node:assert/strict';
import { loadOfficial } from './official.mjs';
import { heldFrames, probe } from './programs.mjs';

const TIMES_PER_CLIP = 40;
const TOLERANCE = 0.0025;
const CLEAR = 2 / 255; // a part this faint may be left out
const FLOAT_SLACK = 1e-6; // of the coordinate

function seededRandom(text) {
  let state = [...text].reduce((hash, c) => Math.imul(hash, 31) + c.codePointAt(0), 1);
  return () => (state = (Math.imul(state, 1664525) + 1013904223) >>> 0) / 2 ** 32;
}

// A jump that an export's rounding puts just beside a frame is moved onto it.
function chooseTimes({ name, duration, fps }, held, count) {
  const random = seededRandom(name);
  const margin = Math.max(1e-4 * fps, 1 / 1024);
  const times = Array.from({ length: count }, () => random() * duration)
    .filter((time) => !held.includes(Math.floor(time * fps)))
    .filter((time) => Math.abs(time * fps - Math.round(time * fps)) > margin);
  // The report rounds the duration, and the end must not fall a hair under it.
  return [0, ...times.sort((a, b) => a - b), duration + 1e-8];
}

function distance(baked, official) {
  assert.equal(baked.positions.length / 3, official.positions.length / 2, official.name);
  return Math.max(
    ...official.triangles.map((vertex) => {
      const [x, y] = official.positions.slice(2 * vertex);
      const off = Math.hypot(baked.positions[3 * vertex] - x, baked.positions[3 * vertex + 1] - y);
      return off - FLOAT_SLACK * Math.hypot(x, y);
    }),
  );
}

function colorDistance(...parts) {
  const [a, b] = parts.map(({ color: [r, g, b, alpha], dark }) =>
    [r, g, b, 1, ...dark].map((value) => value * alpha),
  );
  return Math.max(...a.map((value, i) => Math.abs(value - b[i])));
}

/** Returns the furthest that a vertex strays. */
function assertPose(clip, when, bakedParts, officialParts) {
  const baked = new Map(bakedParts.map((part) => [part.name.replace(/#\d+$/, ''), part]));
  const official = officialParts.filter(({ name, color }) => color[3] > CLEAR || baked.has(name));
  assert.deepEqual(
    [...baked.keys()],
    official.map(({ name }) => name),
    `the draw order ${when}`,
  );
  let furthest = 0;
  for (const part of official) {
    const tint = colorDistance(baked.get(part.name), part);
    assert.ok(tint <= clip.color_error + 2 / 255, `${part.name}'s colour is ${tint} off ${when}`);
    const off = part.color[3] > CLEAR ? distance(baked.get(part.name), part) : 0;
    assert.ok(off <= clip.error, `${part.name} is ${off} off ${when}, not ${clip.error}`);
    furthest = Math.max(furthest, off);
  }
  return furthest;
}

/** `source` is as loadOfficial() takes it. */
export async function assertAgrees(asset, source, count = TIMES_PER_CLIP) {
  const play = await loadOfficial(source);
  for (const clip of asset.report.clips) {
    const times = chooseTimes(clip, heldFrames(asset, clip.name), count);
    assert.ok(clip.duration === 0 || times.length > count / 2, `${clip.name} is all held`);
    const advance = play(clip.name);
    const errors = probe(asset, clip.name, times, source.skin).samples.map(({ parts }, i) => {
      const step = times[i] - (times[i - 1] ?? 0);
      return assertPose(clip, `in ${clip.name} at ${times[i]} s`, parts, advance(step));
    });

    // A capped clip reports its worst moment, and must still be good for most of its time.
    const median = errors.sort((a, b) => a - b)[errors.length >> 1];
    const share = clip.capped ? (median / clip.error) * clip.error_share : clip.error_share;
    assert.ok(share <= TOLERANCE * (clip.capped ? 2 : 1), `${clip.name} strays by ${share}`);
  }
}
