// An Xvfb of the test's own. Without one the whole test file ends, and CTest shows it as skipped.
import assert from 'node:assert/strict';
import { execFileSync, spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import path from 'node:path';
import { after } from 'node:test';
import { setTimeout as pause } from 'node:timers/promises';
import { newFolder } from './programs.mjs';

const PATIENCE_MS = 30_000;

if (['Xvfb', 'xdotool'].some((name) => spawnSync(name, ['-help']).error)) {
  console.log('Skipped: Xvfb or xdotool is missing');
  process.exit(77);
}

const screen = newFolder();
const server = spawn('Xvfb', ['-displayfd', '1', '-screen', '0', '1280x720x24', '-fbdir', screen, '-nolisten', 'tcp', '-noreset']);
process.env.DISPLAY = `:${parseInt(await once(server.stdout, 'data'))}`;
after(() => server.kill());

export const xdotool = (...words) => execFileSync('xdotool', words.map(String), { encoding: 'utf8' });

export async function until(what, holds) {
  for (const end = Date.now() + PATIENCE_MS; !holds(); await pause(50)) assert.ok(Date.now() < end, `never: ${what}`);
}

export const titled = (pattern) => until(pattern, () => spawnSync('xdotool', ['search', '--onlyvisible', '--name', pattern]).status === 0);

function colorsOnScreen() {
  const dump = fs.readFileSync(path.join(screen, 'Xvfb_screen0'));
  return new Set(Array.from({ length: 100_000 }, (_, i) => dump.readUInt32LE(dump.length - 36 * (i + 1)))).size;
}

// With no window manager, keys go to the window under the pointer.
export async function useWindow(file, args, cwd, steps) {
  xdotool('mousemove', 200, 150);
  await until('an empty screen', () => colorsOnScreen() < 10);
  const child = spawn(file, args, { cwd, stdio: ['ignore', 'ignore', 'inherit'] });
  try {
    await until('a picture', () => colorsOnScreen() > 300);
    await steps();
    xdotool('keydown', 'Escape');
    await until('its end', () => child.exitCode !== null);
    assert.equal(child.exitCode, 0);
  } finally {
    xdotool('keyup', 'Escape');
    child.kill();
  }
}
