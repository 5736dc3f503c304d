// How far a level may differ from the full mesh where it takes over, which is where its error is one pixel.
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { missingLibrary } from '../gltf/vat.mjs';
import { output } from '../support/programs.mjs';
import { worm } from './worm.mjs';

const MARGINS = {
  outline: 0.5, // pixels between the two outlines, on average
  stray: 0.01, // the share of the area that lies more than 1.5 pixels from the other mesh
  area: 0.1, // the share by which the covered area grows or shrinks
  color: 20, // of 255, between the two colours of a pixel, on average
  tint: 10, // of 255, between the mean colours of the whole figure, in any channel
};

/** With a vat that cannot make levels the whole test file ends, and CTest shows it as skipped. */
export function needLevels() {
  const missing = missingLibrary(worm({ rings: 2 }));
  if (!missing) return;
  console.log(`Skipped: this vat was ${missing}`);
  process.exit(77);
}

export const meshOf = ({ folder }) => JSON.parse(readFileSync(join(folder, 'vat.mesh.json'), 'utf8'));

/** The differences of each level from the full mesh, by the names of the margins; see probe.c. */
export const probeLevels = ({ folder }, ...pieces) =>
  output('vat-level-probe', [folder, ...pieces])
    .split('\n')
    .filter(Boolean)
    .map((line) => JSON.parse(line));

export const missedMargins = (level) => Object.keys(MARGINS).filter((key) => !(level[key] <= MARGINS[key]));

export function assertLevelsAreClose(t, asset, ...pieces) {
  const levels = probeLevels(asset, ...pieces);
  assert.equal(levels.length, asset.report.levels.length - 1);
  for (const level of levels) {
    t.diagnostic(JSON.stringify(level));
    assert.deepEqual(missedMargins(level), [], JSON.stringify(level));
  }
}
