// The corpus's models, against three.js.
import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { sharedFolder } from '../support/programs.mjs';
import { checkBothModes, modelsIn } from './whole.mjs';

const corpus = sharedFolder('corpus/gltf');

test('the corpus', async (t) => {
  for (const name of readdirSync(corpus))
    for (const source of modelsIn(join(corpus, name)))
      await t.test(name, (model) => checkBothModes(model, source));
});
