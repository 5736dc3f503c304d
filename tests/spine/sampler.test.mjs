// How `vat` finds, starts and outlives the sampler, and how the sampler installs its runtimes.
import assert from 'node:assert/strict';
import { execFile, execFileSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import test from 'node:test';
import { promisify } from 'node:util';
import { newFolder } from '../support/programs.mjs';
import { findRuntimes } from '../../tools/spine/install.mjs';
import { writeBusyExport, writeExport } from './exports.mjs';
import { SAMPLER_FOLDER, assertRefused, bake, files, recordStream } from './programs.mjs';

const source = writeExport();

function script(name, text) {
  const file = path.join(newFolder(), name);
  fs.writeFileSync(file, `#!/bin/sh\n${text}\n`, { mode: 0o755 });
  return file;
}

test('a missing Node or sampler gets a sentence', () => {
  assertRefused(source, /cannot start node .*needs Node.js 18.*VAT_NODE/, [], {
    PATH: newFolder(),
    VAT_NODE: '',
  });
  assertRefused(source, /sampler is not at .*VAT_SPINE_SAMPLER/, [], {
    VAT_SPINE_SAMPLER: path.join(newFolder(), 'none'),
  });
});

test('a sampler that dies is reported', () => {
  assertRefused(source, /stopped early, with status 7/, [], { VAT_NODE: script('node', 'exit 7') });
  assertRefused(source, /ended by signal 9/, [], { VAT_NODE: script('node', 'kill -9 $$') });
});

test('a stream that is cut or spoiled anywhere is refused', () => {
  const file = path.join(newFolder(), 'stream');
  const baked = files(recordStream(file, writeBusyExport(), ['--sockets', 'root']));
  const stream = fs.readFileSync(file);
  // It lingers, because closing a socket with unread requests may discard what it sent.
  const replay = {
    VAT_NODE: script('node', 'cat "$STREAM" >&3; exec cat <&3 >/dev/null'),
    STREAM: file,
  };
  assert.deepEqual(files(bake(source, [], replay)), baked);

  const starts = [];
  for (let at = 0; at < stream.length; at += 8 + stream.readUInt32LE(at + 4)) starts.push(at);
  const dying = { ...replay, VAT_NODE: script('node', 'exec cat "$STREAM" >&3') };
  for (const at of [...starts.slice(0, 10), starts.at(-1)]) {
    for (const length of [at, at + 5]) {
      fs.writeFileSync(file, stream.subarray(0, length));
      assertRefused(source, /stopped early/, [], dying);
    }
    for (const word of at === 0 || stream.readUInt32LE(at + 4) === 0 ? [0, 4] : [0, 4, 8]) {
      fs.writeFileSync(file, Buffer.from(stream).fill(0xff, at + word, at + word + 4));
      assertRefused(source, /damaged record/, [], replay);
    }
  }
});

// An installation of `vat` without the runtimes, and an npm that provides them offline.
function freshInstall() {
  const prefix = newFolder();
  const home = path.join(prefix, 'share/vat/spine');
  execFileSync(process.env.VAT_CMAKE, ['--install', process.env.VAT_BUILD, '--prefix', prefix]);

  const npm = script(
    'npm',
    'test "$1" = ci && test -f package-lock.json && sleep 0.3 && mkdir node_modules && ln -s "$MODULES"/* node_modules',
  );
  const env = {
    ...process.env,
    PATH: `${path.dirname(npm)}:${process.env.PATH}`,
    MODULES: findRuntimes(),
    XDG_CACHE_HOME: path.join(prefix, 'cache'),
  };
  const run = (more) =>
    promisify(execFile)(path.join(prefix, 'bin/vat'), ['bake', source, '-o', newFolder()], {
      env: { ...env, ...more },
    });
  return { home, cache: env.XDG_CACHE_HOME, run };
}

test('the lock file pins each runtime by its hash, and names no registry', () => {
  const { packages } = JSON.parse(fs.readFileSync(path.join(SAMPLER_FOLDER, 'package-lock.json')));
  for (const [name, entry] of Object.entries(packages).filter(([name]) => name))
    assert.ok(entry.integrity && !entry.resolved, name);
});

test('two bakes at once install the runtimes beside the sampler, and say so once each', async () => {
  const { home, run } = freshInstall();
  const said = (await Promise.all([run(), run()])).map(({ stderr }) => stderr).join('');
  assert.match(said, /Installing the Spine runtimes.*Spine licence/);
  assert.ok(fs.existsSync(path.join(home, 'node_modules/spine-4.2')));
  assert.deepEqual(
    fs.readdirSync(home).filter((name) => name.startsWith('.')),
    [],
  );
  assert.doesNotMatch((await run()).stderr, /Installing/);
});

test("where they cannot go beside it, they go into the user's cache", async () => {
  const { home, cache, run } = freshInstall();
  fs.mkdirSync(path.join(home, 'node_modules'));
  assert.ok((await run()).stderr.includes(path.join(cache, 'libvat')));
  assert.doesNotMatch((await run()).stderr, /Installing/);
});

test('a failed install says what to do, and leaves nothing', async () => {
  const { home, run } = freshInstall();
  const PATH = `${path.dirname(script('npm', 'mkdir node_modules; exit 1'))}:${process.env.PATH}`;
  await assert.rejects(run({ PATH }), { code: 1, stderr: /could not be installed.*npm ci/ });
  assert.deepEqual(
    fs.readdirSync(home).filter((name) => !/\.(mjs|json)$/.test(name)),
    [],
  );
});
