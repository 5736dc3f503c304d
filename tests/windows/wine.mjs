// Runs the programs for Windows, whose folder is in VAT_WINDOWS_BIN, under Wine.
import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import path from 'node:path';
import { newFolder } from '../support/programs.mjs';

/** Wine shows this machine's files as the drive Z. */
export const onDrive = (file) => `Z:${path.resolve(file).replaceAll('/', '\\')}`;

export const windowsProgram = (name) => path.resolve(process.env.VAT_WINDOWS_BIN, `${name}.exe`);

/** The output goes through files, because Node under Wine cannot write to a pipe of Linux's. */
export async function runOnWindows(name, args, { env, cwd } = {}) {
  const folder = newFolder();
  const logs = ['stdout', 'stderr'].map((log) => path.join(folder, log));
  const descriptors = logs.map((log) => fs.openSync(log, 'w'));
  const child = spawn('wine', [windowsProgram(name), ...args.map(String)], {
    cwd: cwd ?? folder,
    env: { ...process.env, ...env },
    stdio: ['ignore', ...descriptors],
    timeout: 120_000,
  });
  const [status] = await once(child, 'exit');
  descriptors.forEach((descriptor) => fs.closeSync(descriptor));
  const [stdout, stderr] = logs.map((log) => fs.readFileSync(log, 'utf8'));
  return { status, stdout, stderr };
}

/** The standard output of a program that must succeed. */
export async function outputOnWindows(name, args, options) {
  const { status, stdout, stderr } = await runOnWindows(name, args, options);
  assert.equal(status, 0, stderr);
  return stdout;
}
