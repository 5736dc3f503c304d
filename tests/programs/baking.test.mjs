// What `vat bake` says when the baker refuses, and that the earlier asset then stays whole.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import test from 'node:test';
import { newFolder, run } from '../support/programs.mjs';

const FOX = path.join(process.env.VAT_ASSETS, 'fox');
const FOX_SOURCE = path.join(FOX, 'source/fox.json');
const GOLEM_SOURCE = path.join(process.env.VAT_ASSETS, 'golem/source/golem.glb');
const only3d = { skip: process.env.VAT_3D !== '1' && 'this build has no 3D' };

const filesOf = (folder) =>
  fs.readdirSync(folder).filter((name) => name !== 'source').map((name) => [name, fs.readFileSync(path.join(folder, name))]);

function assertRefused(source, flags, message) {
  const folder = newFolder();
  fs.cpSync(FOX, folder, { recursive: true });
  const { status, stderr } = run('vat', ['bake', source, '-o', folder, ...flags]);
  assert.equal(status, 1, stderr);
  assert.match(stderr, message);
  assert.ok(stderr.includes(path.basename(source)), stderr);
  assert.doesNotMatch(stderr, /vat_[a-z]|VAT_[A-Z]|_count|_names/);
  assert.deepEqual(filesOf(folder), filesOf(FOX));
}

function editedFox(edit) {
  const source = path.join(newFolder(), 'fox.json');
  fs.cpSync(path.dirname(FOX_SOURCE), path.dirname(source), { recursive: true });
  const skeleton = JSON.parse(fs.readFileSync(source));
  edit(skeleton);
  fs.writeFileSync(source, JSON.stringify(skeleton));
  return source;
}

test('an empty name for the folder is wrong usage', () => {
  const { status, stderr } = run('vat', ['bake', FOX_SOURCE, '-o', '']);
  assert.equal(status, 2);
  assert.match(stderr, /--output/);
});

test('a clip that is too long is told which --fps would do, under its own name', () => {
  const source = editedFox((skeleton) => {
    const timelines = { [skeleton.bones[0].name]: { translate: [{}, { time: 600, x: 1 }] } };
    skeleton.animations = { 'a few or fewer clips': { bones: timelines } };
  });
  assertRefused(source, [], /"a few or fewer clips" lasts 600 s.*--fps to 109 or less/);
});

test('what the split layout cannot hold is sent to the other --layout', () => {
  assertRefused(FOX_SOURCE, ['--layout', 'split-xy-rg', '--sockets', 'hand'], /"hand"; use --layout packed-xy-rgba/);
});

test('the split layout refuses 3D in the same words', only3d, () => {
  assertRefused(GOLEM_SOURCE, ['--layout', 'split-xy-rg'], /3D; use --layout packed-xy-rgba/);
});

test('a --scale that throws the character out of range is named', () => {
  const source = editedFox((skeleton) => (skeleton.bones[0].x = 5000));
  assertRefused(source, ['--scale', 1e6], /past 1e9; try a smaller --scale/);
});

test('a mesh that the loader would refuse is refused first', only3d, () => {
  const source = path.join(newFolder(), 'large.gltf');
  fs.writeFileSync(source, JSON.stringify({
    asset: { version: '2.0' },
    accessors: [{ componentType: 5126, type: 'VEC3', count: 2 ** 20 + 2 }],
    meshes: [{ primitives: [{ attributes: { POSITION: 0 } }] }],
    nodes: [{ mesh: 0 }],
    scenes: [{ nodes: [0] }],
  }));
  assertRefused(source, [], /vertices.* 1,?048,?576/);
});
