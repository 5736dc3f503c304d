// The programs for Windows draw what those for Linux do. Wine's WGL is Mesa's GLX on an Xvfb.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import test from 'node:test';
import { decodePng } from '../support/png.mjs';
import { newFolder, output } from '../support/programs.mjs';
import { onDrive, outputOnWindows } from './wine.mjs';

const ASSETS = process.env.VAT_ASSETS;

const pixelsOf = (file) => decodePng(fs.readFileSync(file)).flat();

function assertDrawn(pixels) {
  assert.ok(new Set(pixels.map(String)).size > 300);
}

for (const [character, ...options] of [['fox'], ['golem', '--desktop-gl']])
  test(`vat render draws the ${character} in a hidden window as on Linux`, async () => {
    const cwd = newFolder();
    const pose = ['--time', 0.2, '--size', '256x256', '--background', '204060', ...options];
    output('vat', ['render', `${ASSETS}/${character}`, '-o', 'linux.png', ...pose], { cwd });
    await outputOnWindows('vat', ['render', onDrive(`${ASSETS}/${character}`), '-o', '图.png', ...pose], { cwd });
    const [expected, actual] = ['linux.png', '图.png'].map((name) => pixelsOf(path.join(cwd, name)));
    assertDrawn(actual);
    // Wine may have no ES, and Mesa's GL rounds a little otherwise.
    const unlike = expected.filter((pixel, i) => pixel.some((value, channel) => Math.abs(value - actual[i][channel]) > 4));
    assert.ok(unlike.length <= 20, `${unlike.length} pixels differ`);
  });

for (const [name, ...args] of [['vat-stress', '--instances', 50], ['vat-game'], ['vat', 'view', onDrive(`${ASSETS}/wisp`)]])
  test(`${name} draws in a window`, async () => {
    const cwd = newFolder();
    await outputOnWindows(name, [...args, '--frames', 3, '--size', '480x270', '--screenshot', 'a.png'], { cwd });
    assert.deepEqual(fs.readdirSync(cwd), ['a.png']);
    assertDrawn(pixelsOf(path.join(cwd, 'a.png')));
  });

test('vat-bench measures, with threads', async () => {
  const report = JSON.parse(await outputOnWindows('vat-bench', ['--instances', 20, '--frames', 2, '--size', '64x64', '--threads', 2, '--methods', 'vat,static', '--json']));
  assert.deepEqual(report.results.map(({ method, coverage }) => [method, coverage > 0]), [['vat', true], ['static', true]]);
});
