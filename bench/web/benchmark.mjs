// Timing a renderer in the page.

const WARMING_FRAMES = 5;
const SECONDS = 2;
const LEAST_FRAMES = 10;

/** @param {number[]} values */
function median(values) {
  return [...values].sort((a, b) => a - b)[values.length >> 1];
}

/**
 * Reading a pixel waits for the GPU, so the frame time is not capped by the screen's rate. The CPU
 * time is a mean, because browsers coarsen their clocks to more than libvat takes.
 * @param {import('./libvat.mjs').Renderer} renderer
 * @returns {Promise<string>} a line of the result
 */
export async function measure(renderer) {
  const { gl } = renderer;
  const frameTimes = [];
  let [cpuTime, drawCalls, end] = [0, 0, 0];
  for (let frame = -WARMING_FRAMES; frame < LEAST_FRAMES || performance.now() < end; frame++) {
    await new Promise(requestAnimationFrame);
    const start = performance.now();
    drawCalls = renderer.draw(frame / 60);
    const issued = performance.now();
    gl.readPixels(0, 0, 1, 1, gl.RGBA, gl.UNSIGNED_BYTE, new Uint8Array(4));
    if (frame < 0) {
      end = performance.now() + 1000 * SECONDS;
    } else {
      cpuTime += issued - start;
      frameTimes.push(performance.now() - start);
    }
  }
  const cpu = (cpuTime / frameTimes.length).toFixed(3);
  return `draw calls ${drawCalls}, CPU ${cpu} ms, frame ${median(frameTimes).toFixed(1)} ms`;
}

/** @param {WebGL2RenderingContext} gl */
export function describeDevice(gl) {
  const name = gl.getExtension('WEBGL_debug_renderer_info')?.UNMASKED_RENDERER_WEBGL ?? gl.RENDERER;
  return `${gl.getParameter(name)}\n${navigator.userAgent}`;
}
