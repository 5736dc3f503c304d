// Compares what this device draws for each of the library's features with what it should. The
// scenes are a wasm module of their own, which is fetched at the first run.

/** @typedef {{feature: string, passed: boolean, detail: string}} FeatureResult */

/** The scenes, with a WebGL2 context of their own. */
class Checker {
  static async start() {
    const module = await import(new URL('check.js', import.meta.url).href)
      .then(({ default: createModule }) => createModule())
      .catch((cause) => {
        throw new Error('The self-check could not be loaded.', { cause });
      });
    return new Checker(module);
  }

  /** @param {{ccall: (name: string, result: string, types: string[], values: unknown[]) => any}} module */
  constructor(module) {
    this.ccall = module.ccall;
    // Emscripten finds a canvas in the document, and needs it there no longer than that.
    const canvas = Object.assign(document.createElement('canvas'), { id: 'self-check-canvas', width: 1, height: 1 });
    document.body.append(canvas);
    const started = this.ccall('web_start', 'boolean', ['string'], [`#${canvas.id}`]);
    canvas.remove();
    if (!started) throw new Error('The browser gave the self-check no WebGL2 context.');
    this.gl = /** @type {WebGL2RenderingContext} */ (canvas.getContext('webgl2'));
    this.crashed = false;
  }

  get isBroken() {
    return this.crashed || this.gl.isContextLost();
  }

  /** @returns {string[]} */
  features() {
    const length = this.ccall('web_feature_count', 'number', [], []);
    return Array.from({ length }, (_, index) => this.ccall('web_feature_name', 'string', ['number'], [index]));
  }

  /**
   * @param {number} index
   * @returns {{passed: boolean, detail: string}}
   */
  run(index) {
    let outcome;
    try {
      outcome = { passed: this.ccall('web_run', 'boolean', ['number'], [index]), detail: this.ccall('web_detail', 'string', [], []) };
    } catch (error) {
      this.crashed = true;
      outcome = failure(error);
    }
    return this.gl.isContextLost() ? failure('the WebGL context was lost') : outcome;
  }
}

/** @param {unknown} cause */
const failure = (cause) => ({ passed: false, detail: cause instanceof Error ? cause.message : String(cause) });

/**
 * It is kept between runs, because a browser that has too many contexts ends the oldest.
 * @type {Checker | undefined}
 */
let checker;

// A driver's fault may take the context with it. The later features then get a new one.
async function workingChecker() {
  if (!checker || checker.isBroken) checker = await Checker.start();
  return checker;
}

/**
 * Checks every feature, and gives way to the browser between them. It rejects only if it cannot
 * start, or with the reason of `signal`.
 * @param {{onProgress?: (done: number, total: number) => void, signal?: AbortSignal}} options
 * @returns {Promise<FeatureResult[]>}
 */
export async function runSelfCheck({ onProgress, signal } = {}) {
  const features = (await workingChecker()).features();
  const results = [];
  for (const [index, feature] of features.entries()) {
    onProgress?.(index, features.length);
    await new Promise((resume) => setTimeout(resume));
    if (signal?.aborted) throw signal.reason;
    results.push({ feature, ...(await workingChecker().then((it) => it.run(index), failure)) });
  }
  onProgress?.(features.length, features.length);
  return results;
}

/**
 * A line with the count, and one for each feature that failed or has a remark.
 * @param {FeatureResult[]} results
 */
export function describeSelfCheck(results) {
  const right = results.filter(({ passed }) => passed).length;
  const remarks = results.filter(({ passed, detail }) => !passed || detail);
  return [
    `Self-check: ${right} of ${results.length} features draw correctly`,
    ...remarks.map(({ feature, passed, detail }) => `${passed ? 'passed' : 'FAILED'} ${feature}: ${detail}`),
  ].join('\n');
}
