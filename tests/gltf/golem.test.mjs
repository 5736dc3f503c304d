// The project's own model, against three.js.
import { join } from 'node:path';
import { test } from 'node:test';
import { checkBothModes, modelsIn } from './whole.mjs';

for (const source of modelsIn(join(process.env.VAT_ASSETS, 'golem/source')))
  test('the golem', (t) => checkBothModes(t, source));
