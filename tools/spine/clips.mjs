// The clips to bake, from --clips and --compose. A clip is a stack of tracks: the first repeats
// until the longest has ended, and the others play once and hold their last pose.
import { findAll, refuseTwins, splitEntry } from './names.mjs';

/** @typedef {import('./runtimes.mjs').Spine} Spine */
/** @typedef {import('./source.mjs').Source} Source */

// JSON rounds times to 0.0001 s, so three passes of 0.3333 s must count as covering one second.
const ROUNDING = 1e-4;

export class Clip {
  /**
   * @param {string} name
   * @param {Spine[]} tracks animations, lowest first; none for the setup pose
   */
  constructor(name, tracks) {
    const longest = Math.max(0, ...tracks.map(({ duration }) => duration));
    this.name = name;
    this.tracks = tracks;
    /** @type {number} */
    this.period = tracks[0]?.duration ?? 0;
    this.passes = this.period > 0 ? Math.ceil(longest / (this.period + ROUNDING)) : 1;
    this.duration = Math.max(longest, this.passes * this.period);
  }

  /**
   * @param {number} track
   * @param {number} time
   */
  #trackTime(track, time) {
    if (track > 0 || this.passes === 1 || time < 0) return time;
    return time - this.period * Math.min(Math.floor(time / this.period), this.passes - 1);
  }

  /**
   * Sets the skeleton's local pose, from the setup pose up.
   * @param {Source['runtime']} runtime
   * @param {Spine} skeleton
   * @param {number} time
   * @param {number} [lastTime] keys that reset physics act if they lie after this
   */
  apply(runtime, skeleton, time, lastTime = time) {
    runtime.setupPose(skeleton);
    this.tracks.forEach((animation, i) =>
      runtime.apply(animation, skeleton, this.#trackTime(i, lastTime), this.#trackTime(i, time)),
    );
  }

  /** @returns {{time: number, event: Spine}[]} the events of all tracks, in order of time */
  events() {
    const keys = this.tracks.flatMap((animation, track) => {
      /** @type {Spine[]} */
      const events = animation.timelines.flatMap((/** @type {Spine} */ line) => line.events ?? []);
      const starts = Array.from({ length: track > 0 ? 1 : this.passes }, (_, i) => i * this.period);
      return starts.flatMap((start) =>
        events.map((event) => ({ time: Math.min(start + event.time, this.duration), event })),
      );
    });
    return keys.sort((a, b) => a.time - b.time);
  }
}

/**
 * @param {Source} source
 * @param {string[]} wanted none: all
 * @param {string[]} entries each "name=a+b"
 * @returns {Clip[]} the source's own in its order, then the composed ones
 */
export function selectClips(source, wanted, entries) {
  /** @type {Spine[]} */
  const animations = source.data.animations;
  const composed = entries.map((entry) => {
    const { name, members } = splitEntry(entry, []);
    return new Clip(name, findAll(source, 'clip', animations, members));
  });
  const own = animations.map((animation) => new Clip(animation.name, [animation]));
  if (own.length === 0) own.push(new Clip('setup', []));

  const chosen = wanted.flatMap((name) => findAll(source, 'clip', [...composed, ...own], name));
  const clips = [
    ...own.filter((clip) => wanted.length === 0 || chosen.includes(clip)),
    ...composed,
  ];
  refuseTwins('clip', clips);
  return clips;
}
