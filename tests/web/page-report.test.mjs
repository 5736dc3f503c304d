// The benchmark and the self-check as users meet them, and the panel on a small screen.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import { test } from 'node:test';
import { LANDSCAPE, PORTRAIT, drop, open, picture, playing, says } from './page-driver.mjs';
import { ASSETS, assertClose } from './pictures.mjs';

const CLIPBOARD = { permissions: ['clipboard-read', 'clipboard-write'] };
const FINGER = 44;
const HEADER = fs.readFileSync(new URL('../../include/vat/vat.h', import.meta.url), 'utf8');
const VERSION = ['MAJOR', 'MINOR', 'PATCH'].map((part) => HEADER.match(`VAT_VERSION_${part} (\\d+)`)[1]).join('.');

// Stands in for the self-check, which has tests of its own. It waits halfway for finishCheck().
const HELD_CHECK = `
  export async function runSelfCheck({ onProgress, signal }) {
    onProgress(1, 2);
    await new Promise((done, failed) => {
      window.finishCheck = done;
      signal.addEventListener('abort', () => failed(signal.reason));
    }).finally(() => delete window.finishCheck);
    return [{ feature: 'fades', passed: true, detail: '' }, { feature: 'masks', passed: false, detail: 'blank' }];
  }
  export const describeSelfCheck = (results) => results.map((it) => it.feature + ' ' + it.passed).join('\\n');`;

const holdCheck = (page) => page.route('**/self-check.mjs', (route) => route.fulfill({ contentType: 'text/javascript', body: HELD_CHECK }));
const checkIsHeld = (page) => page.waitForFunction(() => window.finishCheck);
const finishCheck = (page) => checkIsHeld(page).then(() => page.evaluate(() => window.finishCheck()));
const clipboard = (page) => says(page, 'copy', /Copied/).then(() => page.evaluate(() => navigator.clipboard.readText()));
const focused = (page) => page.evaluate(() => document.activeElement.id);

/** Each control that shows is of a finger's size, and on top and on the screen once its list is scrolled. */
async function assertReachable(page, within, least) {
  const controls = await page.locator(within).locator('button:visible, select:visible, [type=range], .switch:visible').all();
  assert.ok(controls.length >= least, `${within} has ${controls.length} controls`);
  for (const control of controls) {
    const found = await control.evaluate((element) => {
      element.scrollIntoView({ block: 'nearest' });
      const { left, top, right, bottom, width, height } = element.getBoundingClientRect();
      const corners = [[left + 6, top + 6], [right - 6, bottom - 6]];
      const onTop = corners.every(([x, y]) => element.contains(document.elementFromPoint(x, y)));
      return { name: element.id || element.textContent, side: Math.min(width, height), onTop };
    });
    assert.ok(found.onTop && found.side >= FINGER, JSON.stringify(found));
  }
}

for (const [name, device] of [['landscape', LANDSCAPE], ['portrait', PORTRAIT]])
  test(`in ${name}, a finger reaches every control, scrolls the panel and closes it`, async (t) => {
    const page = await open(t, { ...device, prepare: holdCheck });
    await page.setInputFiles('#files', `${ASSETS}golem/vat.json`);
    await says(page, 'problem', /whole folder/);
    const { x, y } = await page.locator('#problem').boundingBox();
    const client = await page.context().newCDPSession(page);
    for (const [type, down] of [['touchStart', 70], ['touchMove', 40], ['touchMove', 10], ['touchEnd']])
      await client.send('Input.dispatchTouchEvent', { type, touchPoints: down ? [{ x: x + 20, y: y + down }] : [] });
    await page.waitForFunction(() => document.getElementById('scroller').scrollTop > 0);
    await assertReachable(page, '#panel', 9);

    await page.tap('#self-check');
    await assertReachable(page, '#report', 1);
    await finishCheck(page);
    await page.locator('#copy').waitFor();
    await assertReachable(page, '#report', 2);
    await page.tap('#close');

    await page.tap('#fold');
    await page.locator('#controls').waitFor({ state: 'hidden' });
    assert.ok((await page.locator('#panel').boundingBox()).height < 100);
    await page.tap('#fold');
    await page.locator('#benchmark').waitFor();
  });

