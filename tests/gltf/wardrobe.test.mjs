// Mesh nodes as pieces, parts that are left out, and colour groups.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { test } from 'node:test';
import { make } from './model.mjs';
import { BACKGROUND, assertRefused, bake, render } from './vat.mjs';

const NODES = ['body', 'sword', 'axe', 'shield'];
const meshOf = ({ folder }) => JSON.parse(fs.readFileSync(path.join(folder, 'vat.mesh.json')));

const knight = () =>
  make((m) => {
    const material = m.add('materials', { name: 'paint' });
    NODES.forEach((name, i) => {
      const mesh = m.mesh(m.square(name === 'shield' ? { material } : {}));
      m.node({ name, mesh, translation: [2 * i + 1, 1, 0] });
    });
  });

function shownNodes(asset, ...options) {
  const at = render(asset, [0, 0, 8, 2], ...options);
  return NODES.filter((_, i) => at(2 * i + 1, 1)[0] !== BACKGROUND[0]).join();
}

test('each mesh node is a piece, and all are worn at first', () => {
  const asset = bake(knight(), '--wardrobe');
  assert.deepEqual(meshOf(asset).pieces, NODES);
  assert.ok(asset.json.requires.includes('wardrobe'));
  assert.equal(shownNodes(asset), NODES.join());
});

test('--pieces keeps the other nodes in every outfit, and --wear chooses the first', () => {
  const asset = bake(knight(), '--pieces', 's*,axe', '--wear', 'axe');
  assert.deepEqual(meshOf(asset).pieces, ['sword', 'axe', 'shield']);
  assert.equal(shownNodes(asset), 'body,axe');
  assertRefused(knight(), /no piece "bow".*body, sword/, '--wardrobe', '--wear', 'body+bow');
});

test('--without and --group name nodes or materials', () => {
  const asset = bake(knight(), '--without', 'sword,axe', '--group', 'team=paint');
  assert.equal(shownNodes(asset), 'body,shield');
  assert.ok(!asset.json.requires.includes('wardrobe'));
  assert.deepEqual(
    meshOf(asset).parts.map(({ group }) => group),
    [undefined, 0],
  );
  assertRefused(knight(), /"bow" matches no part.*body, sword, axe, shield/, '--without', 'bow');
  assertRefused(knight(), /nothing to bake/, '--without', '*');
});
