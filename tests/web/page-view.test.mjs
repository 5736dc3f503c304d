// Steering the page's view by touch, mouse and keys, and changing its renderer.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { LANDSCAPE, PORTRAIT, figures, loseContext, open, picture, playing } from './page-driver.mjs';
import { assertClose, difference } from './pictures.mjs';

/** Each finger goes from [x, y] to [x, y], in a few steps. */
async function swipe(page, ...fingers) {
  const client = await page.context().newCDPSession(page);
  const at = (share) => fingers.map(([[x, y], [toX, toY]], id) => ({ id, x: x + share * (toX - x), y: y + share * (toY - y) }));
  await client.send('Input.dispatchTouchEvent', { type: 'touchStart', touchPoints: at(0) });
  for (const share of [0.5, 1]) await client.send('Input.dispatchTouchEvent', { type: 'touchMove', touchPoints: at(share) });
  await client.send('Input.dispatchTouchEvent', { type: 'touchEnd', touchPoints: [] });
}

for (const [name, device, x, y] of [['portrait', PORTRAIT, 160, 130], ['landscape', LANDSCAPE, 560, 200]])
  test(`in ${name}, a hint says to pinch, and a pinch zooms about the fingers`, async (t) => {
    const page = await open(t, device);
    const home = await picture(page, 'home');
    // Five notches of the wheel zoom by 1.15^5, which is what takes 40 pixels to 80.45.
    await swipe(page, [[x - 40, y], [x - 80.45, y]], [[x + 40, y], [x + 80.45, y]]);
    const pinched = await picture(page, `pinched-${name}`);
    assert.ok(difference(pinched, home) > 10);
    assert.equal(await page.evaluate(() => visualViewport.scale), 1);
    assert.ok(await page.locator('#hint').isHidden());

    await page.reload();
    await page.getByText('Pinch to zoom').waitFor();
    await playing(page, 'fox');
    await page.locator('#libvat').dispatchEvent('wheel', { deltaY: -500, clientX: x, clientY: y });
    assertClose(await picture(page, 'wheeled'), pinched, 1);
  });

test('a finger, the mouse and the keys move the view alike, and a button resets it', async (t) => {
  const page = await open(t, { hasTouch: true });
  const home = await picture(page, 'home');
  const reset = () => page.getByText('Reset the view').click();
  await swipe(page, [[500, 200], [564, 200]]);
  const swiped = await picture(page, 'swiped');
  assert.ok(difference(swiped, home) > 10);
  await reset();
  assertClose(await picture(page, 'reset'), home, 0);
  for (const key of ['ArrowLeft', 'ArrowLeft', '+', '-']) await page.keyboard.press(key);
  assertClose(await picture(page, 'keyed'), swiped, 0.1);
  await reset();
  await page.mouse.move(500, 200);
  await page.mouse.down();
  await page.mouse.move(564, 200);
  await page.mouse.up();
  await page.mouse.move(600, 300);
  assertClose(await picture(page, 'dragged'), swiped, 0.1);
});

test('the view stays through a change of renderer, of count and of orientation', async (t) => {
  const page = await open(t);
  const home = await picture(page, 'home');
  await page.locator('#libvat').dispatchEvent('wheel', { deltaY: -300, clientX: 450, clientY: 120 });
  const zoomed = await picture(page, 'zoomed');
  assert.ok(difference(zoomed, home) > 10);
  await page.selectOption('#renderer', 'spine-webgl');
  await page.locator('#spine').waitFor();
  assertClose(await picture(page, 'spine-webgl'), zoomed, 1.5);
  await page.selectOption('#renderer', 'vat');
  for (const [count, width, height] of [[20, 400, 640], [6, 640, 400]]) {
    await page.setViewportSize({ width, height });
    await page.locator('#count').fill(`${count}`);
    await figures(page, new RegExp(`^libvat: ${count} instances in`));
  }
  assertClose(await picture(page, 'kept'), zoomed, 0.1);
});

test('each figure names its renderer, and has none of the frames of another', async (t) => {
  const page = await open(t);
  // From here on each of spine-webgl's draws takes 1,000 seconds by the page's clock.
  await page.evaluate(() => {
    const [gl, now] = [WebGL2RenderingContext.prototype, performance.now.bind(performance)];
    const { drawElements } = gl;
    let extra = 0;
    performance.now = () => now() + extra;
    gl.drawElements = function (...values) {
      extra += this.canvas.id === 'spine' ? 1e6 : 0;
      drawElements.apply(this, values);
    };
    const shown = document.getElementById('figures');
    window.readings = [];
    const note = () => window.readings.push([document.getElementById('renderer').value, shown.textContent]);
    new MutationObserver(note).observe(shown, { childList: true });
  });
  for (const [renderer, pattern] of [['spine-webgl', /^spine-webgl: 6 instances in 12 draw calls/], ['vat', /^libvat: 6 instances in 1 draw call/]]) {
    await page.selectOption('#renderer', renderer);
    await figures(page, pattern);
  }
  for (const [renderer, text] of await page.evaluate(() => window.readings.filter(([, text]) => text !== 'Loading'))) {
    const cpu = text.match(/([\d.]+) ms CPU/)?.[1];
    assert.match(text, renderer === 'vat' ? /^libvat: / : /^spine-webgl: /);
    if (cpu) assert.equal(Number(cpu) > 1e5, renderer === 'spine-webgl', text);
  }
});

for (const [id, renderer, name] of [['spine', 'spine-webgl', 'spine-webgl'], ['libvat', 'vat-lod', 'libvat with LOD']])
  test(`${name} gives no figures without its context, and draws again with it`, async (t) => {
    const page = await open(t);
    await page.selectOption('#renderer', renderer);
    await page.locator(`#${id}`).waitFor();
    const before = await picture(page, 'before-loss');
    const restore = await loseContext(page, id);
    await figures(page, /^The browser took its graphics context away/);
    for (const count of ['9', '6']) await page.locator('#count').fill(count);
    await restore();
    await playing(page, 'fox', name);
    assertClose(await picture(page, 'after-loss'), before, 0);
    assert.equal(await page.textContent('#problem'), '');
  });
