// The samples and the benchmark, with no display.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import test from 'node:test';
import { decodePng } from '../support/png.mjs';
import { newFolder, output, run } from '../support/programs.mjs';

const asset = (name) => ['--asset', path.join(process.env.VAT_ASSETS, name)];
const colorsIn = (file) => new Set(decodePng(fs.readFileSync(file)).flat().map(String)).size;
const skip = process.env.VAT_3D !== '1' && 'this build has no 3D';

test('vat-stress draws 2,000 in one call, with nothing uploaded', () => {
  const figures = JSON.parse(output('vat-stress', ['--headless', '--json', '--frames', 3, '--size', '320x180']));
  assert.deepEqual([figures.instances, figures.draw_calls, figures.upload_bytes], [2000, 1, 0]);
  assert.ok(figures.cpu_ms > 0 && figures.frame_ms >= figures.cpu_ms);
});

test('its battle moves and fades the units, and it tells when the renderer is the CPU', () => {
  const flags = ['--headless', '--battle', '--instances', 300, '--frames', 3, '--size', '320x180'];
  const figures = JSON.parse(output('vat-stress', [...flags, '--json']));
  assert.ok(figures.upload_bytes >= 300 * 8);
  assert.equal(figures.software, /llvmpipe|softpipe|SwiftShader/.test(figures.renderer));
  assert.equal(/CPU time includes the shaders/.test(output('vat-stress', flags)), figures.software);
});

test('with no display it saves a picture, and says where', () => {
  const cwd = newFolder();
  const env = { DISPLAY: '', WAYLAND_DISPLAY: '' };
  const { status, stdout, stderr } = run('vat-stress', ['--instances', 50, '--size', '320x180'], { cwd, env });
  assert.equal(status, 0, stderr);
  assert.match(stdout, /draw calls +1\n/);
  assert.ok(colorsIn(stderr.match(/The picture is in (.*)/)[1]) > 2000);
  assert.deepEqual(fs.readdirSync(cwd), ['vat-stress.png']);
});

test('the game plays: enemies are hit, strike the wall and die', () => {
  const picture = path.join(newFolder(), 'game.png');
  const summary = output('vat-game', ['--headless', '--frames', 200, '--size', '160x90', '--screenshot', picture]);
  assert.match(summary, /[1-9]\d* hits, [1-9]\d* deaths, [1-9]\d* blows/);
  assert.ok(colorsIn(picture) > 1000);
});

test('the game ends on the same picture with and without rollback', () => {
  const [straight, rolled] = [0, 3].map((depth) => {
    const picture = path.join(newFolder(), 'game.png');
    const summary = output('vat-game', ['--headless', '--frames', 32, '--size', '240x135', '--rollback', depth, '--screenshot', picture]);
    return { summary, bytes: fs.readFileSync(picture) };
  });
  assert.match(rolled.summary, /[1-9]\d* hits/);
  assert.equal(rolled.summary, straight.summary);
  assert.ok(rolled.bytes.equals(straight.bytes));
});

test('the lit crowd is the same on ES 3.0 and GL 3.3', { skip }, () => {
  const [es, gl] = [[], ['--desktop-gl']].map((flags) => {
    const picture = path.join(newFolder(), 'lit.png');
    output('vat-lit', ['--headless', '--instances', 1000, '--size', '160x90', '--screenshot', picture, ...flags]);
    assert.ok(colorsIn(picture) > 1000);
    return decodePng(fs.readFileSync(picture)).flat(2);
  });
  assert.ok(es.filter((value, i) => Math.abs(value - gl[i]) > 4).length < es.length / 100);
});

test('the recorder sample bakes an asset that opens', () => {
  const folder = newFolder();
  output('vat-recorder', [folder]);
  assert.deepEqual(JSON.parse(output('vat', ['info', folder, '--json'])).clips.map(({ name }) => name), ['breeze', 'gale']);
});

test('the benchmark runs every method in every scene, and counts their draws', () => {
  const chart = path.join(newFolder(), 'chart.svg');
  const flags = ['--scenes', 'all', '--instances', 120, '--pixels', 40, '--threads', 2, '--teams', 2, '--layer', 'attack', '--mask', 'hip', '--aim', 'face', '--frames', 3, '--size', '320x180', '--chart', chart, '--json'];
  const { results, costs } = JSON.parse(output('vat-bench', flags));
  const column = (scene, key) => Object.fromEntries(results.filter((row) => row.scene === scene).map((row) => [row.method, row[key]]));
  assert.equal(results.length, 5 * 5 + 4 + 3 + 3 + 2 * 6 + 2 + 2);
  assert.deepEqual(column('still', 'draw_calls'), { 'cpu-cache': 1, 'per-instance': 120, vat: 1, 'vat-lod': 1, static: 1, 'sprite-sheet': 1, outfits: 1, 'outfits-lod': 1, 'vat-holding': 1 });
  assert.deepEqual([column('mixed', 'draw_calls').vat, column('mixed', 'draw_calls')['vat-apart']], [1, 2]);
  assert.deepEqual(column('battle', 'draw_calls'), { vat: 1, 'vat-lod': 1, 'sprite-sheet': 1, outfits: 1, 'outfits-lod': 1, 'vat-holding': 1, mixing: 1, 'mixing-lod': 1 });
  assert.deepEqual(column('battle', 'pixels'), { vat: 40, 'vat-lod': 40, 'sprite-sheet': 40, outfits: 40, 'outfits-lod': 40, 'vat-holding': 40, mixing: 40, 'mixing-lod': 40 });
  assert.ok(column('offscreen', 'draw_calls')['per-instance'] < 60);
  assert.deepEqual([column('still', 'upload_bytes').vat, column('moving', 'upload_bytes').vat], [0, 120 * 8]);
  assert.equal(column('still', 'upload_bytes')['vat-holding'], 0);
  assert.ok(column('still', 'upload_bytes')['cpu-cache'] < column('still', 'gpu_bytes')['cpu-cache'], 'it sent every index again');
  assert.ok(results.every((row) => row.frame_ms_worst >= row.frame_ms_quartiles[1]));
  assert.ok(costs.two_views_ms > 0 && costs.ranges_ms > 0 && costs.worst_spawn_ms > 0);
  assert.ok(costs.idle_graphs_ms.every((ms) => ms > 0) && costs.parameter_ns > 0 && costs.restore_ns > 0 && costs.snapshot_bytes > 0);
  assert.equal(costs.allocations, 0);
  assert.equal(fs.readFileSync(chart, 'utf8').match(/<polyline/g).length, 2 * 9);
});

test('the benchmark takes a 3D asset', { skip }, () => {
  const { results } = JSON.parse(output('vat-bench', [...asset('golem'), '--scenes', 'still,battle', '--instances', 100, '--frames', 1, '--size', '320x180', '--json']));
  assert.ok(results.length === 5 + 2 && results.every(({ coverage }) => coverage > 0.05));
});
