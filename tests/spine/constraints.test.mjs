// Where the sampler mends the port that poses Spine 3.6 to 3.8. The expected vertices come from
// geometry, or from the official 4.0 runtime where its rules are the same; never from the port.
import assert from 'node:assert/strict';
import test from 'node:test';
import { Catalog } from '../../tools/spine/catalog.mjs';
import { draw } from '../../tools/spine/draw.mjs';
import { createSkeleton } from '../../tools/spine/skins.mjs';
import { loadSource } from '../../tools/spine/source.mjs';
import { square, writeExport } from './exports.mjs';
import { loadOfficial } from './official.mjs';
import { assertNear, bake, probe } from './programs.mjs';

/** The vertices of each part in the setup pose, as the sampler sends them. */
async function sample(file) {
  const source = await loadSource(file, {}, assert.fail);
  const skeleton = createSkeleton(source, {});
  source.runtime.update(skeleton, 'none');
  return draw(new Catalog(source).addSkins([]), skeleton).parts.map(({ positions }) => [...positions]);
}

/** The corners of a 2-unit square, in Spine's order, on a bone with that origin and those axes. */
function corners([x, y], xAxis = [1, 0], yAxis = [-xAxis[1], xAxis[0]]) {
  return [
    [-1, -1],
    [-1, 1],
    [1, 1],
    [1, -1],
  ].flatMap(([u, v]) => [x + u * xAxis[0] + v * yAxis[0], y + u * xAxis[1] + v * yAxis[1]]);
}

const marker = (bone) => ({ name: bone, bone, holds: { dot: square('red', 2) } });

// Each knot is a handle, a point and a handle.
const UPWARD = { vertices: [0, -30, 0, 0, 0, 30, 0, 60, 0, 90, 0, 120], lengths: [90, 180] };
const BENT = {
  vertices: [-20, -9, 0, 0, 20, 9, 45, 10, 50, 30, 55, 50, 20, 70, 0, 60, -20, 50],
  lengths: [64, 132, 205],
};

function writeChain(version, constraint, { path = UPWARD, rail = {}, link = {}, ...rest } = {}) {
  const names = ['a', 'b', 'c'];
  const track = { type: 'path', vertexCount: path.vertices.length / 2, ...path };
  return writeExport({
    version,
    bones: [{ name: 'rail', ...rail }, ...names.map((name) => ({ name, length: 20, ...link }))],
    slots: [{ name: 'track', bone: 'rail', holds: { track } }, ...names.map(marker)],
    path: [{ name: 'follow', bones: names, target: 'track', ...constraint }],
    ...rest,
  });
}

for (const version of ['3.6', '3.7', '3.8']) {
  test(`${version}: a chain turns to follow its path, in the baked asset`, () => {
    const keys = { follow: { position: [0, 1].map((time) => ({ time, position: time / 3 })) } };
    const animations = { climb: { [version === '3.8' ? 'path' : 'paths']: keys } };
    const asset = bake(writeChain(version, { rotateMode: 'chain' }, { animations }));
    const { parts } = probe(asset, 'climb', [0.5]).samples[0];
    assertNear(
      parts.map(({ positions }) => positions.filter((_, i) => i % 3 < 2)),
      [15, 35, 55].map((y) => corners([0, y], [0, 1])),
      0.02,
    );
  });

  test(`${version}: fixed distances grow with scale, as they have since 3.7`, async () => {
    const fixed = { positionMode: 'fixed', position: 5, spacingMode: 'fixed', spacing: 10 };
    const file = writeChain(version, fixed, { rail: { scaleY: 3 }, link: { scaleX: 2 } });
    const heights = version === '3.6' ? [5, 15, 25] : [15, 35, 55];
    assertNear(
      await sample(file),
      heights.map((y) => corners([0, y], [0, 2], [-1, 0])),
      1e-3,
    );
  });

  test(`${version}: one-bone IK knows what its bone inherits, as it has since 3.8`, async () => {
    const file = writeExport({
      version,
      bones: [
        { name: 'hip', rotation: 90 },
        { name: 'eye', parent: 'hip', transform: 'onlyTranslation' },
        { name: 'goal', y: 10 },
      ],
      slots: [marker('eye')],
      ik: [{ name: 'look', bones: ['eye'], target: 'goal' }],
    });
    assertNear(await sample(file), [corners([0, 0], version === '3.8' ? [0, 1] : [1, 0])], 1e-4);
  });

  test(`${version}: a negative local mix scales, as it has since 3.7`, async () => {
    const mixes = { rotateMix: 0, translateMix: 0, scaleMix: -0.25, shearMix: 0 };
    const file = writeExport({
      version,
      bones: [{ name: 'goal', scaleX: 3 }, { name: 'a' }],
      slots: [marker('a')],
      transform: [
        { name: 't', bones: ['a'], target: 'goal', local: true, relative: true, ...mixes },
      ],
    });
    assertNear(
      await sample(file),
      [corners([0, 0], [version === '3.6' ? 1 : 0.5, 0], [0, 1])],
      1e-4,
    );
  });
}

const SETTINGS = {
  'the whole mix': { mix: 1 },
  'a partial mix, mirrored, with an offset': { mix: 0.6, rotation: 25, rail: { scaleX: -1 } },
  'a partial mix on a closed path': { mix: 0.7, shape: { closed: true } },
  'uneven speed, from the very start': { mix: 1, position: 0, shape: { constantSpeed: false } },
};

for (const rotateMode of ['tangent', 'chain', 'chainScale']) {
  for (const [spacingMode, spacing] of Object.entries({ length: 4, fixed: 17, percent: 0.2 })) {
    test(`3.8: ${rotateMode} with ${spacingMode} spacing agrees with the official 4.0`, async () => {
      for (const [name, { mix, rail, shape, ...more }] of Object.entries(SETTINGS)) {
        const constraint = { rotateMode, spacingMode, spacing, position: 0.1, ...more };
        const scene = {
          path: { ...BENT, ...shape },
          rail,
          link: { x: 7, rotation: -140, scaleX: 1.3, scaleY: 0.8 },
          animations: { still: {} },
        };
        const old = writeChain('3.8', { ...constraint, rotateMix: mix, translateMix: mix }, scene);
        const file = writeChain('4.0', { ...constraint, mixRotate: mix, mixX: mix }, scene);
        const official = (await loadOfficial({ version: '4.0', file }))('still')(0);
        const expected = official.map(({ positions }) => positions);
        assertNear(await sample(old), expected, 1e-3, name);
      }
    });
  }
}
