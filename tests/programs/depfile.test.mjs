// `vat bake --depfile` lists what each kind of bake read, and nothing else.
import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import test from 'node:test';
import { Fbx } from '../gltf/ascii-fbx.mjs';
import { everything } from '../gltf/model.mjs';
import { missingLibrary, save } from '../gltf/vat.mjs';
import { worm } from '../levels/worm.mjs';
import { png } from '../support/png.mjs';
import { newFolder, output, run } from '../support/programs.mjs';

const IMAGE = png(2, 1, [255, 0, 0, 255, 0, 0, 255, 255]);
const BAKE = ['bake', '-o', 'asset', '--depfile', 'asset/vat.d'];

function folderOf(files) {
  const folder = fs.realpathSync(newFolder());
  for (const [name, contents] of Object.entries({ 'spare/unused.png': IMAGE, ...files })) {
    fs.mkdirSync(path.dirname(path.join(folder, name)), { recursive: true });
    fs.writeFileSync(path.join(folder, name), contents);
  }
  return folder;
}

/** The bake must list exactly `files` and `folders`. */
function assertReads(files, args, folders = []) {
  const cwd = folderOf(files);
  output('vat', [...BAKE, ...args], { cwd });
  const [rule, emptyRules] = fs.readFileSync(`${cwd}/asset/vat.d`, 'utf8').split('\n\n');
  const [target, ...inputs] = rule.split(' \\\n  ');
  assert.equal(target, 'asset/vat.json:');
  assert.equal(emptyRules, inputs.map((input) => `${input}:\n`).join(''));
  assert.deepEqual(inputs.sort(), [...Object.keys(files), ...folders].map((name) => path.join(cwd, name)).sort());
}

test("Spine's skeleton, atlas and pages", () => {
  const read = (name) => [`art/${name}`, fs.readFileSync(`${process.env.VAT_ASSETS}/wisp/source/${name}`)];
  const files = Object.fromEntries(['wisp.json', 'wisp.atlas', 'wisp.png'].map(read));
  assertReads(files, ['art/wisp.json', '--skin', 'ember', '--clips', 'hit', '--fps', 2]);
});

test("Spine's loose images", () => {
  const skeleton = JSON.stringify({
    skeleton: { spine: '4.2.00' },
    bones: [{ name: 'root' }],
    slots: [{ name: 'body', bone: 'root', attachment: 'red' }],
    skins: [{ name: 'default', attachments: { body: { red: { width: 2, height: 1 } } } }],
    animations: { still: {} },
  });
  assertReads({ 'hero.json': skeleton, 'spare/red.png': IMAGE }, ['hero.json', '--images', 'spare']);
});

test("a sprite's picture, and a sequence's pictures with their folder", () => {
  assertReads({ 'tree.png': IMAGE }, ['spare/../tree.png']);
  assertReads({ 'art/run_1.png': IMAGE, 'art/run_2.png': IMAGE }, ['art/run_#.png'], ['art']);
});

const skip = missingLibrary(worm({ rings: 2 }));

test("glTF's buffers and images, and --animations", { skip }, () => {
  const model = everything(IMAGE);
  model.json.images[0] = { uri: 'maps/skin.png' };
  const files = { 'a.gltf': model.gltf('a.bin'), 'a.bin': model.binary, 'maps/skin.png': IMAGE };
  assertReads({ ...files, 'more.gltf': model.gltf('more.bin'), 'more.bin': model.binary }, ['a.gltf', '--animations', 'more.gltf', '--no-lod']);
});

test("the artist's levels", { skip }, () => {
  assertReads({ 'a.glb': worm({ rings: 6 }).glb(), 'far.glb': worm({ rings: 3 }).glb() }, ['a.glb', '--lod', 'far.glb', '--lod-errors', 1]);
});

const wall = new Fbx();
const wallModel = wall.model('wall', 'Mesh', {});
wall.square(wallModel);
wall.material(wallModel, {}, 'C:\\art\\skin.png');

test("FBX's textures, where they were found", { skip: missingLibrary(save('wall.fbx', wall.text())) }, () => {
  assertReads({ 'wall.fbx': wall.text(), 'textures/SKIN.PNG': IMAGE }, ['wall.fbx', '--no-lod']);
});

test('Make reads odd names back, and goes on when an input is gone', { skip: !!spawnSync('make', ['-v']).error && 'Make is missing' }, () => {
  for (const name of ['a b.png', 'a#b.png', '$a$(b).png', 'a:b.png', 'a\\ b.png', 'a\\b.png', '贴图.png']) {
    const cwd = folderOf({ [name]: IMAGE, Makefile: 'my\\ asset/vat.json:\n\ttrue\ninclude vat.d\n' });
    const isStale = () => spawnSync('make', ['--question'], { cwd }).status;
    output('vat', ['bake', name, '-o', 'my asset/', '--depfile', 'vat.d'], { cwd });
    assert.equal(isStale(), 0, name);
    fs.utimesSync(path.join(cwd, 'my asset/vat.json'), 1, 1);
    assert.equal(isStale(), 1, name);
    fs.rmSync(path.join(cwd, name));
    assert.equal(isStale(), 1, name);
  }
});

test('a failed bake writes no depfile, and one that cannot be written is a failure', () => {
  const cwd = folderOf({ 'a.png': IMAGE, 'a\nb.png': IMAGE, 'bad.png': 'no picture' });
  for (const [source, depfile, status, cause] of [
    ['bad.png', 'vat.d', 1, /bad\.png/],
    ['a\nb.png', 'vat.d', 1, /vat\.d.*line break/],
    ['a.png', 'absent/vat.d', 1, /absent\/vat\.d cannot be written: No such/],
    ['a.png', '', 2, /--depfile needs/],
  ]) {
    const result = run('vat', ['bake', source, '-o', 'asset', '--depfile', depfile], { cwd });
    assert.deepEqual([result.status, result.stdout], [status, ''], result.stderr);
    assert.match(result.stderr, cause);
    assert.ok(!fs.existsSync(`${cwd}/vat.d`));
  }
});
