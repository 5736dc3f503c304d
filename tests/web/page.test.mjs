// What the page draws, in headless Chromium. scripts/web --test runs this.
import assert from 'node:assert/strict';
import path from 'node:path';
import { test } from 'node:test';
import { bake } from '../gltf/vat.mjs';
import { everything } from './balls.mjs';
import { drop, figures, frames, open, picture, playing } from './page-driver.mjs';
import { ASSETS, PICTURES, assertClose, nativePicture } from './pictures.mjs';

const drawn = (page, count) => page.waitForFunction((n) => `${window.draws}` === `${n}`, count);

// drawing.test.mjs holds each scene to its native picture, in every browser.
test('it starts with 2,000 instances in one draw, and says so', async (t) => {
  const page = await open(t, { instances: null });
  await figures(page, /^libvat: 2000 instances in 1 draw call/);
  await drawn(page, 2000);
  await page.screenshot({ path: path.join(PICTURES, 'page.png') });
});

test('the slider sets the count, and time passes unless paused', async (t) => {
  const page = await open(t, { instances: 50 });
  await page.locator('#count').fill('300');
  await drawn(page, 300);
  const still = await picture(page, 'slider');
  await page.locator('#paused').uncheck();
  assert.notDeepEqual(await picture(page, 'slider'), still);
});

test('the canvas follows the window, in the pixels of a dense screen', async (t) => {
  const page = await open(t, { instances: 20, deviceScaleFactor: 2 });
  await page.setViewportSize({ width: 300, height: 500 });
  await page.waitForFunction(() => {
    const { width, height } = document.getElementById('libvat');
    return width === 600 && height === 1000;
  });
});

test('dropped folders play, in 2D and 3D, and with LOD', async (t) => {
  const page = await open(t, { instances: 150 });
  for (const [name, ...flags] of [['golem'], ['wisp'], ['wisp', '--lod']]) {
    await (flags.length ? page.selectOption('#renderer', 'vat-lod') : drop(page, `${ASSETS}${name}`));
    await playing(page, name, flags.length ? 'libvat with LOD' : 'libvat');
    assertClose(await picture(page, name + flags), nativePicture('vat-stress', `${ASSETS}${name}`, 150, ...flags), 1.5);
  }
});

test('emissive and normal maps look as they do natively', async (t) => {
  const { folder } = bake(everything(), '--no-lod');
  const page = await open(t, { instances: 20 });
  await drop(page, folder);
  await playing(page, 'asset');
  assertClose(await picture(page, 'materials'), nativePicture('vat-stress', folder, 20), 0.2);
});

test('each scene brings its own characters and controls', async (t) => {
  const page = await open(t, { instances: 10, query: '&scene=battle' });
  await playing(page, 'fox and wisp', 'libvat with LOD');
  assert.ok(await page.locator('#spine-option').isDisabled());
  await page.selectOption('#scene', 'army');
  await page.getByLabel('Colour the levels').check();
  await page.selectOption('#scene', 'crowd');
  await playing(page, 'fox', 'libvat with LOD');
});

test("the battle's units move and are culled, and far ones are flipbooks", async (t) => {
  const page = await open(t, { instances: 100, query: '&scene=battle', viewport: { width: 160, height: 120 } });
  await figures(page, /in 1 draw call[^]*\n100 in view, 100 as flipbooks/);
  // Clips alone play with no upload, so a frame that uploads is one in which units moved.
  const uploads = () => frames(page).then(() => page.evaluate(() => window.uploads));
  const still = await uploads();
  assert.equal(await uploads(), still);
  await page.locator('#paused').dispatchEvent('click');
  await page.waitForFunction((before) => window.uploads > before + 10, still);
  for (let i = 0; i < 12; i++) await page.locator('#stage').dispatchEvent('keydown', { key: '+' });
  await figures(page, /in 1 draw call[^]*\n[1-4]?\d in view, 0 as flipbooks/);
});

test("the battle's fades read only state that the browser has at hand", async (t) => {
  const page = await open(t, { instances: 100, query: '&scene=battle', viewport: { width: 160, height: 120 } });
  await page.selectOption('#renderer', 'vat', { force: true }); // Only meshes fade in an offscreen pass.
  await playing(page, 'fox and wisp');
  await page.evaluate(() => window.reads.clear());
  await page.locator('#paused').dispatchEvent('click');
  await page.waitForFunction(() => window.reads.size > 0);
  const others = await page.evaluate(() => {
    const { DRAW_FRAMEBUFFER_BINDING, READ_FRAMEBUFFER_BINDING, VIEWPORT } = WebGL2RenderingContext;
    return [...window.reads].filter((name) => ![DRAW_FRAMEBUFFER_BINDING, READ_FRAMEBUFFER_BINDING, VIEWPORT].includes(name));
  });
  assert.deepEqual(others, []);
});

test('a picked character fights the battle, until the user goes back', async (t) => {
  const page = await open(t, { instances: 10, query: '&scene=battle' });
  await drop(page, `${ASSETS}golem`);
  await playing(page, 'golem', 'libvat with LOD');
  await figures(page, /10 in view/);
  await page.click('#forget');
  await playing(page, 'fox and wisp', 'libvat with LOD');
});
