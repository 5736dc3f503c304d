// Serves the page, and drives it in headless Chromium for the page's tests.
import assert from 'node:assert/strict';
import path from 'node:path';
import { after } from 'node:test';
import { chromium } from 'playwright-core';
import { serve } from '../../bench/web/serve.mjs';
import { decodePng } from '../support/png.mjs';
import { PICTURES, SIZE } from './pictures.mjs';

export const PORTRAIT = { viewport: { width: 320, height: 560 }, hasTouch: true, isMobile: true };
export const LANDSCAPE = { viewport: { width: 750, height: 340 }, hasTouch: true, isMobile: true };

const site = await serve(process.env.VAT_SITE, 0);
const browser = await chromium.launch({
  executablePath: process.env.CHROMIUM,
  // Compositing through SwiftShader would take longer than the page's own drawing.
  args: ['--use-angle=swiftshader', '--enable-unsafe-swiftshader', '--disable-gpu-compositing'],
});
after(() => browser.close().then(site.close));

// Runs in the page. `draws` has the latest frame's draws, as the number of instances in each.
function watchWebGl() {
  const gl = WebGL2RenderingContext.prototype;
  const watch = (name, note) => {
    const real = gl[name];
    gl[name] = function (...values) {
      note(values);
      return real.apply(this, values);
    };
  };
  Object.assign(window, { draws: [], uploads: 0, reads: new Set() });
  watch('getParameter', ([name]) => window.reads.add(name));
  watch('clear', () => (window.draws = []));
  for (const name of ['drawArrays', 'drawElements', 'drawRangeElements']) watch(name, () => window.draws.push(1));
  for (const name of ['drawArraysInstanced', 'drawElementsInstanced']) watch(name, (values) => window.draws.push(values.at(-1)));
  for (const name of ['bufferData', 'bufferSubData', 'texSubImage2D']) watch(name, () => window.uploads++);
}

/**
 * Opens the page, paused, and does not wait for it. `prepare` gets the page before it loads. The
 * test fails if the page throws, or logs an error that `expected` does not match.
 */
export async function visit(t, { instances = 6, query = '', prepare, expected, ...options } = {}) {
  const page = await browser.newPage({ viewport: SIZE, ...options });
  const complaints = [];
  page.on('pageerror', (error) => complaints.push(error.message));
  page.on('console', (message) => {
    if (/INVALID|error/i.test(message.text()) && !expected?.test(message.text())) complaints.push(message.text());
  });
  t.after(async () => {
    await page.close();
    assert.deepEqual(complaints, []);
  });
  page.setDefaultTimeout(Number(process.env.VAT_PAGE_TIMEOUT_MS ?? 90_000));
  await page.addInitScript(watchWebGl);
  await prepare?.(page);
  await page.goto(`${site.url}?paused${instances ? `&instances=${instances}` : ''}${query}`);
  return page;
}

/** visit(), and then waits for the first draw. */
export async function open(t, options) {
  const page = await visit(t, options);
  await page.waitForFunction(() => window.draws.length > 0);
  return page;
}

/** Waits until an element's text matches, whether or not it is in view. */
export const says = (page, id, pattern) =>
  page.waitForFunction(([id, pattern]) => pattern.test(document.getElementById(id).textContent), [id, pattern]).catch(async () => {
    assert.fail(`#${id} says "${await page.textContent(`#${id}`)}", and not ${pattern}`);
  });

export const figures = (page, pattern) => says(page, 'figures', pattern);

export async function playing(page, character, renderer = 'libvat') {
  await says(page, 'character', new RegExp(`^${character}$`));
  await figures(page, new RegExp(`^${renderer}: `));
}

export const frames = (page) => page.evaluate(() => new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done))));

/** The scene without the controls, as a list of channels. */
export async function picture(page, name) {
  await frames(page);
  const style = 'form, #keys { visibility: hidden } #stage { outline: none }';
  return decodePng(await page.screenshot({ path: path.join(PICTURES, `${name}.png`), style })).flat(2);
}

/** As a file manager does it, so that a folder arrives as a folder. */
export async function drop(page, folder) {
  const client = await page.context().newCDPSession(page);
  const data = { items: [], files: [folder], dragOperationsMask: 1 };
  for (const type of ['dragEnter', 'dragOver', 'drop'])
    await client.send('Input.dispatchDragEvent', { type, x: 500, y: 300, data });
}

/** Takes a canvas's context away, and returns a function that gives it back. */
export async function loseContext(page, id) {
  const canvas = page.locator(`#${id}`);
  const loser = await canvas.evaluateHandle((canvas) => canvas.getContext('webgl2').getExtension('WEBGL_lose_context'));
  const cause = (event, method) =>
    canvas.evaluate((canvas, [loser, event, method]) => new Promise((done) => {
      canvas.addEventListener(event, () => setTimeout(done), { once: true });
      loser[method]();
    }), [loser, event, method]);
  await cause('webglcontextlost', 'loseContext');
  return () => cause('webglcontextrestored', 'restoreContext');
}
