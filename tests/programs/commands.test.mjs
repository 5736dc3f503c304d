// The command lines of all the programs, and `vat info` and `vat render`.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import test from 'node:test';
import { decodePng } from '../support/png.mjs';
import { newFolder, output, run } from '../support/programs.mjs';

const FOX = path.join(process.env.VAT_ASSETS, 'fox');
const WISP = path.join(process.env.VAT_ASSETS, 'wisp');
const COMMANDS = ['vat', 'vat bake', 'vat info', 'vat render', 'vat view', 'vat-stress', 'vat-bench', 'vat-game'];

function assertFails([name, ...args], status, cause) {
  const result = run(name, args);
  assert.deepEqual([result.status, result.stdout], [status, ''], result.stderr);
  assert.match(result.stderr, cause);
}

function render(folder, ...flags) {
  const file = path.join(newFolder(), 'picture.png');
  output('vat', ['render', folder, '-o', file, '--size', '60x40', ...flags]);
  return fs.readFileSync(file);
}

test('every program has --help, and refuses an unknown option', () => {
  for (const [name, ...words] of COMMANDS.map((command) => command.split(' '))) {
    assert.match(output(name, [...words, '--help']), /^Usage: /);
    assertFails([name, ...words, '--frobnicate'], 2, /frobnicate/);
  }
});

test('wrong usage exits with 2, and names the option', () => {
  const picture = ['vat', 'render', FOX, '-o', path.join(newFolder(), 'x.png')];
  for (const flags of [['--size', '10'], ['--size', '0x5'], ['--time', 'nan'], ['--view', '0,0,0,1'], ['--background', 'red'], ['--clip']])
    assertFails([...picture, ...flags], 2, new RegExp(flags[0]));
  assertFails(['vat', 'render', FOX], 2, /--output|-o/);
  assertFails(['vat-stress', '--instances', '-1'], 2, /--instances/);
  assertFails(['vat-bench', '--methods', 'magic'], 2, /magic/);
  assertFails(['vat-bench', '--instances', '5,x'], 2, /--instances/);
  assertFails(['vat-bench', '--instances', '5,6,7', '--pixels', '8,9'], 2, /--pixels/);
  assertFails(['vat-bench', '--pixels', '0'], 2, /--pixels/);
});

test('bad input exits with 1, and names the file and the cause', () => {
  const empty = newFolder();
  for (const command of [['vat', 'info'], ['vat', 'view', '--headless'], ['vat-stress', '--headless', '--json', '--asset'], ['vat-bench', '--json', '--asset']])
    assertFails([...command, empty], 1, /vat\.json: cannot be opened/);
  const picture = path.join(empty, 'x.png');
  assertFails(['vat', 'render', FOX, '-o', picture, '--clip', 'fly'], 1, /no clip "fly"; it has idle, run/);
  assertFails(['vat', 'render', WISP, '-o', picture, '--skin', 'mud'], 1, /no skin "mud"; it has ember, frost/);
  assertFails(['vat', 'render', FOX, '-o', path.join(empty, 'no/x.png')], 1, /no\/x\.png cannot be written/);
  assertFails(['vat-stress', '--headless', '--clips', 'run,fly'], 1, /no clip "fly"/);
  assert.deepEqual(fs.readdirSync(empty), []);
});

test('vat info tells the sizes, and the clips in their order', () => {
  const info = JSON.parse(output('vat', ['info', FOX, '--json']));
  const onDisk = fs.readdirSync(FOX).filter((name) => name.startsWith('vat')).map((name) => fs.statSync(path.join(FOX, name)).size);
  assert.equal(info.file_bytes, onDisk.reduce((sum, size) => sum + size));
  assert.ok(['vertices', 'triangles', 'data_bytes', 'atlas_bytes'].every((key) => info[key] > 0));
  assert.deepEqual(info.clips.map(({ name }) => name), ['idle', 'run', 'attack', 'hit', 'die']);
  assert.equal(info.clips[0].duration, 2);
});

test("vat info tells each clip's width and height, to choose a --scale by", () => {
  const { min, max } = JSON.parse(output('vat', ['info', FOX, '--json'])).clips[1].bounds;
  const size = output('vat', ['info', FOX]).match(/^run .* (\S+) +(\S+)$/m).slice(1);
  assert.ok(size.every((length, axis) => Math.abs(length - (max[axis] - min[axis])) < 0.1), String(size));
});

test('a name stays text, in JSON and on the terminal', () => {
  const [folder, name] = [newFolder(), 'a"\\\x1b[2J$(b)角'];
  fs.cpSync(FOX, folder, { recursive: true });
  const manifest = JSON.parse(fs.readFileSync(path.join(folder, 'vat.json')));
  manifest.animations[0].name = name;
  fs.writeFileSync(path.join(folder, 'vat.json'), JSON.stringify(manifest));
  assert.equal(JSON.parse(output('vat', ['info', folder, '--json'])).clips[0].name, name);
  assert.ok(output('vat', ['info', folder]).includes('a"\\?[2J$(b)角'));
});

test('vat render holds the last pose unless it loops', () => {
  const at = (...flags) => render(FOX, '--clip', 'die', '--time', ...flags);
  assert.deepEqual(at(9), at(1.4));
  assert.notDeepEqual(at(1.9, '--loop'), at(1.9));
  const [looped, first] = [at(1.9, '--loop'), at(0.5)].map((png) => decodePng(png).flat(2));
  assert.ok(looped.every((value, i) => Math.abs(value - first[i]) < 8));
});

test('vat render shows the view that is asked for, over the background', () => {
  const rows = decodePng(render(FOX, '--view', '-150,-200,900,600', '--background', '102030'));
  const inked = (x, y) => `${rows[y][x]}` !== '16,32,48';
  assert.deepEqual([rows.length, rows[0].length], [40, 60]);
  assert.deepEqual([inked(10, 20), inked(10, 30), inked(10, 8), inked(30, 20)], [true, false, false, false]);
});

test('the committed bakes are those of their sources', () => {
  const script = fs.readFileSync(new URL('../../scripts/bake-assets', import.meta.url), 'utf8');
  const bakes = [...script.replace(/\\\n */g, '').matchAll(/^\$vat (bake .*) -o (\w+) (.*)$/gm)];
  assert.equal(bakes.length, 4);
  for (const [, start, name, rest] of bakes.filter((bake) => process.env.VAT_3D === '1' || bake[2] !== 'golem')) {
    const folder = newFolder();
    output('vat', [...start.split(' '), '-o', folder, ...rest.split(' ').map((word) => word.replaceAll("'", ''))], { cwd: process.env.VAT_ASSETS });
    // Sines differ in their last bit from one platform to the next, so the bytes may too.
    const [fresh, committed] = [folder, path.join(process.env.VAT_ASSETS, name)].map((asset) =>
      decodePng(render(asset, '--clip', name === 'props' ? 'torch' : 'attack', '--time', 0.4, '--background', '000000')).flat(2));
    assert.ok(fresh.filter((value, i) => Math.abs(value - committed[i]) > 4).length < 10, name);
  }
});
