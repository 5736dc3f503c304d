// Files that a model names outside its own folder.
import assert from 'node:assert/strict';
import { mkdirSync, realpathSync, symlinkSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { test } from 'node:test';
import { png } from '../support/png.mjs';
import { newFolder } from '../support/programs.mjs';
import { everything } from './model.mjs';
import { assertRefused, bake } from './vat.mjs';

const IMAGE = png(1, 1, [255, 0, 0, 255]);
const root = realpathSync(newFolder());
const { binary } = everything(IMAGE);
for (const folder of ['model/inner', 'model-2']) {
  mkdirSync(join(root, folder), { recursive: true });
  writeFileSync(join(root, folder, 'a.png'), IMAGE);
  writeFileSync(join(root, folder, 'a.bin'), binary);
}
symlinkSync(join(root, 'model-2'), join(root, 'model/link'));

function naming(folder) {
  const model = everything(IMAGE);
  model.json.images = [{ uri: `${folder}/a.png` }, { uri: '../model-2/unused.png' }];
  writeFileSync(join(root, 'model/a.gltf'), model.gltf(`${folder}/a.bin`));
  return join(root, 'model/a.gltf');
}

for (const [how, folder] of Object.entries({
  'two dots': '../model-2',
  'encoded dots': '%2E%2E%2Fmodel-2',
  'an absolute path': join(root, 'model-2'),
  'a link': 'link',
}))
  test(`files reached by ${how} are named, or refused`, () => {
    const { log } = bake(naming(folder));
    for (const name of ['a.bin', 'a.png']) assert.ok(log.includes(`read ${join(root, 'model-2', name)}, outside`), log);
    assertRefused(naming(folder), /model-2\/a\.bin.*--no-outside-files.*model-2\/a\.png/, '--no-outside-files');
  });

test('files inside the folder get no word, however they are reached', () => {
  for (const folder of ['inner', '../model/inner', join(root, 'model/inner')])
    assert.doesNotMatch(bake(naming(folder), '--no-outside-files').log, /outside/);
});

test('--images that names no folder is refused', () => {
  assertRefused(naming('inner'), /there is no folder .*nowhere for --images/, '--images', join(root, 'nowhere'));
});

test('--images supplies a missing image, which is not outside', () => {
  const model = everything(IMAGE);
  model.json.images = [{ uri: 'C:\\art\\a.png' }];
  assertRefused(model, /a\.png" is missing/);
  bake(model, '--images', dirname(join(root, 'model-2/a.png')), '--no-outside-files');
});
