// Pictures of materials against those of three.js in Chromium. scripts/web --test runs this.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { after, test } from 'node:test';
import { bake } from '../gltf/vat.mjs';
import { output } from '../support/programs.mjs';
import * as balls from './balls.mjs';
import { comparePictures, startThree } from './three-picture.mjs';

// The margin, in levels of 255, over the pixels that the model covers: a channel differs by at most
// MEAN on average, and at most SHARE of the pixels differ by more than PLAIN.
const [MEAN, PLAIN, SHARE] = [2, 12, 0.01];

const FRAME = { size: [420, 300], view: balls.VIEW, time: 0.5, background: '204060' };
const PICTURES = path.join(process.env.VAT_SITE, '../pictures');
fs.mkdirSync(PICTURES, { recursive: true });

const three = await startThree();
after(three.close);

function render(asset, name, highlights) {
  const file = path.join(PICTURES, `${name}.png`);
  const frame = ['--size', FRAME.size.join('x'), '--view', FRAME.view, '--time', FRAME.time, '--background', FRAME.background];
  output('vat', ['render', asset.folder, '-o', file, ...frame, ...(highlights ? ['--highlights'] : [])]);
  return fs.readFileSync(file);
}

// `spoil` takes the feature away from three.js, to show that the margin would notice.
for (const [name, model, highlights, spoil] of [
  ['emissive', balls.emissive(), false, { emissiveMap: null }],
  ['normal-map', balls.bumpy(false), false, { normalMap: null }],
  ['normal-map-with-tangents', balls.bumpy(true), false, { normalMap: null }],
  ['highlights', balls.polished(), true, { roughness: 0.6 }],
  ['all-maps', balls.everything(), true, { roughnessMap: null }],
])
  test(`${name} agrees with three.js, in both modes`, async (t) => {
    const assets = ['vertex', 'bone'].map((mode) => bake(model, '--mode', mode, '--no-lod'));
    const expected = await three.draw(assets[0].source, { ...FRAME, highlights });
    const spoiled = await three.draw(assets[0].source, { ...FRAME, highlights, spoil });
    fs.writeFileSync(path.join(PICTURES, `${name}-three.png`), expected);
    for (const asset of assets) {
      const picture = render(asset, `${name}-${asset.report.mode}`, highlights);
      const [right, wrong] = [expected, spoiled].map((other) => comparePictures(picture, other, PLAIN));
      const figures = ({ mean, share }) => `mean ${mean.toFixed(2)}, ${(100 * share).toFixed(2)}% over ${PLAIN}`;
      t.diagnostic(`${asset.report.mode} mode: ${figures(right)}; spoiled: ${figures(wrong)}`);
      assert.ok(right.mean <= MEAN && right.share <= SHARE, figures(right));
      assert.ok(wrong.mean > MEAN && wrong.share > SHARE, figures(wrong));
    }
  });
