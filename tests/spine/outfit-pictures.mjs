// node tests/spine/outfit-pictures.mjs VAT SOURCE: what a Spine export's wardrobe costs to bake, and
// how far the pictures of 50 seeded outfits are from those of the same outfits baked alone. It takes
// minutes, so CTest does not run it. It needs GNU time.
import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { decodePng } from '../support/png.mjs';

const OUTFITS = 50;
const UNLIKE = 32; // of 255, in any channel

if (process.argv.length !== 4) {
  console.error('Usage: node tests/spine/outfit-pictures.mjs VAT SOURCE');
  process.exit(2);
}
const [program, source] = process.argv.slice(2);
const folder = fs.mkdtempSync(path.join(os.tmpdir(), 'vat-bench-'));
process.on('exit', () => fs.rmSync(folder, { recursive: true }));
const [wardrobe, alone, figures, picture] = ['wardrobe', 'alone', 'figures', 'picture.png'].map((name) => path.join(folder, name));

/** @param {string} file @param {(string | number)[]} args */
const run = (file, args) => execFileSync(file, args.map(String), { encoding: 'utf8', stdio: 'pipe' });

/** @param {string} asset @param {(string | number)[]} flags @returns {number[][]} its pixels */
function render(asset, flags) {
  run(program, ['render', asset, '-o', picture, '--size', '256x256', '--background', '808080', ...flags]);
  return decodePng(fs.readFileSync(picture)).flat();
}

let seed = 1;
/** @param {number} limit */
const below = (limit) => (seed = (seed * 48271) % 2147483647) % limit;

run('time', ['-f', '%U %S %M', '-o', figures, program, 'bake', source, '-o', wardrobe, '--wardrobe']);
const [user, system, kibibytes] = fs.readFileSync(figures, 'utf8').split(' ').map(Number);
const { pieces, clips, data_bytes: dataBytes } = JSON.parse(run(program, ['info', wardrobe, '--json']));
console.log(os.cpus()[0]?.model);
console.log(`${pieces.length} pieces: ${(user + system).toFixed(1)} s, ${Math.round((kibibytes * 1024) / 1e6)} MB, to ${(dataBytes / 1e6).toFixed(2)} MB of animation`);

const [means, shares] = [/** @type {number[]} */ ([]), /** @type {number[]} */ ([])];
for (let i = 0; i < OUTFITS; i++) {
  const outfit = Array.from({ length: 2 + below(8) }, () => pieces[below(pieces.length)]).join('+');
  const { name, duration, bounds: { min, max } } = clips[below(clips.length)];
  const side = Math.max(max[0] - min[0], max[1] - min[1]);
  const pose = ['--clip', name, '--time', (duration * below(1000)) / 1000, '--view', [min[0], min[1], side, side].join()];
  run(program, ['bake', source, '-o', alone, '--skin', outfit, '--clips', name, '--no-skeleton']);
  const [worn, wanted] = [render(wardrobe, [...pose, '--wear', outfit]), render(alone, pose)];
  const gaps = wanted.flatMap((pixel, at) =>
    [pixel, worn[at]].every((rgb) => rgb.slice(0, 3).every((value) => value === 128))
      ? []
      : [Math.max(...pixel.map((value, channel) => Math.abs(value - worn[at][channel])))],
  );
  means.push(gaps.reduce((sum, gap) => sum + gap, 0) / Math.max(gaps.length, 1));
  shares.push(gaps.filter((gap) => gap > UNLIKE).length / Math.max(gaps.length, 1));
}
console.log(`Over the pixels that an outfit covers, the worst of ${OUTFITS} outfits has:`);
console.log(`  a mean difference of ${Math.max(...means).toFixed(2)} of 255`);
console.log(`  ${(100 * Math.max(...shares)).toFixed(2)}% that differ by more than ${UNLIKE}`);
