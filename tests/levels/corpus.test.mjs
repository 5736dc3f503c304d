// Each level of each real model, against its full mesh; and the size of a default bake.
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
    const { levels, clips, file_bytes: fileBytes, data_bytes: dataBytes } = asset.report;
    assertLevelsAreClose(t, asset);
    if (name === 'KayKitKnight') assert.equal(clips.length, 76);
    assert.ok(Math.max(fileBytes, dataBytes) <= 8e6, `${fileBytes} and ${dataBytes} bytes`);
    // Whatever would be costly in an army must become cheap.
    if (levels[0].triangles > 500) assert.ok(levels.at(-1).triangles < 100, JSON.stringify(levels));
  });
