// Random fades of a baked asset, and what a game is told of them.
import { output } from '../support/programs.mjs';

export const median = (values) => [...values].sort((a, b) => a - b)[values.length >> 1];

export const seededRandom = (seed) => () => (seed = (seed * 48271) % 2147483647) / 2147483647;

/** Each fade has two different clips where there are two, a time in each, and a weight. */
export function randomFades(clips, count, seed) {
  const random = seededRandom(seed);
  const moment = (clip) => ({ clip, name: clips[clip].name, time: random() * clips[clip].duration });
  return Array.from({ length: count }, () => {
    const from = Math.floor(random() * clips.length);
    const to = (from + 1 + Math.floor(random() * (clips.length - 1))) % clips.length;
    return { from: moment(from), to: moment(to), weight: 0.2 + 0.6 * random() };
  });
}

const probe = ({ folder }, lines) =>
  output('vat-fade-probe', [folder], { input: `${lines.join('\n')}\n` })
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line));

/** For each fade, the parts that show; see probe.c. */
export const probeFades = (asset, fades) =>
  probe(asset, fades.map(({ from, to, weight }) => [from.clip, from.time, to.clip, to.time, weight].join(' ')));

/** The same for each mix, which is a list of layers. */
export const probeMixes = (asset, mixes) => probe(asset, mixes.map((mix) => JSON.stringify(mix)));

export const points = ({ positions }) =>
  Array.from({ length: positions.length / 3 }, (_, i) => positions.slice(3 * i, 3 * i + 3));

export const distance = (a, b) => Math.hypot(a[0] - b[0], a[1] - b[1], (a[2] ?? 0) - (b[2] ?? 0));

export function longerSide(all) {
  const reach = (axis, sign) => all.reduce((most, p) => Math.max(most, sign * p[axis]), -Infinity);
  return Math.max(...[0, 1, 2].map((axis) => reach(axis, 1) + reach(axis, -1)));
}