test('the keyboard alone reaches every control, and copies a result', async (t) => {
  const page = await open(t, { viewport: LANDSCAPE.viewport, prepare: holdCheck, ...CLIPBOARD });
  const chooser = page.waitForEvent('filechooser');
  const stops = ['fold', 'count', 'scene', 'renderer', 'paused', 'benchmark', 'self-check', 'pick-folder', 'pick-files', 'stage'];
  for (const id of stops) {
    await page.keyboard.press('Tab');
    assert.equal(await focused(page), id);
  }
  await page.keyboard.press('Shift+Tab');
  await Promise.all([chooser, page.keyboard.press('Enter')]);
  for (const key of ['Shift+Tab', 'Shift+Tab', 'Enter']) await page.keyboard.press(key);
  await finishCheck(page);
  await says(page, 'status', /^1 of 2 features failed/);
  await page.keyboard.press('Enter');
  assert.match(await clipboard(page), /^fades true\nmasks false\nCharacter: fox /);
  await page.keyboard.press('Escape');
  assert.equal(await focused(page), 'self-check');
});

test('the benchmark keeps its conditions, shows its progress, and is copied only whole', async (t) => {
  const page = await open(t, { ...LANDSCAPE, ...CLIPBOARD, prepare: holdCheck });
  await drop(page, `${ASSETS}wisp`);
  await playing(page, 'wisp');
  await page.evaluate(() => {
    const gl = WebGL2RenderingContext.prototype;
    const { readPixels } = gl;
    window.measured = new Set();
    gl.readPixels = function (...values) {
      window.measured.add(`${this.canvas.id} ${this.drawingBufferWidth} x ${this.drawingBufferHeight}`);
      readPixels.apply(this, values);
    };
  });
  await page.tap('#benchmark');
  await says(page, 'status', /^Timing/);
  await page.setViewportSize({ width: 340, height: 750 });
  await page.locator('#count').evaluate((slider) => {
    slider.value = 30;
    slider.dispatchEvent(new Event('input'));
  });
  await checkIsHeld(page);
  assert.equal(await page.textContent('#status'), 'Checking each feature (step 4 of 4)');
  assert.equal(await page.locator('#progress').evaluate((bar) => bar.position), 3.5 / 4);
  assert.ok(await page.locator('#copy').isHidden());
  assert.deepEqual(await page.evaluate(() => [...window.measured]), ['libvat 750 x 340', 'spine 750 x 340']);
  await finishCheck(page);
  await page.tap('#copy');
  const times = 'CPU [\\d.]+ ms, frame [\\d.]+ ms';
  const lines = [
    'The crowd: 6 instances, 750 x 340',
    'Character: wisp \\(2D, \\d+ vertices, 5 clips\\)',
    `vat: draw calls 1, ${times}`,
    `vat-lod: draw calls 1, ${times}`,
    `spine-webgl: draw calls \\d+, ${times}`,
    `Library: libvat ${VERSION}`,
    'GL: .*SwiftShader.*',
    'Browser: Mozilla.*',
    'fades true',
    'masks false',
  ];
  assert.match(await clipboard(page), new RegExp(`^${lines.join('\n')}$`));
  await page.waitForFunction(() => document.getElementById('libvat').width === 340 && `${window.draws}` === '30');
});

test('a cancelled benchmark or self-check leaves no result, and the view as it was', async (t) => {
  const page = await open(t, { prepare: holdCheck });
  await page.locator('#libvat').dispatchEvent('wheel', { deltaY: -300, clientX: 450, clientY: 120 });
  const before = await picture(page, 'before-cancel');
  await page.click('#benchmark');
  await page.waitForFunction(() => document.getElementById('progress').value > 0);
  await page.click('#cancel');
  await playing(page, 'fox');
  await page.click('#self-check');
  await checkIsHeld(page);
  await page.keyboard.press('Escape');
  await playing(page, 'fox');
  assert.equal(await page.inputValue('#result'), '');
  assert.equal(await page.textContent('#problem'), '');
  assertClose(await picture(page, 'after-cancel'), before, 0);
});

test('the real self-check starts from its button, and is fetched no sooner', async (t) => {
  const fetched = [];
  const page = await open(t, { prepare: (page) => page.on('request', (request) => fetched.push(request.url())) });
  assert.deepEqual(fetched.filter((url) => url.includes('/check/')), []);
  await page.click('#self-check');
  await page.waitForFunction(() => document.getElementById('progress').value > 0);
  await page.keyboard.press('Escape');
  await playing(page, 'fox');
  assert.equal(await page.textContent('#problem'), '');
});

test('a self-check that cannot be loaded says so in the result', async (t) => {
  const page = await open(t, { prepare: (page) => page.route('**/self-check.mjs', (route) => route.abort()) });
  await page.click('#self-check');
  await says(page, 'status', /could not be run/);
  assert.match(await page.inputValue('#result'), /^Self-check: not run. The page could not load its file check\/self-check.mjs/);
});
