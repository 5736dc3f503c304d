// The page in headless Chromium. scripts/web --test runs this.
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { after, test } from 'node:test';
import { fileURLToPath } from 'node:url';
import { chromium } from 'playwright-core';
import { serve } from '../../bench/web/serve.mjs';
import { bake } from '../gltf/vat.mjs';
import { decodePng } from '../support/png.mjs';
import { everything } from './balls.mjs';

const SIZE = { width: 640, height: 400 };
const ASSETS = fileURLToPath(new URL('../../assets/', import.meta.url));
const PICTURES = path.join(process.env.VAT_SITE, '../pictures');
fs.mkdirSync(PICTURES, { recursive: true });

const site = await serve(process.env.VAT_SITE, 0);
const browser = await chromium.launch({
  executablePath: process.env.CHROMIUM,
  args: ['--use-angle=swiftshader', '--enable-unsafe-swiftshader'],
});
after(() => browser.close().then(site.close));

// Runs in the page: each frame's draws, as the number of instances in each.
function wrapWebGl() {
  const gl = WebGL2RenderingContext.prototype;
  let draws = [];
  for (const name of ['drawArrays', 'drawElements', 'drawRangeElements', 'drawArraysInstanced', 'drawElementsInstanced', 'clear']) {
    const real = gl[name];
    gl[name] = function (...values) {
      if (name === 'clear') window.draws = draws = [];
      else draws.push(name.endsWith('Instanced') ? values.at(-1) : 1);
      return real.apply(this, values);
    };
  }
}

const drawn = (page, count) => page.waitForFunction((n) => `${window.draws}` === `${n}`, count);
const frames = (page) => page.evaluate(() => new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done))));

async function open(t, instances, options = {}) {
  const page = await browser.newPage({ viewport: SIZE, ...options });
  const complaints = [];
  page.on('pageerror', (error) => complaints.push(error.message));
  page.on('console', (message) => /INVALID|error/i.test(message.text()) && complaints.push(message.text()));
  t.after(async () => {
    await page.close();
    assert.deepEqual(complaints, []);
  });
  page.setDefaultTimeout(90_000);
  await page.addInitScript(wrapWebGl);
  await page.goto(`${site.url}?paused${instances ? `&instances=${instances}` : ''}`);
  await drawn(page, instances ?? 2000);
  return page;
}

async function picture(page, name) {
  await frames(page);
  const png = await page.screenshot({ path: path.join(PICTURES, `${name}.png`), style: 'form { visibility: hidden }' });
  return decodePng(png).flat(2);
}

function nativePicture(program, asset, instances, ...flags) {
  const file = path.join(PICTURES, 'native.png');
  const args = ['--asset', asset, '--instances', instances, '--size', `${SIZE.width}x${SIZE.height}`, ...flags];
  execFileSync(path.join(process.env.VAT_BIN, program), [...args, '--headless', '--frames', 1, '--screenshot', file], { stdio: 'ignore' });
  return decodePng(fs.readFileSync(file)).flat(2);
}

// The mean difference of a channel. A crowd and its bare background differ by over 12.
function assertClose(a, b, limit) {
  const difference = a.reduce((sum, value, i) => sum + Math.abs(value - b[i]), 0) / a.length;
  const ink = a.reduce((sum, value, i) => sum + Math.abs(value - [31, 36, 48][i % 3]), 0) / a.length;
  assert.ok(ink > 12 && difference <= limit, `they differ by ${difference}, and from nothing by ${ink}`);
}

// As a file manager does it, so that a folder arrives as a folder.
async function drop(page, folder) {
  const client = await page.context().newCDPSession(page);
  const data = { items: [], files: [folder], dragOperationsMask: 1 };
  for (const type of ['dragEnter', 'dragOver', 'drop'])
    await client.send('Input.dispatchDragEvent', { type, x: 500, y: 300, data });
}

