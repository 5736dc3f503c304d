// The side of drawing.test.mjs that runs in the browser. It shows the page in a frame, which has the
// same size in every browser, and watches the page's calls of WebGL.
const PATIENCE_MS = 120_000;

const errors = [];
let page, canvas, draws;

// The page asks for its next frame first, so this one comes after it has drawn.
export const nextFrame = () => new Promise((done) => (page ?? window).requestAnimationFrame(done));

async function until(what, holds) {
  for (const end = performance.now() + PATIENCE_MS; !holds(); await nextFrame()) {
    const problem = page.document.getElementById('problem').textContent;
    if (problem || performance.now() > end) throw new Error(`never: ${what}. ${problem}`);
  }
}

const once = (target, name) => new Promise((done) => target.addEventListener(name, done, { once: true }));

function watchCall(prototype, name, watch) {
  const real = prototype[name];
  prototype[name] = function (...values) {
    watch(...values);
    return real.apply(this, values);
  };
}

function watchPage() {
  const gl = page.WebGL2RenderingContext.prototype;
  watchCall(gl, 'clear', () => (draws = []));
  for (const name of ['drawArrays', 'drawElements', 'drawRangeElements']) watchCall(gl, name, () => draws?.push(1));
  for (const name of ['drawArraysInstanced', 'drawElementsInstanced']) watchCall(gl, name, (...values) => draws?.push(values.at(-1)));
  page.addEventListener('error', ({ message }) => errors.push(message));
  page.addEventListener('unhandledrejection', ({ reason }) => errors.push(`${reason}`));
}

export function findRenderer() {
  const trial = document.createElement('canvas');
  let problem = 'it gives no reason';
  trial.addEventListener('webglcontextcreationerror', ({ statusMessage }) => (problem = statusMessage));
  const gl = trial.getContext('webgl2');
  if (!gl) return { problem };
  const info = gl.getExtension('WEBGL_debug_renderer_info');
  return { renderer: gl.getParameter(info?.UNMASKED_RENDERER_WEBGL ?? gl.RENDERER) };
}

/** How many instances each draw has, after the last clear of the next frame that draws. */
export async function drawsOfFrame() {
  draws = undefined;
  await until('a frame', () => draws?.length);
  return draws;
}

export async function openPage(src, width, height) {
  const frame = Object.assign(document.createElement('iframe'), { src, width, height });
  document.body.append(frame);
  await once(frame, 'load');
  page = frame.contentWindow;
  canvas = page.document.getElementById('libvat');
  watchPage();
  await drawsOfFrame();
}

/** As a data URL. A canvas keeps its pixels only until the frame's end. */
export async function picture() {
  await drawsOfFrame();
  await nextFrame();
  return canvas.toDataURL();
}

export function toggle(id) {
  page.document.getElementById(id).click();
}

/** The bones of instances that fade are posed by a draw of lines. */
export async function playUntilFade() {
  let isPosing = false;
  watchCall(page.WebGL2RenderingContext.prototype, 'drawArraysInstanced', (mode) => (isPosing ||= mode === WebGL2RenderingContext.LINES));
  await until('a fade', () => isPosing);
}

export async function loseAndRestoreContext() {
  const loser = canvas.getContext('webgl2').getExtension('WEBGL_lose_context');
  loser.loseContext();
  await once(canvas, 'webglcontextlost');
  await nextFrame();
  loser.restoreContext();
  await once(canvas, 'webglcontextrestored');
}

export function misuseWebGl() {
  canvas.getContext('webgl2').enable(0);
}

export function complaints() {
  const code = canvas?.getContext('webgl2').getError();
  return code ? [...errors, `GL error 0x${code.toString(16)}`] : errors;
}

/** It is aborted once `stopAfter` features are done. */
export async function selfCheck(stopAfter) {
  const { runSelfCheck } = await import('/site/check/self-check.mjs');
  const stopper = new AbortController();
  const progress = [];
  function onProgress(done, total) {
    progress.push([done, total]);
    if (done === stopAfter) stopper.abort();
  }
  return runSelfCheck({ onProgress, signal: stopper.signal }).then(
    (results) => ({ results, progress }),
    (error) => ({ error: error.name, progress }),
  );
}

/** From now on the driver ignores clipping, cannot compile highlights, and dies of a host's shading. */
export function spoilDriver() {
  const real = WebGL2RenderingContext.prototype.shaderSource;
  WebGL2RenderingContext.prototype.shaderSource = function (shader, source) {
    if (source.includes('u_amount')) this.getExtension('WEBGL_lose_context')?.loseContext();
    const spoiled = source.replace('#define VAT_MASKS 1', '#define VAT_MASKS 0').replace('#define VAT_HIGHLIGHTS 1', '$&\nno_such_type x;');
    real.call(this, shader, spoiled);
  };
}
