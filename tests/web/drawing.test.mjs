// What the page draws, in the browser that VAT_BROWSER names. scripts/web --test BROWSER runs this.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { after, test } from 'node:test';
import { describeSelfCheck } from '../../bench/web/check/self-check.mjs';
import { serve } from '../../bench/web/serve.mjs';
import { decodePng } from '../support/png.mjs';
import { newFolder } from '../support/programs.mjs';
import { startBrowser } from './drawing-browsers.mjs';
import { ASSETS, PICTURES, SIZE, assertClose, difference, ink, nativePicture } from './pictures.mjs';

const NAME = process.env.VAT_BROWSER;
const LOST_CONTEXT = /context.* lost|CONTEXT_LOST/i;
// Chromium remarks on any reading of pixels, and Firefox on any filtered shadow map.
const REMARK = /GPU stall due to ReadPixels|Depth texture comparison requests/;

const root = newFolder();
fs.symlinkSync(process.env.VAT_SITE, path.join(root, 'site'));
fs.copyFileSync(new URL('drawing-probe.mjs', import.meta.url), path.join(root, 'probe.mjs'));
fs.writeFileSync(path.join(root, 'index.html'), '<!doctype html><link rel="icon" href="data:,"><body>');

const server = await serve(root, 0);
const heard = [];
const browser = await startBrowser(NAME, new URL(server.url), (message) => heard.push(message));
const stop = () => browser.close().finally(server.close);

/** Calls a function of drawing-probe.mjs in the browser. */
const probe = (...call) => browser.evaluate(([name, ...values]) => import('/probe.mjs').then((it) => it[name](...values)), call);

await browser.open(server.url);
const { renderer, problem } = await probe('findRenderer');
if (!renderer) {
  console.log(`Skipped: ${NAME} ${browser.version} gives no WebGL2 here: ${problem}`);
  await stop();
  process.exit(77);
}
console.log(`${NAME} ${browser.version}, on ${renderer}`);
after(stop);

/** A test in a fresh document, which may leave no error, and no warning but those `expected`. */
function quietTest(name, body, expected = REMARK) {
  test(name, async (t) => {
    await browser.open(server.url);
    heard.length = 0;
    await body(t);
    const complaints = [...(await probe('complaints')), ...heard];
    assert.deepEqual(complaints.filter((text) => !REMARK.test(text) && !expected.test(text)), []);
  });
}

const openPage = (instances, scene = 'crowd') => probe('openPage', `site/?paused&instances=${instances}&scene=${scene}`, SIZE.width, SIZE.height);

async function picture(name) {
  const png = Buffer.from((await probe('picture')).split(',')[1], 'base64');
  fs.writeFileSync(path.join(PICTURES, `${NAME}-${name}.png`), png);
  return decodePng(png).flat(2);
}

test('a wrong call of WebGL is noticed', async () => {
  await openPage(1);
  await probe('misuseWebGl');
  assert.deepEqual(await probe('complaints'), ['GL error 0x500']);
  while (NAME !== 'webkit' && !heard.some((text) => /enable/.test(text))) await probe('nextFrame');
});

quietTest('2,000 instances take one draw, and look as they do natively', async () => {
  await openPage(2000);
  assert.deepEqual(await probe('drawsOfFrame'), [2000]);
  assertClose(await picture('crowd'), nativePicture('vat-stress', `${ASSETS}fox`, 2000), 1.5);
});

quietTest('the army looks as it does natively, with shadows and its levels coloured', async () => {
  await openPage(100, 'army');
  await probe('toggle', 'levels');
  assertClose(await picture('army'), nativePicture('vat-lit', `${ASSETS}golem`, 100, '--color-levels', '--uniform'), 1.5);
});

// With 560 units the page's field is as large as the sample's.
quietTest('the battle looks as it does natively, and plays on in one draw', async () => {
  await openPage(560, 'battle');
  const first = await picture('battle');
  assertClose(first, nativePicture('vat-stress', `${ASSETS}fox`, 560, '--asset', `${ASSETS}wisp`, '--battle'), 2.5);
  assert.equal((await probe('drawsOfFrame')).length, 1);
  await probe('toggle', 'paused');
  await probe('playUntilFade');
  const later = await picture('battle-later');
  assert.ok(ink(later) > 12 && difference(first, later) > 2.5);
});

quietTest('a lost context comes back with the same picture', async () => {
  await openPage(200);
  const before = await picture('before-loss');
  await probe('loseAndRestoreContext');
  assertClose(await picture('restored'), before, 0);
}, LOST_CONTEXT);

quietTest('the self-check passes for every feature, and can be stopped', async (t) => {
  const { results, progress } = await probe('selfCheck');
  const total = results.length;
  describeSelfCheck(results).split('\n').forEach((line) => t.diagnostic(line));
  assert.deepEqual(results.filter(({ passed }) => !passed), []);
  assert.equal(total, fs.readdirSync(new URL('../../bench/web/check/data/pictures', import.meta.url)).length);
  assert.deepEqual(progress, Array.from({ length: total + 1 }, (_, done) => [done, total]));
  assert.deepEqual(await probe('selfCheck', 2), { error: 'AbortError', progress: progress.slice(0, 3) });
});

quietTest('the self-check names the features that a faulty driver spoils, and no others', async (t) => {
  await probe('spoilDriver');
  const { results } = await probe('selfCheck');
  const failures = describeSelfCheck(results).split('\n').filter((line) => line.startsWith('FAILED'));
  failures.forEach((line) => t.diagnostic(line));
  const expected = [
    /^FAILED clipping: \d{3} of 9216 pixels are wrong, by up to \d+ of 255/,
    /^FAILED large addresses: \d{3} of 9216 pixels are wrong/,
    /^FAILED highlights: GL could not compile the vertex shader: .*no_such_type/,
    /^FAILED host shading: the WebGL context was lost$/,
  ];
  assert.equal(failures.length, expected.length, failures.join('\n'));
  expected.forEach((pattern, i) => assert.match(failures[i], pattern));
}, /context.* lost|CONTEXT_LOST|no_such_type|linkProgram/i);
