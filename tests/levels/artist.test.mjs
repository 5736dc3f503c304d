// Levels of detail from an artist's own files.
import assert from 'node:assert/strict';
import { existsSync } from 'node:fs';
import { test } from 'node:test';
import { bake, save, tryBake } from '../gltf/vat.mjs';
import { missedMargins, needLevels, probeLevels } from './margins.mjs';
import { egg, worm } from './worm.mjs';

needLevels();

const lod = (options) => ['--lod', save('level.glb', worm(options).glb())];

for (const mode of ['bone', 'vertex'])
  test(`in ${mode} mode they keep their triangles, move with the model, and get honest errors`, () => {
    const asset = bake(worm({ rings: 24 }), '--mode', mode, ...lod({ rings: 12, name: 'body_LOD1' }), ...lod({ rings: 6 }));
    const [, fine, coarse] = asset.report.levels;
    assert.deepEqual(asset.report.levels.map(({ triangles }) => triangles), [1152, 288, 72]);
    assert.ok(fine.error < 0.2 && coarse.error > 2 * fine.error, JSON.stringify([fine, coarse]));
    // No distance would make up for the area that the artist has cut away.
    for (const level of probeLevels(asset)) assert.deepEqual(missedMargins({ ...level, area: 0 }), []);
  });

test('their errors can be given, and a false one is seen', () => {
  const asset = bake(worm(), ...lod({ rings: 8 }), ...lod({ rings: 3 }), '--lod-errors', '0.02,0.03');
  assert.deepEqual(asset.report.levels.map(({ error }) => error), [0, 0.02, 0.03]);
  assert.deepEqual(missedMargins(probeLevels(asset)[1]).slice(0, 3), ['outline', 'stray', 'area']);
});

test('a part that was left out of the model may be in a level', () => {
  const dress = (m, joints) => m.node({ name: 'hat', parent: joints[1], mesh: m.mesh(egg(m, { rings: 4 })) });
  const asset = bake(worm({ dress }), '--without', 'hat', ...lod({ rings: 6, dress }));
  assert.equal(asset.report.levels[1].triangles, 72);
});

test('a file that does not fit is refused, with its name and the cause', () => {
  for (const [flags, cause] of [
    [lod({ name: 'torso' }), /level\.glb.*torso.* is no part of/],
    [lod({ jointName: 'bone' }), /level\.glb.*the same names/],
    [['--lod', save('level.glb', 'no model')], /level\.glb/],
    [['--lod', 'absent.glb'], /absent\.glb/],
  ]) {
    const { status, log, folder } = tryBake(worm(), '--mode', 'bone', ...flags);
    assert.equal(status, 1, log);
    assert.match(log, cause);
    assert.ok(!existsSync(folder));
  }
});

test('options that contradict each other are wrong usage', () => {
  const one = lod({ rings: 4 });
  for (const flags of [
    [...one, '--no-lod'],
    ['--lod-errors', '1'],
    [...one, '--lod-errors', '1,2'],
    [...one, '--lod-errors', 'x'],
    [...one, ...one, '--lod-errors', '2,1'],
    Array(16).fill(one).flat(),
  ]) {
    const { status, log } = tryBake(worm(), ...flags);
    assert.equal(status, 2, log);
    assert.match(log, /--lod/);
  }
});
