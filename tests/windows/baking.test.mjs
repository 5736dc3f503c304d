// `vat bake` on Windows gives what it gives on Linux.
import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import test from 'node:test';
import { everything } from '../gltf/model.mjs';
import { png } from '../support/png.mjs';
import { newFolder, output } from '../support/programs.mjs';
import { onDrive, outputOnWindows, runOnWindows } from './wine.mjs';

const ART = '角色 é';
const IMAGE = png(2, 1, [255, 0, 0, 255, 0, 0, 255, 255]);
const NODE = process.env.VAT_WINDOWS_NODE ?? '';

function folderOf(files) {
  const folder = fs.realpathSync(newFolder());
  for (const [name, contents] of Object.entries(files)) {
    fs.mkdirSync(path.dirname(path.join(folder, name)), { recursive: true });
    fs.writeFileSync(path.join(folder, name), contents);
  }
  return folder;
}

function folderOfSource(character) {
  const folder = folderOf({});
  fs.cpSync(`${process.env.VAT_ASSETS}/${character}/source`, path.join(folder, ART), { recursive: true });
  return folder;
}

const filesOf = (folder) => fs.readdirSync(folder).map((name) => [name, fs.readFileSync(path.join(folder, name))]);

const inputsIn = (depfile) => fs.readFileSync(depfile, 'utf8').split('\n\n')[0].split(' \\\n  ');

/** Each system samples its own bake. The poses must agree to a hundredth of the bake's tolerance. */
async function assertSamePoses(t, cwd, source, options, skin) {
  const report = JSON.parse(output('vat', ['bake', `${ART}/${source}`, '-o', 'linux', '--json', ...options], { cwd }));
  const args = ['bake', onDrive(`${cwd}/${ART}/${source}`), '-o', `${ART}\\baked\\`, '--json', ...options];
  const { clips } = JSON.parse(await outputOnWindows('vat', [...args, '--depfile', `${ART}\\vat.d`], { cwd, env: { VAT_NODE: onDrive(NODE) } }));
  const framesOf = ({ name, frames }) => [name, frames];
  assert.deepEqual(clips.map(framesOf), report.clips.map(framesOf));

  let [worst, size, count] = [0, 0, 0];
  for (const { name, duration } of clips) {
    const moments = [name, skin, ...[0, 0.23, 0.5, 0.81].map((share) => share * duration)];
    const numbersOf = (text) => JSON.parse(text).samples.flatMap(({ parts }) => parts.flatMap(({ positions }) => positions));
    const expected = numbersOf(output('vat-spine-probe', ['linux', ...moments], { cwd }));
    const actual = numbersOf(await outputOnWindows('vat-spine-probe', [`${ART}\\baked`, ...moments], { cwd }));
    assert.equal(actual.length, expected.length, name);
    expected.forEach((number, i) => {
      worst = Math.max(worst, Math.abs(actual[i] - number));
      size = Math.max(size, Math.abs(number));
    });
    count += expected.length;
  }
  t.diagnostic(`${source}: ${count} coordinates differ from Linux's by up to ${(worst / size).toPrecision(2)} of its size`);
  assert.ok(count > 1000 && worst <= 2.5e-5 * size);
}

test("the golem has Linux's poses, and levels of detail", async (t) => {
  const cwd = folderOfSource('golem');
  await assertSamePoses(t, cwd, 'golem.glb', ['--sockets', 'hand', '--pieces', 'weapons/*,belt', '--wear', 'belt'], 'default');
  const levelsOf = (folder) => JSON.parse(output('vat', ['info', folder, '--json'], { cwd })).levels.length;
  assert.equal(levelsOf(`${ART}/baked`), levelsOf('linux'));
  assert.ok(levelsOf('linux') > 1);
});

test("a Spine bake has Linux's poses", { skip: !fs.existsSync(NODE) && 'there is no Node.js for Windows' }, async (t) => {
  const cwd = folderOfSource('wisp');
  await assertSamePoses(t, cwd, 'wisp.json', ['--skin', 'é "a"=ember', '--clips', 'hit'], 'é "a"');
  const expected = ['wisp.atlas', 'wisp.json', 'wisp.png'].map((name) => `Z:${cwd}/角色\\ é/${name}`);
  assert.deepEqual(inputsIn(`${cwd}/${ART}/vat.d`).slice(1).sort(), expected);
});

test('a missing Node gets a sentence', async () => {
  const { status, stderr } = await runOnWindows('vat', ['bake', `${ART}\\wisp.json`, '-o', 'a'], { cwd: folderOfSource('wisp') });
  assert.equal(status, 1);
  assert.match(stderr, /cannot start node \(No such file.*needs Node.js 18/);
});

test("a sequence's depfile has drives and slashes, and Ninja reads it back", async () => {
  const cwd = folderOf({ [`${ART}/跑_1.png`]: IMAGE, [`${ART}/跑_2.png`]: IMAGE });
  await outputOnWindows('vat', ['bake', `${ART}\\跑_#.png`, '-o', onDrive(`${cwd}/my/asset`), '--depfile', 'vat.d'], { cwd });
  const [target, inputs] = [`Z:${cwd}/my/asset/vat.json`, ['', '/跑_1.png', '/跑_2.png'].map((name) => `Z:${cwd}/${ART}${name}`)];
  assert.deepEqual(inputsIn(`${cwd}/vat.d`), [`${target}:`, ...inputs.map((input) => input.replace(' ', '\\ '))]);

  fs.writeFileSync(`${cwd}/build.ninja`, `rule bake\n  command = true\n  deps = gcc\n  depfile = vat.d\nbuild ${target.replace(':', '$:')}: bake\n`);
  assert.equal(spawnSync('ninja', { cwd }).status, 0);
  const known = spawnSync('ninja', ['-t', 'deps'], { cwd, encoding: 'utf8' }).stdout;
  assert.deepEqual(known.trim().split('\n    ').slice(1), inputs);
});

test("a model's files are found beside it, and those outside its folder can be forbidden", async () => {
  const model = everything(IMAGE);
  const files = { [`${ART}/a.bin`]: model.binary, [`${ART}/maps/皮.png`]: IMAGE, 'skin.png': IMAGE };
  const cwd = folderOf(files);
  const bakeWith = (uri) => {
    model.json.images[0] = { uri };
    fs.writeFileSync(`${cwd}/${ART}/a.gltf`, model.gltf('a.bin'));
    return runOnWindows('vat', ['bake', `${ART}\\a.gltf`, '-o', 'asset', '--no-lod', '--no-outside-files'], { cwd });
  };
  assert.equal((await bakeWith('maps/皮.png')).status, 0);
  for (const uri of ['..\\skin.png', onDrive(`${cwd}/skin.png`)]) assert.match((await bakeWith(uri)).stderr, /skin\.png, outside its folder/);
});

test('bakes into one folder at once leave one whole asset', async () => {
  const cwd = folderOf({ 'a.png': IMAGE, 'b.png': png(1, 1, [0, 255, 0, 255]) });
  const bake = (source, folder) => outputOnWindows('vat', ['bake', source, '-o', folder], { cwd });
  await Promise.all([bake('a.png', 'a'), bake('b.png', 'b'), ...[...'ababab'].map((name) => bake(`${name}.png`, ART))]);
  const [both, a, b] = [ART, 'a', 'b'].map((folder) => JSON.stringify(filesOf(path.join(cwd, folder))));
  assert.ok(both === a || both === b);
});
