// Files as people really have them give the same asset as a clean one.
import assert from 'node:assert/strict';
import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { test } from 'node:test';
import { everything } from './model.mjs';
import { png } from '../support/png.mjs';
import { assertRefused, bake, save } from './vat.mjs';

const IMAGE = png(2, 1, [255, 0, 0, 255, 0, 0, 255, 255]);
const model = everything(IMAGE);

const contents = ({ folder }) =>
  readdirSync(folder).map((name) => [name, readFileSync(join(folder, name))]);
const clean = contents(bake(model));

function withFilesBeside(name, stem, encode) {
  const external = everything(IMAGE);
  external.json.images[0] = { uri: encode(`${stem}.png`) };
  const source = save(name, external.gltf(encode(`${stem}.bin`)));
  writeFileSync(join(dirname(source), `${stem}.png`), IMAGE);
  writeFileSync(join(dirname(source), `${stem}.bin`), external.binary);
  return source;
}

const VARIANTS = {
  'an embedded buffer': () => save('a.gltf', model.gltf()),
  'an embedded image': () => {
    const embedded = everything(IMAGE);
    embedded.json.images[0] = { uri: `data:image/png;base64,${IMAGE.toString('base64')}` };
    return save('a.gltf', embedded.gltf());
  },
  'a BOM': () => save('a.gltf', `\uFEFF${model.gltf()}`),
  'tabs and CRLF': () =>
    save('a.gltf', JSON.stringify(JSON.parse(model.gltf()), null, '\t').replaceAll('\n', '\r\n')),
  '30.0 for 30': () => save('a.gltf', model.gltf().replace(/(?<=[:,[]-?\d+)(?=[,\]}])/g, '.0')),
  '3e1 for 30': () => save('a.gltf', model.gltf().replace(/(?<=:\d+)0(?=[,}])/g, 'e1')),
  'an upper-case .GLB': () => save('A.GLB', model.glb()),
  'an upper-case .GLTF': () => save('A.GLTF', model.gltf()),
  'the wrong one of the two extensions': () => save('a.gltf', model.glb()),
  'spaces and Chinese characters': () => withFilesBeside('我的 模型/骑士 1.gltf', '贴 图', String),
  'percent-encoded URIs': () => withFilesBeside('a.gltf', '贴 图 100%', encodeURIComponent),
  'a plus in a URI': () => withFilesBeside('a.gltf', 'a+b', String),
  'characters that a shell would expand': () => withFilesBeside('$HOME */a.gltf', '$a;*', String),
};

for (const [name, write] of Object.entries(VARIANTS))
  test(`${name} changes nothing`, () => assert.deepEqual(contents(bake(write())), clean));

test('a missing file and a folder are named', () => {
  const inside = save('folder.glb/a.glb', model.glb());
  assertRefused(join(dirname(inside), 'b.glb'), /No such file/);
  assertRefused(dirname(inside), /directory|folder/);
});
