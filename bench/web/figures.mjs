// The running figures: what is drawn, by which renderer, and what it costs.
import { setText } from './dom.mjs';
import { RENDERERS } from './stage.mjs';

const READING_MS = 400;

/**
 * @param {number} count
 * @param {string} noun
 */
export const counted = (count, noun) => `${count} ${noun}${count === 1 ? '' : 's'}`;

/** One serves one set of settings, so that no reading mixes the frames of two. */
export class Figures {
  /**
   * @param {import('./stage.mjs').Settings} settings
   * @param {import('./libvat.mjs').Libvat} libvat
   */
  constructor(settings, libvat) {
    this.settings = settings;
    this.libvat = libvat;
    this.heading = `${RENDERERS[settings.renderer]}: ${counted(settings.count, 'instance')}`;
    /** @type {{start: number, frames: number, cpu: number} | undefined} */
    this.reading = undefined;
    setText('figures', this.heading);
  }

  /**
   * The first frame only starts the clock, since it uploads everything.
   * @param {number} drawCalls
   * @param {number} cpu in ms
   */
  addFrame(drawCalls, cpu) {
    const now = performance.now();
    if (this.reading) {
      const frames = ++this.reading.frames;
      const [elapsed, total] = [now - this.reading.start, (this.reading.cpu += cpu)];
      if (elapsed < READING_MS) return;
      const rate = (1000 * frames) / elapsed;
      const costs = `${(total / frames).toFixed(2)} ms CPU, ${rate.toFixed(rate < 10 ? 1 : 0)} frames a second`;
      setText('figures', `${this.heading} in ${counted(drawCalls, 'draw call')}\n${costs}${this.describeDetail()}`);
    }
    this.reading = { start: now, frames: 0, cpu: 0 };
  }

  describeDetail() {
    if (this.settings.scene !== 'battle') return '';
    const { drawn, flipbooks } = this.libvat.counts();
    return `\n${drawn} in view, ${flipbooks} as flipbooks`;
  }
}
