// The benchmark and the self-check, each of which makes a text for users to copy.
import { listOf } from './baked.mjs';
import { messageOf } from './dom.mjs';
import { counted } from './figures.mjs';
import { notLoaded } from './files.mjs';
import { ContextLost, RENDERERS } from './stage.mjs';

/**
 * @typedef {import('./stage.mjs').Stage} Stage
 * @typedef {import('./report.mjs').Job} Job
 */

const WARMING_FRAMES = 5;
const MEASURED_MS = 2000;
const LEAST_FRAMES = 10;
const SELF_CHECK = 'check/self-check.mjs';

/** @param {number[]} values */
function median(values) {
  return [...values].sort((a, b) => a - b)[values.length >> 1];
}

/**
 * Reading a pixel waits for the GPU, so the frame time is not capped by the screen's rate.
 * @param {Stage} stage
 * @param {number} frame
 * @param {AbortSignal} signal
 */
async function timeFrame(stage, frame, signal) {
  await new Promise(requestAnimationFrame);
  signal.throwIfAborted();
  const { gl } = stage.renderer;
  const start = performance.now();
  const drawCalls = stage.draw(frame / 60);
  const cpu = performance.now() - start;
  gl.readPixels(0, 0, 1, 1, gl.RGBA, gl.UNSIGNED_BYTE, new Uint8Array(4));
  const whole = performance.now() - start;
  stage.checkContext();
  return { drawCalls, cpu, whole };
}

/**
 * The CPU time is a mean, because browsers coarsen their clocks to more than libvat takes.
 * @param {Stage} stage
 * @param {Job} job
 */
async function measure(stage, { signal, showProgress }) {
  for (let frame = 0; frame < WARMING_FRAMES; frame++) await timeFrame(stage, frame, signal);
  const frames = [];
  const start = performance.now();
  for (let done = 0; done < 1; ) {
    frames.push(await timeFrame(stage, WARMING_FRAMES + frames.length, signal));
    done = Math.min(frames.length / LEAST_FRAMES, (performance.now() - start) / MEASURED_MS, 1);
    showProgress(done);
  }
  const cpu = frames.reduce((sum, frame) => sum + frame.cpu, 0) / frames.length;
  const [drawCalls, whole] = [median(frames.map((frame) => frame.drawCalls)), median(frames.map((frame) => frame.whole))];
  return `draw calls ${drawCalls}, CPU ${cpu.toFixed(3)} ms, frame ${whole.toFixed(1)} ms`;
}

/** @param {Stage} stage */
function describeDevice({ libvat }) {
  const { gl } = libvat;
  const renderer = gl.getParameter(gl.getExtension('WEBGL_debug_renderer_info')?.UNMASKED_RENDERER_WEBGL ?? gl.RENDERER);
  return [`Library: libvat ${libvat.version()}`, `GL: ${renderer ?? 'unknown'}`, `Browser: ${navigator.userAgent}`];
}

/** @param {import('./characters.mjs').Character[]} cast */
function describeCast(cast) {
  const sizes = cast.map(({ name, is3d, manifest: { layout, animations } }) =>
    `${name} (${is3d ? '3D' : '2D'}, ${layout?.vertexCount} vertices, ${counted(animations?.length ?? 1, 'clip')})`);
  return `Character${cast.length > 1 ? 's' : ''}: ${listOf(sizes) || 'none'}`;
}

/**
 * @param {Job} job
 * @returns {Promise<{summary: string, lines: string}>}
 */
async function checkFeatures({ signal, showProgress }) {
  try {
    const { runSelfCheck, describeSelfCheck } = await import(new URL(SELF_CHECK, import.meta.url).href).catch(() => {
      throw notLoaded(SELF_CHECK);
    });
    const onProgress = (/** @type {number} */ done, /** @type {number} */ total) => showProgress(done / total);
    /** @type {{feature: string, passed: boolean}[]} */
    const results = await runSelfCheck({ signal, onProgress });
    const failed = results.filter(({ passed }) => !passed).length;
    const summary = failed
      ? `${failed} of ${results.length} features failed the self-check. Please send this result to libvat's authors.`
      : `This device draws all ${results.length} features as it should.`;
    return { summary, lines: describeSelfCheck(results).trimEnd() };
  } catch (error) {
    signal.throwIfAborted();
    return { summary: 'The self-check could not be run.', lines: `Self-check: not run. ${messageOf(error)}` };
  }
}

/**
 * @param {Stage} stage
 * @param {Job} job
 * @returns {Promise<import('./report.mjs').Outcome>}
 */
export async function selfCheck(stage, job) {
  job.startStep('Checking each feature', 0, 1);
  const { summary, lines } = await checkFeatures(job);
  return { summary, text: [lines, describeCast(stage.cast), ...describeDevice(stage)].join('\n') };
}

/**
 * Times each renderer from the scene's own view, under settings that do not change meanwhile, and
 * then runs the self-check.
 * @param {Stage} stage
 * @param {import('./stage.mjs').Settings} settings
 * @param {Job} job
 * @returns {Promise<import('./report.mjs').Outcome>}
 */
export async function benchmark(stage, settings, job) {
  const { scene, count, width, height } = settings;
  const renderers = Object.keys(RENDERERS).filter((name) => name !== 'spine-webgl' || stage.suitsSpine(scene));
  const cast = await stage.characters.castOf(scene);
  const figures = [`The ${scene}: ${counted(count, 'instance')}, ${width} x ${height}`, describeCast(cast)];
  stage.libvat.ignoreSteering(true);
  try {
    for (const [step, renderer] of renderers.entries()) {
      job.startStep(`Timing ${RENDERERS[renderer]}`, step, renderers.length + 1);
      const line = await stage.show({ ...settings, renderer }).then(() => measure(stage, job)).catch((error) => {
        job.signal.throwIfAborted();
        if (error instanceof ContextLost) return 'not run. The graphics context was lost.';
        return `not run. ${messageOf(error)}`;
      });
      figures.push(`${renderer}: ${line}`);
    }
  } finally {
    stage.libvat.ignoreSteering(false);
  }
  job.startStep('Checking each feature', renderers.length, renderers.length + 1);
  const { summary, lines } = await checkFeatures(job);
  return { summary, text: [...figures, ...describeDevice(stage), lines].join('\n') };
}
