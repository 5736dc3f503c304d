// Whole models, against three.js: the project's own, and the corpus where there is one.
import assert from 'node:assert/strict';
import { existsSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { assertAgrees } from './agree.mjs';
import { loadOracle } from './three.mjs';
import { bake, tryBake } from './vat.mjs';

// Vertex mode takes long over a large model, so it gets a spread of its clips.
const VERTEX_MODE_CLIPS = 14;

const corpus = join(process.env.VAT_SHARED ?? '', 'corpus/gltf');
const skip = !existsSync(corpus) && 'there is no glTF corpus';

const modelsIn = (folder) =>
  readdirSync(folder)
    .filter((name) => /\.(glb|gltf)$/i.test(name))
    .map((name) => join(folder, name));

async function spreadOfClips(source) {
  const { animations } = await loadOracle(source);
  if (animations.length <= VERTEX_MODE_CLIPS) return [];
  const step = Math.ceil(animations.length / VERTEX_MODE_CLIPS);
  return ['--clips', animations.flatMap(({ name }, i) => (i % step === 0 ? name : [])).join()];
}

async function checkBothModes(t, source) {
  await t.test('vertex mode', async () => {
    await assertAgrees(bake(source, '--mode', 'vertex', ...(await spreadOfClips(source))));
  });
  await t.test('bone mode', async (bones) => {
    const asset = tryBake(source, '--mode', 'bone');
    if (/morph targets of .* are animated/.test(asset.log))
      return bones.skip('bone mode cannot represent its morph targets');
    assert.equal(asset.status, 0, asset.log);
    await assertAgrees(asset);
  });
}

for (const source of modelsIn(join(process.env.VAT_ASSETS, 'golem/source')))
  test('the golem', (t) => checkBothModes(t, source));

test('the corpus', { skip }, async (t) => {
  for (const name of readdirSync(corpus))
    for (const source of modelsIn(join(corpus, name)))
      await t.test(name, (model) => checkBothModes(model, source));
});

test('the knight bakes by default to at most 8 MB', { skip }, () => {
  const knight = bake(modelsIn(join(corpus, 'KayKitKnight'))[0]).report;
  assert.equal(knight.clips.length, 76);
  assert.ok(knight.data_bytes <= 8e6, `${knight.data_bytes} bytes`);
});
