// Outfits on the command line, with the project's own characters.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import test from 'node:test';
import { decodePng } from '../support/png.mjs';
import { newFolder, output, run } from '../support/programs.mjs';

const FOX = path.join(process.env.VAT_ASSETS, 'fox');
const SMALL = ['--frames', 2, '--size', '320x180', '--json'];

function render(folder, ...flags) {
  const file = path.join(newFolder(), 'picture.png');
  const view = ['--view', '-128,0,256,256', '--size', '128x128', '--background', '000000'];
  output('vat', ['render', folder, '-o', file, '--clip', 'idle', '--time', 0.3, ...view, ...flags]);
  return decodePng(fs.readFileSync(file)).flat();
}

const countUnlike = (a, b) => a.filter((pixel, i) => pixel.some((value, c) => Math.abs(value - b[i][c]) > 48)).length;

test('vat render --wear draws what that outfit does when it is baked alone', () => {
  const [outfit, alone] = ['hats/crown+tabard+hats/helm+shield', newFolder()];
  output('vat', ['bake', `${FOX}/source/fox.json`, '-o', alone, '--skin', outfit, '--clips', 'idle']);
  const worn = render(FOX, '--wear', outfit);
  assert.ok(countUnlike(worn, render(alone)) < 10);
  assert.ok(countUnlike(worn, render(FOX)) > 500);
});

test('--color reaches its own group and no other part', () => {
  const plain = render(FOX, '--wear', 'tabard');
  const red = render(FOX, '--wear', 'tabard', '--color', 'team=ff0000');
  const at = (picture, x, y) => picture[128 * (127 - y / 2) + 64 + x / 2].slice(0, 3);
  assert.deepEqual([at(plain, 0, 38), at(red, 0, 38)], [[255, 255, 255], [255, 0, 0]]);
  assert.deepEqual(red.slice(0, 128 * 80), plain.slice(0, 128 * 80));
});

test('an unknown piece or group is refused with the known ones', () => {
  const picture = ['render', FOX, '-o', path.join(newFolder(), 'x.png')];
  for (const [name, args, status, cause] of [
    ['vat', [...picture, '--wear', 'tabard+fez'], 1, /no piece "fez"; it has .*hats\/crown/],
    ['vat', [...picture, '--color', 'eyes=ff0000'], 1, /no group "eyes"; it has .*team/],
    ['vat', [...picture, '--color', 'team'], 2, /GROUP=RRGGBB/],
    ['vat', [...picture, '--color', 'team=red'], 2, /--color/],
    ['vat-stress', ['--headless', '--instances', 2, '--wear', 'hats/*+boots/*', ...SMALL], 1, /"boots\/\*" matches no piece/],
  ]) {
    const result = run(name, args);
    assert.equal(result.status, status, result.stderr);
    assert.match(result.stderr, cause);
  }
  assert.ok(!fs.existsSync(picture.at(-1)));
});

test('vat-stress draws many outfits in one call, and counts their triangles', () => {
  const stress = (...flags) => JSON.parse(output('vat-stress', ['--headless', '--instances', 100, '--clips', 'run', ...SMALL, ...flags]));
  const [plain, dressed] = [stress(), stress('--outfits', 24, '--teams', 4)];
  assert.deepEqual([dressed.draw_calls, dressed.upload_bytes], [1, 0]);
  assert.ok(dressed.posed_triangles > plain.posed_triangles + 2 * 100);
  assert.ok(dressed.triangles >= dressed.posed_triangles && dressed.triangles < 1.4 * dressed.posed_triangles);
});
