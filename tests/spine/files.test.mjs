// Files as people really have them, and what is said of those that cannot be baked.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import test from 'node:test';
import { deflateRawSync } from 'node:zlib';
import {
  GREEN,
  RED,
  VERSIONS,
  moving,
  solid,
  square,
  writeBinaryExport,
  writeExport,
} from './exports.mjs';
import { assertColors, assertRefused, bake, files, info, render } from './programs.mjs';

const beside = (source, name) => path.join(path.dirname(source), name);
const edit = (file, change) => fs.writeFileSync(file, change(fs.readFileSync(file, 'utf8')));

function rename(source, names) {
  for (const [from, to] of Object.entries(names))
    fs.renameSync(beside(source, from), beside(source, to));
  return beside(source, names[path.basename(source)] ?? path.basename(source));
}

// Puts an atlas beside the source in which its red image is green.
function addDecoy(source, name) {
  const decoy = writeExport({ name, pages: [{ red: solid(GREEN) }] });
  for (const file of [`${name}.atlas`, `${name}.png`])
    fs.copyFileSync(beside(decoy, file), beside(source, file));
}

test('a BOM, CRLF, trailing spaces, UTF-16 and any spelling of the names change nothing', () => {
  const clean = files(bake(writeExport()));
  const marked = writeExport();
  for (const name of ['hero.json', 'hero.atlas'])
    edit(beside(marked, name), (text) => `\ufeff${text.replaceAll('\n', ' \r\n')}`);
  const wide = writeExport();
  edit(wide, (text) => Buffer.from(`\ufeff${text}`, 'utf16le'));
  const variants = [
    marked,
    wide,
    rename(writeExport(), {
      'hero.json': 'HERO.JSON',
      'hero.atlas': 'Hero.ATLAS',
      'hero.png': 'hero.PNG',
    }),
    rename(writeExport(), { 'hero.atlas': 'hero.atlas.txt' }),
    writeExport({ name: '英雄 one; $(two)' }),
  ];
  for (const source of variants) assert.deepEqual(files(bake(source)), clean, source);
});

test('a bone whose parent is missing is refused by name', () => {
  assertRefused(writeExport({ bones: [{ name: 'arm', parent: 'Root' }] }), /parent of bone "arm"/);
});

test("Unity's names for a binary export work", () => {
  const source = rename(writeBinaryExport('4.2'), {
    'hero.skel': 'hero.skel.bytes',
    'hero.atlas': 'hero.atlas.txt',
  });
  addDecoy(source, 'other');
  assertColors(render(bake(source)), [10, 0, RED]);
});

test('the atlas with the closest name is found, and --atlas overrides it', () => {
  const source = rename(writeExport(), {
    'hero.json': 'hero-big-pro.json',
    'hero.atlas': 'hero-big-pma.atlas',
    'hero.png': 'page.png',
  });
  edit(beside(source, 'hero-big-pma.atlas'), (text) => text.replace('hero.png', 'page.png'));
  for (const name of ['hero', 'hero-bi', 'villain']) addDecoy(source, name);
  assertColors(render(bake(source)), [0, 0, RED]);
  assertColors(render(bake(source, ['--atlas', beside(source, 'villain.atlas')])), [0, 0, GREEN]);
  addDecoy(source, 'hero-big');
  assertColors(render(bake(source)), [0, 0, GREEN]);
});

test('an unrelated atlas is taken if it is the only one', () => {
  const source = rename(writeExport(), { 'hero.json': 'knight.json' });
  bake(source);
  addDecoy(source, 'villain');
  assertRefused(source, /knight.json: choose its atlas with --atlas.*hero.atlas, villain.atlas/);
});

test('of several unrelated atlases, the one with all of the images is taken', () => {
  const slots = [{ name: 'body', holds: { body: square('blue') } }];
  const source = rename(writeExport({ slots }), { 'hero.json': 'knight.json' });
  addDecoy(source, 'castle');
  bake(source);
});

test('names stay text', () => {
  const name = '--skin=$(x) "跑" `y`';
  const source = writeExport({ animations: { [name]: moving('root', [0, 0]), 'bell\x07': {} } });
  assert.deepEqual(
    info(bake(source, [`--clips=${name}`])).clips.map((clip) => clip.name),
    [name],
  );
  assertRefused(source, /`y`, bell\?/, ['--clips', 'none']);
});

