// Real exports, where there are any: $VAT_SHARED/corpus/spine/VERSION/NAME/.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import test from 'node:test';
import { findAtlas } from '../../tools/spine/files.mjs';
import { sharedFolder } from '../support/programs.mjs';
import { assertAgrees } from './agree.mjs';
import { assertOneDraw, assertSameOneByOne } from './crowd.mjs';
import { bake } from './programs.mjs';

const corpus = sharedFolder('corpus/spine');

const within = (folder) =>
  fs
    .readdirSync(folder)
    .sort()
    .map((name) => path.join(folder, name));

// The skin that dresses the most slots, where there is a choice.
function fullestSkin(file) {
  const slots = ({ attachments = {} }) => Object.keys(attachments).length;
  const skins = JSON.parse(fs.readFileSync(file)).skins.filter(({ name }) => name !== 'default');
  return skins.sort((a, b) => slots(b) - slots(a))[0]?.name;
}

for (const folder of within(corpus).flatMap(within)) {
  test(path.relative(corpus, folder), async (t) => {
    const [json, binary] = ['.json', '.skel'].map((end) =>
      within(folder).find((file) => file.endsWith(end)),
    );
    assert.ok(json, `${folder} has no JSON export`);
    const [file, skin] = [binary ?? json, fullestSkin(json)];
    const version = path.basename(path.dirname(folder));
    // Live physics depends on all that was played before, so it has tests of its own.
    const asset = bake(file, ['--no-physics', ...(skin ? ['--skin', skin] : [])]);
    await t.test('keeps to its report', () =>
      assertAgrees(asset, { version, file, atlasFile: findAtlas(file), skin }),
    );
    await t.test('draws 2,000 in one call', () => assertOneDraw(asset));
    await t.test('looks the same drawn one by one', () => assertSameOneByOne(asset));
  });
}

test('four skeletons, mixed and sorted, take one draw with the same pixels', () => {
  const [first, ...rest] = [['spineboy'], ['raptor'], ['alien'], ['goblins', '--skin', 'goblin']].map(
    ([name, ...flags]) => bake(path.join(corpus, '4.2', name, `${name}-pro.json`), flags),
  );
  const flags = ['--sort', ...rest.flatMap(({ folder }) => ['--asset', folder])];
  assertOneDraw(first, ...flags);
  assertSameOneByOne(first, ...flags);
});
