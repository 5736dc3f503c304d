// Draws crowds of a bake with vat-stress.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { newFolder, output } from '../support/programs.mjs';
import { decodePng } from '../support/png.mjs';

function stress({ folder }, ...flags) {
  const picture = path.join(newFolder(), 'crowd.png');
  const fixed = ['--asset', folder, '--headless', '--json', '--frames', 1, '--screenshot', picture];
  const figures = JSON.parse(output('vat-stress', [...fixed, ...flags]));
  return { ...figures, pixels: decodePng(fs.readFileSync(picture)).flat().map(String) };
}

export function assertOneDraw(asset, ...more) {
  const { instances, draw_calls } = stress(asset, '--size', '64x64', ...more);
  assert.deepEqual({ instances, draw_calls }, { instances: 2000, draw_calls: 1 });
}

export function assertSameOneByOne(asset, ...more) {
  const flags = ['--instances', 24, '--size', '160x120', ...more];
  const [together, apart] = [stress(asset, ...flags), stress(asset, ...flags, '--one-by-one')];
  assert.deepEqual([together.draw_calls, apart.draw_calls], [1, 24]);
  assert.ok(new Set(together.pixels).size > 500, 'the picture is nearly empty');
  assert.equal(together.pixels.filter((pixel, i) => pixel !== apart.pixels[i]).length, 0);
}
