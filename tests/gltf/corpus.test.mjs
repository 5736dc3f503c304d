// The corpus's models, against three.js.
import assert from 'node:assert/strict';
import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { sharedFolder } from '../support/programs.mjs';
import { bake } from './vat.mjs';
import { checkBothModes, modelsIn } from './whole.mjs';

const corpus = sharedFolder('corpus/gltf');

test('the corpus', async (t) => {
  for (const name of readdirSync(corpus))
    for (const source of modelsIn(join(corpus, name)))
      await t.test(name, (model) => checkBothModes(model, source));
});

test('the knight bakes by default to at most 8 MB', () => {
  const knight = bake(modelsIn(join(corpus, 'KayKitKnight'))[0]).report;
  assert.equal(knight.clips.length, 76);
  assert.ok(knight.data_bytes <= 8e6, `${knight.data_bytes} bytes`);
});
