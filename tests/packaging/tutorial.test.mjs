// Follows docs/tutorial.md as a newcomer would, in a new home folder, and plays the game.
import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import test from 'node:test';
import { newFolder } from '../support/programs.mjs';
import { until, useWindow, xdotool } from '../support/screen.mjs';
import { ROOT, lendSpineRuntimes } from './installed.mjs';

const read = (file) => fs.readFileSync(path.join(ROOT, file), 'utf8');
const blocks = (language) => [...read('docs/tutorial.md').matchAll(/^```(\w+)\n(.*?)^```$/gms)].filter((match) => match[1] === language).map((match) => match[2]);
const FILES = { 'main.c': blocks('c').join('\n'), 'CMakeLists.txt': blocks('cmake').join('\n') };

test("the page's code is the sample's", () => {
  for (const [name, text] of Object.entries(FILES)) assert.equal(text, read(`samples/tutorial/${name}`));
});

test("the page's commands build a game in which a clicked fox falls and is counted", async () => {
  const [home, checkout] = [newFolder(), newFolder()];
  const env = { ...process.env, HOME: home, PATH: `${path.dirname(process.env.VAT_CMAKE)}:${process.env.PATH}` };
  const shell = (script, cwd) => {
    const { status, stdout, stderr } = spawnSync('bash', ['-ec', script], { cwd, env, encoding: 'utf8' });
    assert.equal(status, 0, stdout + stderr);
  };
  const [installing, ...steps] = blocks('sh');
  fs.symlinkSync(process.env.VAT_BUILD, `${checkout}/build`);
  fs.symlinkSync(process.env.VAT_ASSETS, `${checkout}/assets`);
  shell(installing, checkout);
  lendSpineRuntimes(`${home}/libvat`);
  for (const [name, text] of Object.entries(FILES)) fs.writeFileSync(`${home}/tag/${name}`, text);
  shell(steps.join(''), `${home}/tag`);

  await useWindow(`${home}/tag/build/tag`, [], home, () =>
    until('a score', () => {
      xdotool('click', 1);
      return spawnSync('xdotool', ['search', '--name', '^Tag: [1-3][0-9] left']).status === 0;
    }),
  );
});
