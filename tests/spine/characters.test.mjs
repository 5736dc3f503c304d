// The project's own characters, whole.
import assert from 'node:assert/strict';
import test from 'node:test';
import { fileURLToPath } from 'node:url';
import { assertAgrees } from './agree.mjs';
import { assertOneDraw, assertSameOneByOne } from './crowd.mjs';
import { bake, files } from './programs.mjs';

const CHARACTERS = [
  { name: 'fox', flags: [] },
  { name: 'fox', flags: ['--layout', 'split-xy-rg'] },
  { name: 'wisp', flags: ['--skin', 'ember,frost'], skins: ['ember', 'frost'] },
];

for (const { name, flags, skins = [undefined] } of CHARACTERS) {
  test([name, ...flags].join(' '), async (t) => {
    const file = fileURLToPath(
      new URL(`../../assets/${name}/source/${name}.json`, import.meta.url),
    );
    const asset = bake(file, flags);
    await t.test('keeps to its report', async () => {
      for (const skin of skins) await assertAgrees(asset, { version: '4.2', file, skin });
    });
    await t.test('bakes to the same bytes again', () =>
      assert.deepEqual(files(bake(file, flags)), files(asset)),
    );
    await t.test('draws 2,000 in one call', () => assertOneDraw(asset));
    await t.test('looks the same drawn one by one', () => assertSameOneByOne(asset));
  });
}
