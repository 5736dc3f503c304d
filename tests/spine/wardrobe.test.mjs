// --wardrobe, --without and --group, with the official runtime's combined skins as the judge.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import test from 'node:test';
import { assertAgrees } from './agree.mjs';
import { mask, moving, square, squareMesh, writeExport } from './exports.mjs';
import { assertRefused, bake, info, probe } from './programs.mjs';

const namesIn = (asset, outfit) =>
  probe(asset, asset.report.clips[0].name, [0], outfit).samples[0].parts.map(({ name }) => name);
const meshOf = ({ folder }) => JSON.parse(fs.readFileSync(path.join(folder, 'vat.mesh.json')));

/** Every order of every choice of the names. */
const outfitsOf = (names) => [
  [],
  ...names.flatMap((first) =>
    outfitsOf(names.filter((name) => name !== first)).map((rest) => [first, ...rest]),
  ),
];

function constraints(version) {
  const pull = { name: 'pull', skin: true, bones: ['head'], target: 'goal' };
  if (version === '4.3') return [{ constraints: [{ type: 'ik', ...pull }] }, { ik: ['pull'] }];
  return [{ ik: [pull] }, { ik: ['pull'] }];
}

// The hood's constraint turns the head, with whatever is on it, and only the cap has the bone that
// the hood's feather needs.
function writeDresser(version = '4.2') {
  const [declared, listed] = constraints(version);
  const hat = (name, color) => ({ hat: square(color, 20, { name }) });
  return writeExport({
    version,
    bones: [
      { name: 'head', y: 10, length: 10 },
      { name: 'goal', x: 20, y: 30 },
      { name: 'plume', parent: 'head', x: 8, skin: true },
    ],
    slots: [
      { name: 'body', holds: { body: squareMesh('white'), wink: square('red', 30) } },
      { name: 'face', bone: 'head', holds: { face: square('white', 16) } },
      { name: 'hat', bone: 'head', attachment: 'hat' },
      { name: 'feather', bone: 'plume', attachment: 'feather' },
    ],
    skins: [
      { name: 'cap', bones: ['plume'], attachments: { hat: hat('cap', 'red') } },
      {
        name: 'hood',
        ...listed,
        attachments: { hat: hat('hood', 'green'), feather: { feather: square('blue', 6) } },
      },
      { name: 'coat', attachments: { body: { body: square('blue', 36, { name: 'coat' }) } } },
    ],
    ...declared,
    animations: {
      nod: {
        ...moving('goal', [0, 0], [0.5, -15]),
        slots: { body: { attachment: [{ time: 0.25, name: 'wink' }] } },
        drawOrder: [{ time: 0.25, offsets: [{ slot: 'hat', offset: -2 }] }],
      },
    },
  });
}

for (const version of ['3.8', '4.2', '4.3'])
  test(`every outfit is what Spine ${version} draws, where pieces move and wake others' bones`, async () => {
    const file = writeDresser(version);
    const asset = bake(file, ['--wardrobe']);
    assert.equal(asset.stderr, '');
    assert.deepEqual(info(asset).pieces, ['cap', 'hood', 'coat']);
    for (const outfit of outfitsOf(['cap', 'hood', 'coat']))
      await assertAgrees(asset, { version, file, skin: outfit.join('+') });
    assert.ok(namesIn(asset, 'cap+hood').includes('feather/feather'));
    assert.ok(!namesIn(asset, 'hood').includes('feather/feather'));
  });

test('--skin chooses and combines the pieces, and --wear the outfit to start in', () => {
  const flags = ['--wardrobe', '--skin', 'coat,warm=cap+hood', '--wear', 'warm'];
  const asset = bake(writeDresser(), flags);
  assert.deepEqual(info(asset).pieces, ['coat', 'warm']);
  assert.deepEqual(namesIn(asset), ['body/body', 'face/face', 'hat/hood', 'feather/feather']);
  assertRefused(writeDresser(), /no piece "fez"; .*cap, hood, coat/, ['--wardrobe', '--wear=fez']);
  assertRefused(writeExport(), /only the default skin/, ['--wardrobe']);
  assertRefused(writeDresser(), /--pieces is for glTF/, ['--pieces', 'cap']);
});

test("a piece's mask clips other pieces only while it is worn, and rival masks get a note", () => {
  const window = (size) => ({ window: { window: mask([-size, -size, size, -size, 0, size]) } });
  const file = writeExport({
    slots: [
      { name: 'window', attachment: 'window' },
      { name: 'body', holds: { body: square('red') } },
    ],
    skins: [9, 12].map((size) => ({ name: `hole${size}`, attachments: window(size) })),
  });
  const asset = bake(file, ['--wardrobe']);
  const maskWidth = (outfit) => probe(asset, 'setup', [0], outfit).samples[0].parts[0].mask[3];
  assert.equal(maskWidth(''), undefined);
  assert.equal(Math.round(maskWidth('hole9')), 9);
  assert.equal(Math.round(maskWidth('hole9+hole12')), 12);
  assert.match(asset.stderr, /two of "hole9", "hole12" may differ from Spine/);
});

test('--without leaves out slots and attachments, and --group takes pieces too', () => {
  const file = writeDresser();
  const flags = ['--wardrobe', '--without', 'f*r,wink', '--group', 'team=coat,hat/cap'];
  const { parts, groups } = meshOf(bake(file, [...flags, '--group', 'face']));
  assert.deepEqual(groups, ['team', 'face']);
  const groupOf = Object.fromEntries(parts.map(({ name, group }) => [name, groups[group] ?? '']));
  assert.deepEqual(groupOf, {
    'body/body': '',
    'body/coat': 'team',
    'face/face': 'face',
    'hat/cap': 'team',
    'hat/hood': '',
  });
  assert.deepEqual(namesIn(bake(file, ['--without', 'face'])), ['body/body']);
  assertRefused(file, /--without "nose" matches no part; .*body, face/, ['--without', 'nose']);
  assertRefused(file, /--group "nose" matches no part/, ['--group', 'skin=face,nose']);
});

const folder = path.join(process.env.VAT_SHARED ?? '', 'corpus/spine/4.2/mix-and-match');
const skip = !fs.existsSync(folder) && `there is no ${folder}`;

test('50 random outfits of mix-and-match are what Spine draws', { skip }, async () => {
  const file = path.join(folder, 'mix-and-match-pro.json');
  const atlasFile = path.join(folder, 'mix-and-match-pma.atlas');
  const asset = bake(file, ['--wardrobe', '--clips', 'walk']);
  const { pieces } = info(asset);
  let seed = 16;
  const below = (limit) => (seed = (seed * 48271) % 2147483647) % limit;
  for (let i = 0; i < 50; i++) {
    const outfit = Array.from({ length: 2 + below(8) }, () => pieces[below(pieces.length)]);
    await assertAgrees(asset, { version: '4.2', file, atlasFile, skin: outfit.join('+') }, 4);
  }
});