test('a list that is too long for one sentence is still given whole', () => {
  const animations = Object.fromEntries(
    Array.from({ length: 80 }, (_, i) => [`animation-${i}`, {}]),
  );
  assertRefused(writeExport({ animations }), /animation-0, .* animation-79\n.*no clip "x"/, [
    '--clips',
    'x',
  ]);
});

test('a skeleton is known by its content, whatever its name', () => {
  bake(rename(writeExport(), { 'hero.json': 'hero.skel' }));
  bake(rename(writeExport(), { 'hero.json': 'hero.spine' }));
  bake(rename(writeBinaryExport('3.8'), { 'hero.skel': 'hero.json' }));
});

test('too many skins get a sentence that names the flag', () => {
  const skins = Array.from({ length: 1025 }, (_, i) => `s${i}=default`).join();
  assertRefused(writeExport(), /--skin names 1025 skins.* at most 1024/, ['--skin', skins]);
});

for (const version of VERSIONS) {
  test(`${version}: a truncated binary and an atlas from another export get a sentence`, () => {
    const source = writeBinaryExport(version);
    fs.truncateSync(source, fs.statSync(source).size - 20);
    assertRefused(source, /hero.skel: damaged .*cut short.*export it again/);
    const slots = [{ name: 'body', holds: { body: square('purple') } }];
    assertRefused(
      writeExport({ version, slots }),
      /hero.atlas: it has no image "purple".*another export/,
    );
  });
}

const SPOILERS = {
  'a missing source': [(source) => fs.rmSync(source), /hero.json: .*no such file/i],
  'an empty source': [(source) => fs.truncateSync(source), /hero.json: not a Spine skeleton/],
  'JSON of another kind': [
    (source) => edit(source, () => '{"armature": []}'),
    /hero.json: not a Spine skeleton, for it has no list of "bones"/,
  ],
  'a Git LFS pointer': [
    (source) => edit(source, () => 'version https://git-lfs.github.com/spec/v1\n'),
    /hero.json: .*git lfs pull/,
  ],
  'broken JSON': [
    (source) => fs.truncateSync(source, 60),
    /hero.json: broken JSON.*export it again/,
  ],
  'an unknown bone': [
    (source) => edit(source, (text) => text.replace('"bone": "root"', '"bone": "gone"')),
    /hero.json: damaged.*gone/,
  ],
  'a missing atlas': [
    (source) => fs.rmSync(beside(source, 'hero.atlas')),
    /no .atlas file beside it.*--atlas/,
  ],
  'a file that is no atlas': [
    (source) => edit(beside(source, 'hero.atlas'), () => 'hello'),
    /hero.atlas: not a Spine atlas/,
  ],
  'a missing page': [
    (source) => fs.rmSync(beside(source, 'hero.png')),
    /hero.png: there is no such file; it is a page of hero.atlas/,
  ],
  'a page that is no image': [
    (source) => fs.writeFileSync(beside(source, 'hero.png'), 'hello'),
    /hero.png: not a PNG, JPEG or WebP image/,
  ],
  'a JPEG page with too many Huffman codes': [
    (source) =>
      fs.writeFileSync(
        beside(source, 'hero.png'),
        Buffer.from(`ffd8ffc4100300${'ff'.repeat(16)}`, 'hex'),
      ),
    /hero.png: not a whole JPEG/,
  ],
  'a truncated page': [
    (source) => fs.truncateSync(beside(source, 'hero.png'), 50),
    /hero.png: not a whole PNG/,
  ],
};
for (const [fault, [spoil, pattern]] of Object.entries(SPOILERS)) {
  test(`${fault} gets a sentence`, () => {
    const source = writeExport();
    spoil(source);
    assertRefused(source, pattern);
  });
}

test('a project file and a skeleton without images get a sentence', () => {
  const project = beside(writeExport(), 'hero.spine');
  fs.writeFileSync(project, deflateRawSync('a project is compressed'));
  assertRefused(project, /hero.spine: .*project file; export JSON or binary/);
  assertRefused(writeExport({ slots: [] }), /hero.json: it has no images/);
});
