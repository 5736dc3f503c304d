// Draco, meshopt and FBX copies of the golem pose and look as the original does.
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { test as anyTest } from 'node:test';
import { fileURLToPath } from 'node:url';
import { assertSameShape } from './agree.mjs';
import { loadFbxOracle, loadOracle } from './three.mjs';
import { assertRefused, bake, missingLibrary, render, save } from './vat.mjs';

// As shares of the size: positions of 14 bits, and in gltfpack's copy weights of 8 and keys of 12.
const ROUNDING = { 'golem-draco.glb': 0.0002, 'golem-meshopt.glb': 0.002, 'golem.fbx': 0.0002 };

const copy = (name) => fileURLToPath(new URL(`copies/${name}`, import.meta.url));
const original = join(process.env.VAT_ASSETS, 'golem/source/golem.glb');
const NO_GEAR = ['--without', 'weapons/*,shields/*,belt'];
const oracle = await loadOracle(original);

const skip = missingLibrary(...Object.keys(ROUNDING).map(copy));
const test = (name, run) => anyTest(name, { skip }, run);

// Blender's FBX puts the armature's name around each clip's.
const isCopyOf = (name, clip) => new RegExp(`\\b${clip}(_|$)`).test(name);

function originalPose(name, time) {
  const clip = oracle.animations.findIndex((animation) => isCopyOf(name, animation.name));
  return oracle.pose(clip, time).filter(({ name }) => name.startsWith('golem/')).flatMap(({ vertices }) => vertices);
}

function picture(asset) {
  const { name } = asset.report.clips.find((clip) => isCopyOf(clip.name, 'idle'));
  const at = render(asset, [-1, 0, 2, 2], '--clip', name);
  return Array.from({ length: 1600 }, (_, i) => at(-0.975 + (i % 40) / 20, 0.025 + Math.floor(i / 40) / 20));
}

const reference = picture(bake(original, ...NO_GEAR));

for (const [name, rounding] of Object.entries(ROUNDING))
  test(`${name} poses and looks as the original does`, (t) => {
    const asset = bake(copy(name), '--no-outside-files', '--no-lod');
    assert.equal(asset.report.clips.length, oracle.animations.length);
    t.diagnostic(`it strays ${assertSameShape(asset, originalPose, { rounding })} of its size`);
    const differs = (color, i) => color.some((channel, c) => Math.abs(channel - reference[i][c]) > 12);
    const count = picture(asset).filter(differs).length;
    assert.ok(count <= 16, `${count} of 1,600 pixels differ`);
  });

test('the FBX copy poses as three.js reads it', (t) =>
  t.diagnostic(`it strays ${assertSameShape(bake(copy('golem.fbx')), loadFbxOracle(copy('golem.fbx')))} of its size`));

test("each format's clips play on the other's model", () => {
  for (const [model, clips, ...flags] of [[original, copy('golem.fbx'), ...NO_GEAR], [copy('golem.fbx'), copy('golem-meshopt.glb')]]) {
    const asset = bake(model, '--animations', clips, ...flags);
    assert.equal(asset.report.clips.length, 2 * oracle.animations.length);
    assertSameShape(asset, originalPose, { rounding: ROUNDING['golem-meshopt.glb'], times: 2 });
  }
});

test('damaged compressed data is refused', () => {
  const draco = readFileSync(copy('golem-draco.glb'));
  draco.write('DRAKE', draco.indexOf('DRACO'));
  assertRefused(save('a.glb', draco), /Draco data of mesh 0 is damaged/);
  const meshopt = readFileSync(copy('golem-meshopt.glb'));
  meshopt.fill(0, meshopt.indexOf('BIN\0') + 4);
  assertRefused(save('a.glb', meshopt), /meshopt data of buffer view \d+ is damaged/);
});
