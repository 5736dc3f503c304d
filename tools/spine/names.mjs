// Names from the command line: "a", "a+b" or "name=a+b".
import { Code, Problem, listing } from './problem.mjs';

/** @typedef {import('./runtimes.mjs').Spine} Spine */
/** @typedef {import('./source.mjs').Source} Source */

/**
 * Looks up "a" or "a+b". A name that has a plus sign of its own is taken whole.
 * @param {Source} source
 * @param {'skin' | 'clip' | 'piece'} kind
 * @param {Spine[]} known
 * @param {string} names
 * @returns {Spine[]}
 */
export function findAll({ file }, kind, known, names) {
  const whole = known.find(({ name }) => name === names);
  if (whole) return [whole];
  return names.split('+').map((wanted) => {
    const found = known.find(({ name }) => name === wanted);
    if (found) return found;
    const list = listing(
      `${kind}s`,
      known.map(({ name }) => name),
    );
    throw new Problem(Code.notFound, `${file}: it has no ${kind} "${wanted}"; ${list}`);
  });
}

/**
 * Splits "name=a+b". Without a name of its own, the entry is its name.
 * @param {string} entry
 * @param {Spine[]} known
 */
export function splitEntry(entry, known) {
  const at = known.some(({ name }) => name === entry) ? -1 : entry.indexOf('=');
  return { name: at > 0 ? entry.slice(0, at) : entry, members: entry.slice(at + 1) };
}

/**
 * @param {'skin' | 'clip'} kind
 * @param {{name: string}[]} items
 */
export function refuseTwins(kind, items) {
  const seen = new Set();
  for (const { name } of items) {
    if (seen.has(name))
      throw new Problem(
        Code.argument,
        `two ${kind}s would be named "${name}"; name one as NAME=A+B`,
      );
    seen.add(name);
  }
}
