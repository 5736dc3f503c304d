import assert from 'node:assert/strict';
import test from 'node:test';
import { moving, square, writeExport } from './exports.mjs';
import { loadOfficial } from './official.mjs';
import { assertNear, bake, files, info, probe } from './programs.mjs';

const STEPS = 60;
const ANIMATIONS = {
  sway: moving('root', [0, 0], [0.25, 15], [0.75, -15], [1, 0]),
  leave: moving('root', [0, 0], [0.5, 0], [1, 60]),
  march: moving('root', [0, 0], [1, 60]),
  rest: {},
};

function pendulum(version, settings = {}, rotation = -90) {
  const spring = {
    name: 'spring',
    bone: 'rod',
    rotate: 1,
    inertia: 0.5,
    strength: 60,
    damping: 0.97,
    ...settings,
  };
  return writeExport({
    version,
    bones: [{ name: 'rod', length: 60, rotation }],
    slots: [{ name: 'rod', bone: 'rod', holds: { rod: square('red', 60, { x: 30, height: 6 }) } }],
    ...(version === '4.2'
      ? { physics: [spring] }
      : { constraints: [{ type: 'physics', ...spring }] }),
    animations: ANIMATIONS,
  });
}

// The rod's angle at each step of a clip, from its long edge.
function angles(asset, clip) {
  const times = Array.from({ length: STEPS + 1 }, (_, i) => i / STEPS);
  return probe(asset, clip, times).samples.map(({ parts: [{ positions: p }] }) =>
    Math.atan2(p[7] - p[4], p[6] - p[3]),
  );
}

const spread = (values) => Math.max(...values) - Math.min(...values);

for (const version of ['4.2', '4.3']) {
  for (const [kind, settings] of Object.entries({
    damped: {},
    undamped: { damping: 1 },
    coarse: { fps: 20 },
  })) {
    test(`${version}: a ${kind} pendulum loops without a seam or a jump`, () => {
      const asset = bake(pendulum(version, settings), ['--clips', 'sway']);
      const swing = angles(asset, 'sway');
      const steps = swing.slice(1).map((angle, i) => Math.abs(angle - swing[i]));
      assert.ok(spread(swing) > 0.1);
      assertNear(swing[STEPS], swing[0], 1e-3);
      assert.ok(Math.abs(swing[0] - swing[STEPS - 1]) <= 1.02 * Math.max(...steps.slice(0, -1)));
      assert.equal(asset.report.clips[0].held, 0);
    });
  }

  test(`${version}: a loop swings as the official runtime does after many passes`, async () => {
    const file = pendulum(version);
    const advance = (await loadOfficial({ version, file, physics: 'update' }))('sway', true);
    const live = Array.from({ length: 20 * STEPS + 1 }, (_, i) => {
      const [{ positions: p }] = advance(i === 0 ? 0 : (1 + 1e-7) / STEPS);
      return Math.atan2(p[5] - p[3], p[4] - p[2]);
    });
    assertNear(angles(bake(file, ['--clips', 'sway']), 'sway'), live.slice(-STEPS - 1), 5e-3);
  });

  test(`${version}: a clip that does not loop starts settled`, () => {
    const asset = bake(pendulum(version, { gravity: 30 }, 0));
    const swing = angles(asset, 'leave');
    assert.ok(swing[0] < -0.1, 'the rod sags');
    assert.ok(spread(swing.slice(0, STEPS / 2)) < 2e-3);
    assert.ok(spread(swing) > 0.02);
    assertNear(angles(asset, 'rest')[0], swing[0], 2e-3);
  });

  test(`${version}: with root motion, steady travel gives a steady lean`, () => {
    const swing = angles(
      bake(pendulum(version), ['--clips', 'march', '--root-motion', 'root']),
      'march',
    );
    assert.ok(spread(swing) < 2e-3);
    assert.ok(Math.abs(swing[0] + Math.PI / 2) > 5e-3);
  });
}

test('--no-physics leaves the rod rigid', () => {
  assert.ok(spread(angles(bake(pendulum('4.2'), ['--no-physics']), 'sway')) < 2e-3);
});

test('physics bakes to the same bytes each time, and the same with or without other clips', () => {
  const source = pendulum('4.2');
  const all = bake(source);
  assert.deepEqual(files(bake(source)), files(all));
  const alone = bake(source, ['--clips', 'leave']);
  assert.equal(info(alone).clips[0].fps, info(all).clips[1].fps);
  assertNear(angles(alone, 'leave'), angles(all, 'leave'), 2e-4);
});
