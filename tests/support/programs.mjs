// Runs the built programs, whose folder CTest gives in VAT_BIN, on temporary files.
import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';

const root = fs.mkdtempSync(path.join(os.tmpdir(), 'vat-test-'));
process.on('exit', () => fs.rmSync(root, { recursive: true }));

export const newFolder = () => fs.mkdtempSync(path.join(root, 'case-'));

export const program = (name) => path.resolve(process.env.VAT_BIN, name);

/** `options` are spawnSync's, but `env` adds to the environment. */
export function run(name, args, { env, ...options } = {}) {
  const all = { encoding: 'utf8', env: { ...process.env, ...env }, maxBuffer: 2 ** 29, ...options };
  const result = spawnSync(program(name), args.map(String), all);
  assert.ifError(result.error);
  return result;
}

/** The standard output of a program that must succeed. */
export function output(name, args, options) {
  const { status, stdout, stderr } = run(name, args, options);
  assert.equal(status, 0, stderr);
  return stdout;
}

/** A folder of outside assets. Without it the whole test file ends, and CTest shows it as skipped. */
export function sharedFolder(name) {
  const folder = path.join(process.env.VAT_SHARED ?? '', name);
  if (fs.existsSync(folder)) return folder;
  console.log(`Skipped: there is no ${folder}`);
  return process.exit(77);
}
