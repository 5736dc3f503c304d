// Each level of each real model, against its full mesh.
import assert from 'node:assert/strict';
import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { bake } from '../gltf/vat.mjs';
import { modelsIn } from '../gltf/whole.mjs';
import { sharedFolder } from '../support/programs.mjs';
import { assertLevelsAreClose, needLevels } from './margins.mjs';

needLevels();
const corpus = sharedFolder('corpus/gltf');

for (const name of readdirSync(corpus))
  test(name, (t) => {
    const asset = bake(modelsIn(join(corpus, name))[0]);
    const { levels, file_bytes: bytes } = asset.report;
    assertLevelsAreClose(t, asset);
    assert.ok(bytes <= 8e6, `${bytes} bytes`);
    // Whatever would be costly in an army must become cheap.
    if (levels[0].triangles > 500) assert.ok(levels.at(-1).triangles < 100, JSON.stringify(levels));
  });
