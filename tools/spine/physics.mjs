// Physics as a function of a clip's time. The runtime simulates once, at its own fixed step, and
// each constraint's offsets are kept; a pose at any time then takes them from between two steps.

/** @typedef {import('./runtimes.mjs').Spine} Spine */
/** @typedef {import('./runtimes.mjs').Runtime} Runtime */
/** @typedef {import('./clips.mjs').Clip} Clip */
/** @typedef {{time: number, offsets: number[]}} Key */

const CHANNELS = ['x', 'y', 'rotate', 'scale'];
const OFFSETS = CHANNELS.map((channel) => `${channel}Offset`);
const LAGS = CHANNELS.map((channel) => `${channel}Lag`);
const VELOCITIES = CHANNELS.map((channel) => `${channel}Velocity`);

const WARM_UP_SECONDS = 30; // what still swings after this, such as an undamped spring, always will
const STEADY = 1e-5; // the change in offsets and velocities, over a pass, that ends the warm-up
const SAME_AXIS = 0.02;
const SAME_PLACE = 0.01; // of the skeleton's reference scale

/**
 * What the runtime shows of a constraint: since 4.3 that lags behind, to hide the step.
 * @param {Spine} constraint
 */
function shownOffsets(constraint) {
  const lag = Math.max(0, 1 - constraint.remaining / constraint.data.step);
  return OFFSETS.map((offset, i) => constraint[offset] - lag * (constraint[LAGS[i]] ?? 0));
}

/**
 * Spreads what the warm-up left between a loop's ends over the whole of it.
 * @param {Key[]} keys
 */
function closeLoop(keys) {
  const last = keys[keys.length - 1];
  const gaps = keys[0].offsets.map((offset, i) => offset - last.offsets[i]);
  for (const key of keys)
    key.offsets = key.offsets.map((offset, i) => offset + (gaps[i] * key.time) / last.time);
}

export class Simulation {
  /** @type {Key[][]} by constraint */
  #keys = [];

  /**
   * @param {Runtime} runtime
   * @param {Spine} skeleton
   * @param {Clip} clip
   * @param {number} [root] the bone whose travel the game carries on from pass to pass
   */
  constructor(runtime, skeleton, clip, root) {
    this.runtime = runtime;
    this.skeleton = skeleton;
    this.clip = clip;
    this.constraints = runtime.physics(skeleton).filter(({ active }) => active);
    this.step = Math.min(...this.constraints.map(({ data }) => data.step));
    if (this.constraints.length === 0) return;

    const travel = clip.duration > 0 ? this.#loopTravel(root) : null;
    this.#tick(0, 0);
    if (travel) {
      this.#warmUp(clip.duration, () => {
        this.#keys = this.#play();
        skeleton.physicsTranslate(...travel);
      });
      this.#keys.forEach(closeLoop);
    } else {
      this.#warmUp(1, () => {
        for (let time = 0; time < 1; time += this.step) this.#tick(0, 0);
      });
      this.#keys = this.#play();
    }
  }

  /**
   * Gives the constraints their offsets at a time, for an update with Physics.pose.
   * @param {number} time
   */
  seek(time) {
    this.#keys.forEach((keys, index) => {
      let [low, high] = [0, keys.length - 1];
      while (high - low > 1) {
        const middle = (low + high) >> 1;
        if (keys[middle].time <= time) low = middle;
        else high = middle;
      }
      const [from, to] = [keys[low], keys[high]];
      const share = low < high ? (time - from.time) / (to.time - from.time) : 0;
      const constraint = this.constraints[index];
      OFFSETS.forEach((offset, i) => {
        constraint[offset] = from.offsets[i] + share * (to.offsets[i] - from.offsets[i]);
        constraint[LAGS[i]] = 0;
      });
    });
  }

  /**
   * An export does not say which clips loop. One does if the bones that have physics end as they
   * began, apart from the root's travel.
   * @param {number} [root]
   * @returns {number[] | null} that travel, or null if the clip does not loop
   */
  #loopTravel(root) {
    const { runtime, skeleton, clip } = this;
    const [start, end] = [0, clip.duration].map((time) => {
      clip.apply(runtime, skeleton, time);
      runtime.update(skeleton, 'none');
      return skeleton.bones.map((/** @type {Spine} */ bone) => runtime.matrix(bone));
    });
    const travel = [4, 5].map((i) => (root === undefined ? 0 : end[root][i] - start[root][i]));
    const slack = SAME_PLACE * skeleton.data.referenceScale;
    const loops = this.constraints.every(({ data: { bone } }) => {
      const change = (/** @type {number} */ i) => end[bone.index][i] - start[bone.index][i];
      const shift = Math.hypot(change(4) - travel[0], change(5) - travel[1]);
      return shift <= slack && Math.hypot(...[0, 1, 2, 3].map(change)) <= SAME_AXIS;
    });
    return loops ? travel : null;
  }

  /**
   * @param {number} seconds the length of a pass
   * @param {() => void} pass
   */
  #warmUp(seconds, pass) {
    const state = () =>
      this.constraints.flatMap((c) => [...OFFSETS, ...VELOCITIES].map((key) => c[key]));
    const passes = Math.max(2, WARM_UP_SECONDS / Math.max(seconds, this.step));
    for (let done = 0; done < passes; done++) {
      const before = state();
      pass();
      if (state().every((value, i) => Math.abs(value - before[i]) < STEADY)) return;
    }
  }

  /**
   * Plays the clip in a whole number of steps, so that every pass meets it at the same times.
   * @returns {Key[][]}
   */
  #play() {
    const { duration } = this.clip;
    const steps = duration > 0 ? Math.max(1, Math.round(duration / this.step)) : 0;
    const keys = this.constraints.map((c) => [{ time: 0, offsets: shownOffsets(c) }]);
    for (let i = 1, lastTime = -1; i <= steps; i++) {
      const time = duration * (i / steps);
      this.#tick(time, lastTime);
      lastTime = time;
      this.constraints.forEach((constraint, index) => {
        // A constraint with a longer step stands still in between, which is not to be kept.
        if (constraint.remaining < 0.999 * this.step || i === steps)
          keys[index].push({ time, offsets: shownOffsets(constraint) });
      });
    }
    return keys;
  }

  /**
   * @param {number} time
   * @param {number} lastTime
   */
  #tick(time, lastTime) {
    // The clock runs a hair fast, or rounding would skip a step now and then.
    this.clip.apply(this.runtime, this.skeleton, time, lastTime);
    this.skeleton.update(this.step * (1 + 1e-9));
    this.runtime.update(this.skeleton, 'update');
  }
}
