// vat_add_asset() in outside projects, which compile nothing.
import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import test from 'node:test';
import { setTimeout as pause } from 'node:timers/promises';
import { png } from '../support/png.mjs';
import { newFolder, output, program } from '../support/programs.mjs';
import { ROOT, cmake } from './installed.mjs';

const IMAGE = png(1, 1, [255, 0, 0, 255]);
const ASSET_FILES = ['vat.json', 'vat.mesh.json', 'vat-data.png', 'vat-atlas-0.png'];
const prefix = newFolder();
cmake('--install', process.env.VAT_BUILD, '--prefix', prefix);
const FIND = `find_package(vat 1.1 REQUIRED PATHS "${prefix}" NO_DEFAULT_PATH)`;
const TREE = 'vat_add_asset(tree SOURCE tree.png OUTPUT assets/tree)';

function writeProject(...lines) {
  const folder = `${newFolder()}/my game`;
  fs.mkdirSync(`${folder}/run cycle`, { recursive: true });
  for (const name of ['tree.png', 'run cycle/1.png', 'run cycle/2.png']) fs.writeFileSync(`${folder}/${name}`, IMAGE);
  // A project that asks for an old CMake has old policies, which the function must not inherit.
  fs.writeFileSync(`${folder}/CMakeLists.txt`, ['cmake_minimum_required(VERSION 3.16)', 'project(game C)', ...lines, ''].join('\n'));
  return folder;
}

const configure = (folder, ...flags) => cmake('-S', folder, '-B', `${folder}/build`, ...flags);

/** Builds, and returns the targets that were baked. */
async function build(folder, ...flags) {
  const log = cmake('--build', `${folder}/build`, ...flags);
  await pause(20); // so that the next change has a later time than this build's files
  return [...log.matchAll(/Baking (\w+)/g)].map(([, target]) => target).sort().join();
}

for (const [generator, tool] of [['Ninja', 'ninja'], ['Unix Makefiles', 'make']])
  test(`with ${generator}, an asset is baked again only when an input changed or a file of it is gone`, { skip: !!spawnSync(tool, ['--version']).error && `${tool} is missing` }, async () => {
    const folder = writeProject(FIND, TREE, 'vat_add_asset(run SOURCE "run cycle/#.png" OUTPUT assets/run OPTIONS --fps ${RATE})');
    const duration = () => JSON.parse(output('vat', ['info', `${folder}/build/assets/run`, '--json'])).clips[0].duration;
    configure(folder, '-G', generator, '-DRATE=1');
    for (const [change, baked, seconds] of [
      [() => {}, 'run,tree', 2],
      [() => fs.writeFileSync(`${folder}/notes.txt`, ''), '', 2],
      [() => fs.writeFileSync(`${folder}/tree.png`, IMAGE), 'tree', 2],
      [() => fs.writeFileSync(`${folder}/run cycle/2.png`, IMAGE), 'run', 2],
      [() => fs.writeFileSync(`${folder}/run cycle/3.png`, IMAGE), 'run', 3],
      [() => configure(folder, '-DRATE=2'), 'run', 1.5],
      [() => fs.utimesSync(`${prefix}/bin/vat`, new Date(), new Date()), 'run,tree', 1.5],
      [() => fs.rmSync(`${folder}/build/assets/tree`, { recursive: true }), 'tree', 1.5],
      ...ASSET_FILES.map((name) => [() => fs.rmSync(`${folder}/build/assets/tree/${name}`), 'tree', 1.5]),
      [() => fs.rmSync(`${folder}/run cycle/3.png`), 'run', 1],
      [() => {}, '', 1],
    ]) {
      change();
      assert.deepEqual([await build(folder), duration()], [baked, seconds], String(change));
    }
    for (const name of ['vat-atlas-7.png', 'notes.txt']) fs.writeFileSync(`${folder}/build/assets/tree/${name}`, '');
    await build(folder, '--target', 'clean');
    assert.deepEqual(fs.readdirSync(`${folder}/build/assets/tree`), ['notes.txt']);
  });

test('a subproject has the function too, and takes the vat that it is given', async () => {
  const folder = writeProject(`add_subdirectory("${ROOT}" libvat EXCLUDE_FROM_ALL)`, TREE);
  configure(folder, `-DVAT_EXECUTABLE=${program('vat')}`);
  assert.equal(await build(folder), 'tree');
  assert.equal(await build(folder), '');
});

test('wrong usage, and a cross build with no vat of its own, get a sentence', () => {
  assert.throws(() => configure(writeProject(FIND, 'vat_add_asset(tree tree.png)')), /Usage: vat_add_asset/);
  const hidden = ['SYSTEM_ENVIRONMENT', 'CMAKE_ENVIRONMENT', 'CMAKE_SYSTEM'].map((kind) => `set(CMAKE_FIND_USE_${kind}_PATH OFF)`);
  assert.throws(() => configure(writeProject(FIND, ...hidden, TREE), '-DCMAKE_SYSTEM_NAME=Linux'), /needs the vat command/);
});
