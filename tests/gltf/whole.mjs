// Checks a whole model against three.js, in vertex mode and in bone mode.
import assert from 'node:assert/strict';
import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { assertAgrees } from './agree.mjs';
import { loadOracle } from './three.mjs';
import { bake, tryBake } from './vat.mjs';

// Vertex mode takes long over a large model, so it gets a spread of its clips.
const VERTEX_MODE_CLIPS = 14;

export const modelsIn = (folder) =>
  readdirSync(folder)
    .filter((name) => /\.(glb|gltf)$/i.test(name))
    .map((name) => join(folder, name));

async function spreadOfClips(source) {
  const { animations } = await loadOracle(source);
  if (animations.length <= VERTEX_MODE_CLIPS) return [];
  const step = Math.ceil(animations.length / VERTEX_MODE_CLIPS);
  return ['--clips', animations.flatMap(({ name }, i) => (i % step === 0 ? name : [])).join()];
}

export async function checkBothModes(t, source) {
  await t.test('vertex mode', async () => {
    await assertAgrees(bake(source, '--mode', 'vertex', '--no-lod', ...(await spreadOfClips(source))));
  });
  await t.test('bone mode', async (bones) => {
    const asset = tryBake(source, '--mode', 'bone', '--no-lod');
    if (/morph targets of .* are animated/.test(asset.log))
      return bones.skip('bone mode cannot represent its morph targets');
    assert.equal(asset.status, 0, asset.log);
    await assertAgrees(asset);
  });
}
