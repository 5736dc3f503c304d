// Exports of Spine 3.6 and 3.7, labels that lie, and JSON with something else for a number.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import test from 'node:test';
import { loadSource } from '../../tools/spine/source.mjs';
import { moving, square, squareMesh, writeBinaryExport, writeExport } from './exports.mjs';
import { writeOldExports } from './old-binary.mjs';
import { assertNear, assertRefused, bake, files, probe } from './programs.mjs';

function editJson(file, change) {
  const json = JSON.parse(fs.readFileSync(file));
  change(json);
  fs.writeFileSync(file, JSON.stringify(json));
  return file;
}

const relabel = (file, spine) => editJson(file, (json) => (json.skeleton = spine && { spine }));

async function notesOn(file) {
  const notes = [];
  await loadSource(file, {}, (note) => notes.push(note));
  return notes.join('\n');
}

for (const version of ['3.6', '3.7']) {
  test(`${version}: a binary export bakes as its JSON does, whatever its label`, () => {
    const fromJson = bake(writeOldExports(version).json);
    assert.equal(fromJson.stderr, '');
    const variants = [
      [{ editorData: true }, /^$/],
      [{ label: '3.8.99' }, RegExp(`says Spine 3.8.99; it is read as ${version}`)],
      [{ label: '' }, RegExp(`does not say .* read as ${version}`)],
    ];
    for (const [options, note] of variants) {
      const asset = bake(writeOldExports(version, options).binary);
      assert.match(asset.stderr, note);
      assert.deepEqual(files(asset), files(fromJson));
    }
  });

  test(`${version}: a binary export that is cut anywhere is refused`, async () => {
    const { binary } = writeOldExports(version);
    for (let size = fs.statSync(binary).size - 1; size >= 12; size--) {
      fs.truncateSync(binary, size);
      await assert.rejects(notesOn(binary), RegExp(`damaged Spine ${version} data .it is cut`));
    }
  });
}

test("3.7's curves ease, under any label", () => {
  const animations = { a: moving('root', [0, 0], [1, 40]) };
  animations.a.bones.root.translate[0].curve = [1 / 3, 0, 2 / 3, 0]; // the cube of the time
  for (const label of ['3.7.94', '3.8.84', '4.1.24', undefined]) {
    const asset = bake(relabel(writeExport({ version: '3.7', animations }), label));
    assertNear(probe(asset, 'a', [0.5]).samples[0].parts[0].positions[0], -20 + 40 / 8, 0.2, label);
  }
});

test('the layout wins over a label that lies or is missing, with a note', async () => {
  const turning = (field) => ({ a: { bones: { root: { rotate: [{ [field]: 30 }] } } } });
  const bones = (field) => [{ name: 'arm', [field]: 'noScale' }];
  const cases = [
    ['4.2.1', { animations: turning('angle') }, /read as 3.8, because .* "angle"/],
    ['3.8.99', { animations: turning('value') }, /read as 4.0, because .* "value"/],
    ['3.8.84', { version: '3.7', animations: turning('angle') }, /^$/], // 3.8, but for its skins
    ['3.7.94', {}, /read as 3.8, because "skins" is a list/],
    ['2.1.27', {}, /read as 3.8, because "skins" is a list/],
    ['4.2.1', { bones: bones('transform') }, /read as 4.1, because .* "transform"/],
    [undefined, { bones: bones('inherit') }, /does not say .* read as 4.2/],
    ['4.2.1', { bones: bones('inherit'), animations: turning('angle') }, /mixes .* "angle"/],
    ['4.2.1', { bones: bones('inherit'), animations: turning('value') }, /^$/],
  ];
  for (const [label, content, note] of cases)
    assert.match(await notesOn(relabel(writeExport(content), label)), note);
});

test('3.8.75 bakes quietly', () => {
  assert.equal(bake(relabel(writeExport({ version: '3.8' }), '3.8.75')).stderr, '');
  const binary = writeBinaryExport('3.8');
  const bytes = fs.readFileSync(binary);
  bytes.write('3.8.75', bytes.indexOf('3.8.10'));
  fs.writeFileSync(binary, bytes);
  assert.equal(bake(binary).stderr, '');
});

test('older exports get advice, and newer ones a sentence', () => {
  const advice = 'is too old; open its .spine project in Spine 3.6 to 4.3 .*Import Data';
  assertRefused(writeExport({ version: '3.5' }), RegExp(`hero.json: Spine 3.5.10 ${advice}`));
  assertRefused(writeBinaryExport('2.1'), RegExp(`hero.skel: Spine 2.1.10 ${advice}`));
  const slots = [{ name: 'body', holds: { body: squareMesh('red', 9, { type: 'skinnedmesh' }) } }];
  assertRefused(
    relabel(writeExport({ version: '2.1', slots })),
    RegExp(`its layout .*"skinnedmesh".* ${advice}`),
  );
  assertRefused(writeExport({ version: '4.10' }), /hero.json: Spine 4.10.10 is too new/);
  assertRefused(writeBinaryExport('5.0'), /hero.skel: Spine 5.0.10 is too new/);
});

function* numbersIn(owner, path = '') {
  for (const [key, value] of Object.entries(owner)) {
    const inner = Array.isArray(owner) ? `${path}[${key}]` : `${path}.${key}`;
    if (typeof value === 'number') yield { owner, key, path: inner.slice(1) };
    else if (typeof value === 'object') yield* numbersIn(value, inner);
  }
}

test('a null or a text in place of any number is refused, with its path', async () => {
  const modern = writeExport({
    bones: [{ name: 'tail', length: 5, scaleX: 2, shearY: 3 }],
    physics: [{ name: 'sway', bone: 'tail', rotate: 1, inertia: 0.5, damping: 0.9, fps: 30 }],
    animations: { a: { bones: { tail: { rotate: [{ value: 1, curve: [0, 1, 1, 1] }, {}] } } } },
  });
  for (const file of [writeOldExports('3.7').json, modern]) {
    const json = JSON.parse(fs.readFileSync(file));
    const numbers = [...numbersIn(json)];
    assert.ok(numbers.length > 10);
    for (const { owner, key, path } of numbers) {
      const number = owner[key];
      for (const wrong of [null, String(number)]) {
        owner[key] = wrong;
        fs.writeFileSync(file, JSON.stringify(json));
        await assert.rejects(notesOn(file), ({ message }) => message.includes(`: ${path} is `));
      }
      owner[key] = number;
    }
  }
  assertRefused(
    writeExport({ animations: { 'run fast': moving('root', [0, 0], [1, 'NaN']) } }),
    /hero.json: animations\["run fast"\].bones.root.translate\[1\].x is the text "NaN", where/,
  );
});

test('the nulls and texts that exports do hold are taken', () => {
  const hide = { attachment: [{ time: 1, name: null }] };
  const slide = [{ curve: 'stepped' }, { time: 0.5, curve: 'linear' }, { time: 1, x: 8 }];
  const source = writeExport({
    skeleton: { spine: '4.2.10', x: 'NaN', width: null, audio: null },
    bones: [{ name: 'x' }],
    slots: [{ name: 'time', bone: 'x', dark: null, holds: { width: square('red') } }],
    animations: { vertices: { slots: { time: hide }, bones: { x: { translate: slide } } } },
  });
  assertNear(probe(bake(source), 'vertices', [0.75]).samples[0].parts[0].positions[0], -16, 0.1);
});