test('2,000 instances take one draw, look as they do natively, and outlive their context', async (t) => {
  const page = await open(t);
  const before = await picture(page, 'crowd');
  assertClose(before, nativePicture('vat-stress', `${ASSETS}fox`, 2000), 1.5);
  await page.getByText('2000 instances in 1 draw call').waitFor();
  await page.screenshot({ path: path.join(PICTURES, 'page.png') });
  await page.evaluate(async () => {
    const canvas = document.getElementById('libvat');
    const event = (name) => new Promise((done) => canvas.addEventListener(name, () => setTimeout(done, 200)));
    const loser = canvas.getContext('webgl2').getExtension('WEBGL_lose_context');
    loser.loseContext();
    await event('webglcontextlost');
    loser.restoreContext();
    await event('webglcontextrestored');
  });
  assertClose(await picture(page, 'restored'), before, 0);
});

test('the slider sets the count, and time passes unless paused', async (t) => {
  const page = await open(t, 50);
  await page.locator('#count').fill('300');
  await drawn(page, 300);
  const still = await picture(page, 'slider');
  await page.locator('#paused').uncheck();
  assert.notDeepEqual(await picture(page, 'slider'), still);
});

test('the canvas follows the window, in the pixels of a dense screen', async (t) => {
  const page = await open(t, 20, { deviceScaleFactor: 2 });
  await page.setViewportSize({ width: 300, height: 500 });
  await page.waitForFunction(() => {
    const { width, height } = document.getElementById('libvat');
    return width === 600 && height === 1000;
  });
});

test('dropped folders play, in 2D and 3D, and with LOD', async (t) => {
  const page = await open(t, 150);
  for (const [name, ...flags] of [['golem'], ['wisp'], ['wisp', '--lod']]) {
    const before = await picture(page, 'dropped');
    await (flags.length ? page.selectOption('#renderer', 'vat-lod') : drop(page, `${ASSETS}${name}`));
    for (let tries = 0; tries < 50 && `${await picture(page, 'dropped')}` === `${before}`; tries++);
    assertClose(await picture(page, name + flags), nativePicture('vat-stress', `${ASSETS}${name}`, 150, ...flags), 1.5);
  }
});

test('emissive and normal maps look as they do natively', async (t) => {
  const { folder } = bake(everything(), '--no-lod');
  const page = await open(t, 20);
  const before = await picture(page, 'dropped');
  await drop(page, folder);
  for (let tries = 0; tries < 50 && `${await picture(page, 'dropped')}` === `${before}`; tries++);
  assertClose(await picture(page, 'materials'), nativePicture('vat-stress', folder, 20), 0.2);
});

test('the army looks as it does natively, with shadows and its levels coloured', async (t) => {
  const page = await open(t, 100);
  await page.locator('#levels').dispatchEvent('click');
  await page.selectOption('#scene', 'army');
  await page.getByLabel('Colour the levels').waitFor();
  assertClose(await picture(page, 'army'), nativePicture('vat-lit', `${ASSETS}golem`, 100, '--color-levels', '--uniform'), 1.5);
});

test("a bad folder's error stays text, and the crowd plays on", async (t) => {
  const page = await open(t, 20);
  const before = await picture(page, 'kept');
  const manifest = JSON.stringify({ format: 'libvat', version: 1, requires: ['<b>bold</b>'] });
  await page.locator('#files').setInputFiles({ name: 'vat.json', mimeType: 'application/json', buffer: Buffer.from(manifest) });
  await page.getByText('requires the feature "<b>bold</b>"').waitFor();
  assert.equal(await page.locator('#problem *').count(), 0);
  assertClose(await picture(page, 'kept'), before, 0);
});

test('spine-webgl shows the same crowd, and the benchmark can be copied', async (t) => {
  const page = await open(t, 40, { permissions: ['clipboard-read', 'clipboard-write'] });
  const ours = await picture(page, 'ours');
  await page.selectOption('#renderer', 'spine-webgl');
  await page.locator('#spine').waitFor();
  assertClose(await picture(page, 'spine-webgl'), ours, 1.5);
  await page.click('#benchmark');
  await page.waitForFunction(() => document.getElementById('result').value.includes('Mozilla'));
  await page.click('#copy');
  const copied = await page.evaluate(() => navigator.clipboard.readText());
  for (const name of ['vat', 'vat-lod', 'spine-webgl'])
    assert.match(copied, new RegExp(`^${name}: draw calls \\d+, CPU [\\d.]+ ms, frame [\\d.]+ ms$`, 'm'));
});
