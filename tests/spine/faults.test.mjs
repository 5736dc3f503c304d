// The kinds of export in $VAT_SHARED/faults, where there is such a folder. In most, a red square,
// 10 wide, slides from x = 0 to 40 in a second.
import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import test from 'node:test';
import { encodePng } from '../support/png.mjs';
import { newFolder, sharedFolder } from '../support/programs.mjs';
import { BLACK, RED } from './exports.mjs';
import { assertColors, assertRefused, bake, render } from './programs.mjs';

const shared = process.env.VAT_SHARED ?? '';
const faults = sharedFolder('faults');

function assertSlides(asset) {
  const spots = [
    [13, BLACK],
    [16, RED],
    [23, RED],
    [26, BLACK],
  ];
  assertColors(render(asset, { time: 0.5 }), ...spots.map(([x, color]) => [x, 0, color]));
}

const NOTES = {
  'spine-webp-page': /^$/,
  'spine-3.7': /^$/,
  'spine-3.8-label-3.7-layout': /^note: .*read as 3.7, because "skins" is an object\n$/,
  'spine-3.8.75': /^$/,
  'spine-trailing-space': /^$/,
};
for (const [kind, notes] of Object.entries(NOTES)) {
  test(kind, () => {
    const asset = bake(path.join(faults, kind, 'a.json'));
    assert.match(asset.stderr, notes);
    assertSlides(asset);
  });
}

test('spine-image-list', () => {
  const source = path.join(faults, 'spine-image-list/a.json');
  assertRefused(source, /a.atlas: this is a list of images.*--images DIR/);
  // The skeleton shows the image "red", which its folder lacks.
  const folder = newFolder();
  fs.writeFileSync(
    path.join(folder, 'red.png'),
    encodePng(12, 12, () => [...RED, 255]),
  );
  assertSlides(bake(source, ['--images', folder]));
});

test('spine-3.8-paths', () => {
  const score = path.join(shared, 'fidelity/score.mjs');
  const cases = path.join(faults, 'spine-3.8-paths/cases.json');
  const vat = path.join(process.env.VAT_BIN, 'vat');
  const { status, stdout, stderr } = spawnSync(process.execPath, [score, vat, '--cases', cases]);
  assert.equal(status, 0, `${stdout}${stderr}`);
});
