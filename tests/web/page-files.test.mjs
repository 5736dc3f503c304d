// What the page makes of the files that users give it, and of its own being missing.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { test } from 'node:test';
import { newFolder, output } from '../support/programs.mjs';
import { drop, figures, open, picture, playing, says, visit } from './page-driver.mjs';
import { ASSETS, assertClose, difference } from './pictures.mjs';

const filesIn = (folder) => fs.readdirSync(folder).filter((name) => name.includes('.')).map((name) => path.join(folder, name));
const bakeOf = (name) => filesIn(`${ASSETS}${name}`);
const sourceOf = (name) => filesIn(`${ASSETS}${name}/source`);
const pick = (page, files) => page.setInputFiles('#files', files);

function save(name, contents) {
  const file = path.join(newFolder(), name);
  fs.writeFileSync(file, contents);
  return file;
}

test('files that cannot play get advice, and the crowd plays on', async (t) => {
  const page = await open(t);
  const before = await picture(page, 'kept');
  const butManifest = bakeOf('wisp').filter((file) => !file.endsWith('vat.json'));
  const unknownFeature = JSON.stringify({ format: 'libvat', version: 1, requires: ['<b>bold</b>'] });
  for (const [files, advice] of [
    [sourceOf('wisp'), /^wisp.json is not baked yet.*"vat bake wisp.json -o wisp-baked"/],
    [sourceOf('golem'), /^golem.glb is not baked yet.*"vat bake golem.glb /],
    [`${ASSETS}golem/vat.json`, /^vat.json needs vat.mesh.json, vat-data.png, vat-atlas-0.png and vat-atlas-1.png beside it. Pick the whole folder/],
    [butManifest, /vat.json is missing. Pick the whole folder/],
    [save('hero.spine', ''), /Export it, bake the export/],
    [save('hero.zip', ''), /Unpack it/],
    [save('config.json', '{"skeleton": true}'), /^There is no baked asset here/],
    [[save('vat.json', '{"pages": '), ...butManifest], /^The page cannot play your character. vat.json/],
    [[save('vat.json', unknownFeature), ...butManifest], /requires the feature "<b>bold<\/b>"/],
  ]) {
    await pick(page, files);
    await says(page, 'problem', advice);
  }
  assert.equal(await page.locator('#problem *').count(), 0);
  await drop(page, ASSETS.slice(0, -1));
  await says(page, 'problem', /several baked assets here: fox, golem, props and wisp. Pick the folder of one/);
  assertClose(await picture(page, 'kept'), before, 0);
});

test('the same files, picked again after a new bake, play the new character', async (t) => {
  const page = await open(t);
  const fox = await picture(page, 'fox');
  const folder = newFolder();
  const bakeAndPick = async (name) => {
    for (const file of bakeOf(name)) fs.copyFileSync(file, path.join(folder, path.basename(file)));
    // Playwright's own way always fires "change". This is the browser's, which compares the paths.
    const client = await page.context().newCDPSession(page);
    const { result } = await client.send('Runtime.evaluate', { expression: 'document.getElementById("files")' });
    await client.send('DOM.setFileInputFiles', { objectId: result.objectId, files: filesIn(folder) });
  };
  const becomes = async (wanted) => {
    for (let tries = 0; !wanted(difference(await picture(page, 'rebaked'), fox)); tries++) assert.ok(tries < 30, 'the old character stays');
  };
  await bakeAndPick('wisp');
  await becomes((change) => change > 10);
  await bakeAndPick('fox');
  await becomes((change) => change < 0.5);
});

test('a baked asset and then its export give the comparison, whatever lies beside them', async (t) => {
  const page = await open(t, { instances: 12 });
  const stray = save('config.json', '{"skeleton": {"bones": []}}');
  const older = save('old.json', fs.readFileSync(`${ASSETS}wisp/source/wisp.json`, 'utf8').replace('4.2.43', '3.8.99'));
  await pick(page, bakeOf('wisp'));
  await playing(page, 'your character');
  const ours = await picture(page, 'ours');
  await page.selectOption('#renderer', 'spine-webgl');
  await says(page, 'problem', /needs this character's Spine 4.2 export/);
  await playing(page, 'your character');
  for (const [files, advice] of [
    [sourceOf('fox'), /^fox.json is not what this character was baked from.*"vat bake fox.json/],
    [`${ASSETS}wisp/source/wisp.json`, /^wisp.json came without an atlas/],
    [sourceOf('wisp').filter((file) => !file.endsWith('.png')), /^wisp.atlas needs its page wisp.png/],
    [[older, `${ASSETS}wisp/source/wisp.atlas`], /^old.json is from Spine 3.8/],
  ]) {
    await pick(page, files);
    await says(page, 'problem', advice);
  }
  await pick(page, [stray, older, ...sourceOf('fox'), ...sourceOf('wisp')]);
  await playing(page, 'wisp', 'spine-webgl');
  assertClose(await picture(page, 'theirs'), ours, 2);
});

test('a picked folder gives its name, and brings the export inside it, with joined skins', async (t) => {
  const page = await open(t, { instances: 12 });
  const folder = path.join(newFolder(), 'lantern');
  output('vat', ['bake', `${ASSETS}wisp/source/wisp.json`, '-o', folder, '--skin', 'ember+frost', '--clips', 'idle']);
  fs.cpSync(`${ASSETS}wisp/source`, path.join(folder, 'source'), { recursive: true });
  fs.writeFileSync(path.join(folder, 'config.json'), '{}');
  const [chooser] = await Promise.all([page.waitForEvent('filechooser'), page.getByText('Open a folder').click()]);
  await chooser.setFiles(folder);
  await playing(page, 'lantern');
  const ours = await picture(page, 'ours');
  fs.rmSync(folder, { recursive: true });
  await page.selectOption('#renderer', 'spine-webgl');
  await playing(page, 'lantern', 'spine-webgl');
  assertClose(await picture(page, 'theirs'), ours, 2);
});

const without = (file) => (page) => page.route(`**/${file}`, (route) => route.fulfill({ status: 404 }));
const lacking = (script) => (page) => page.addInitScript(script);

for (const [name, prepare, sentence] of [
  ['WebGL2', lacking('HTMLCanvasElement.prototype.getContext = () => null'), /^This page needs WebGL2/],
  ['WebAssembly', lacking('delete window.WebAssembly'), /^This page needs WebAssembly/],
  ['a script', without('files.mjs'), /^The page could not load all of its scripts/],
  ['vat.js', without('vat.js'), /^The page could not load its file vat.js\./],
  ['vat.wasm', without('vat.wasm'), /^The page could not load its file vat.wasm\./],
  ["the fox's data", without('fox/vat-data.png'), /^The page could not load its file fox\/vat-data.png\./],
])
  test(`without ${name}, the page says so and is no longer loading`, async (t) => {
    const page = await visit(t, { prepare, expected: /wasm/ });
    await says(page, 'problem', sentence);
    assert.ok(await page.locator('#problem').isVisible());
    assert.ok(await page.getByText('Loading').isHidden());
  });

test('a scene or a renderer whose file is missing leaves the page as it was', async (t) => {
  const page = await open(t, { prepare: (page) => page.route(/golem|spine-webgl/, (route) => route.abort()) });
  for (const [id, choice, earlier, sentence] of [
    ['#scene', 'army', 'crowd', /could not load its file golem\/vat.json/],
    ['#renderer', 'spine-webgl', 'vat', /^This site has no spine-webgl/],
  ]) {
    await page.selectOption(id, choice);
    await says(page, 'problem', sentence);
    await figures(page, /^libvat: 6 instances in 1 draw call/);
    assert.equal(await page.inputValue(id), earlier);
  }
});
