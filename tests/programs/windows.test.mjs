// The programs that open a window, under an Xvfb of the test's own.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import test from 'node:test';
import { decodePng } from '../support/png.mjs';
import { newFolder, output, program } from '../support/programs.mjs';
import { titled, useWindow, xdotool } from '../support/screen.mjs';

const ASSETS = process.env.VAT_ASSETS;

const use = (name, args, steps) => useWindow(program(name), args, path.dirname(ASSETS), steps);

async function press(key, title) {
  xdotool('key', key);
  await titled(title);
}

test('the minimal sample draws', () => use('vat-minimal', [], async () => {}));

test('vat-stress obeys its keys and the mouse', async () => {
  const picture = path.join(newFolder(), 'stress.png');
  await use('vat-stress', ['--instances', '100', '--size', '640x400', '--screenshot', picture], async () => {
    await press('Up', '200 instances');
    await press('Down', '100 instances');
    await press('b', 'LOD on, battle on');
    await press('b', 'LOD off, battle off');
    await press('space', 'paused');
    await press('i', 'interpolation off');
    await press('s', 'step 2');
    xdotool('mousedown', 1);
    await press('l', 'LOD on');
    await press('l', 'LOD off');
    xdotool('mousemove', 600, 150);
    await press('s', 'step 4');
    await press('s', 'step 8');
    xdotool('mouseup', 1);
  });
  const row = decodePng(fs.readFileSync(picture)).slice(150, 250);
  const colors = (from, to) => new Set(row.flatMap((pixels) => pixels.slice(from, to).map(String))).size;
  assert.ok(colors(0, 380) === 1 && colors(420, 640) > 1000, 'the crowd was not dragged to the right');
});

test('vat view steps, scrubs, and loads a new bake', async () => {
  const folder = newFolder();
  const bake = (...flags) => output('vat', ['bake', `${ASSETS}/wisp/source/wisp.json`, '-o', folder, '--fps', 10, ...flags]);
  bake('--skin', 'ember,frost');
  await use('vat', ['view', folder, '--size', '640x400'], async () => {
    await press('Down', 'run, skin ember');
    await press('Up', 'idle, skin ember');
    await press('s', 'skin frost');
    xdotool('mousemove', 160, 390, 'mousedown', 1);
    await titled('paused at 0.500 s');
    xdotool('mouseup', 1, 'key', 'm', 'key', 'b');
    await press('Right', 'paused at 0.600 s');
    await press('Left', 'paused at 0.500 s');
    xdotool('key', 'k', 'key', 'x');
    await press('x', 'idle, 50% to run');
    xdotool('mousemove', 480, 367, 'mousedown', 1);
    await titled('idle, 75% to run');
    xdotool('mouseup', 1);
    bake('--skin', 'frost', '--clips', 'idle');
    await titled('idle, skin frost, 1 reloads, paused at 0.500 s');
  });
});

test('vat view steps through the levels of detail', { skip: process.env.VAT_3D !== '1' && 'it was built without 3D' }, async () => {
  const last = JSON.parse(output('vat', ['info', `${ASSETS}/golem`, '--json'])).levels.length - 1;
  await use('vat', ['view', `${ASSETS}/golem`, '--level', '1', '--size', '640x720'], async () => {
    await titled('level 1');
    for (let level = 2; level <= last; level++) await press('l', `level ${level}`);
    await press('l', 'reloads$');
  });
});

test('vat view puts pieces on and takes them off', async () => {
  const pictures = [];
  for (const [wear, keys] of [['hats/crown', []], ['hats/wizard', ['w', 'period', 'w']], ['', []]]) {
    const file = path.join(newFolder(), 'view.png');
    await use('vat', ['view', `${ASSETS}/fox`, '--wear', wear, '--size', '640x400', '--screenshot', file], async () => {
      for (const [i, key] of keys.entries()) {
        xdotool('key', key);
        await press('space', i % 2 ? 'reloads$' : 'paused');
      }
      xdotool('mousemove', 160, 390, 'mousedown', 1);
      await titled('paused at 0.500 s');
      xdotool('mouseup', 1);
    });
    pictures.push(String(decodePng(fs.readFileSync(file)).slice(0, 250).map((row) => row.slice(290))));
  }
  assert.ok(pictures[0] === pictures[1] && pictures[0] !== pictures[2]);
});

test("SDL2's own graphics lie under the crowd and over it", { skip: !fs.existsSync(program('vat-sdl2')) && 'it was built without SDL2' }, () => {
  const file = path.join(newFolder(), 'sdl2.bmp');
  output('vat-sdl2', [`${ASSETS}/fox`, file]);
  const bmp = fs.readFileSync(file);
  const row = (y) => Array.from({ length: 960 }, (_, x) => bmp.readUIntLE(bmp.readUInt32LE(10) + 3 * (960 * (539 - y) + x), 3));
  assert.deepEqual(new Set(row(5)), new Set([0x96c8f0]));
  assert.deepEqual(new Set(row(475)), new Set([0x785032]));
  assert.ok(Math.abs((row(50)[100] >> 16) - 0x4b) < 2, 'its blending is no longer its own');
  assert.ok(new Set(row(400)).size > 50);
});
