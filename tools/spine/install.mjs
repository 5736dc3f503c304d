// Finds the Spine runtimes, and installs them on first use: their licence keeps them out of libvat.
import { spawnSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { fileURLToPath } from 'node:url';
import { Code, Problem, reasonOf } from './problem.mjs';

const HERE = path.dirname(fileURLToPath(import.meta.url));
const MANIFESTS = ['package.json', 'package-lock.json'];

/** @param {string} file */
function readJson(file) {
  return JSON.parse(fs.readFileSync(file, 'utf8'));
}

/** @param {string} folder */
function hasRuntimes(folder) {
  const { dependencies } = readJson(path.join(HERE, 'package.json'));
  return Object.entries(dependencies).every(([name, wanted]) => {
    const manifest = path.join(folder, 'node_modules', name, 'package.json');
    return fs.existsSync(manifest) && readJson(manifest).version === wanted.split('@').pop();
  });
}

function userCache() {
  if (process.platform === 'win32')
    return process.env.LOCALAPPDATA || path.join(os.homedir(), 'AppData/Local');
  return path.join(os.homedir(), process.platform === 'darwin' ? 'Library/Caches' : '.cache');
}

/** Named after the lock file, so that two releases of libvat never share one. */
function cacheFolder() {
  const lock = fs.readFileSync(path.join(HERE, 'package-lock.json'));
  const digest = createHash('sha256').update(lock).digest('hex').slice(0, 12);
  return path.resolve(process.env.XDG_CACHE_HOME || userCache(), 'libvat', `spine-${digest}`);
}

/** Modules that are there already may be in use by another bake, so they are never replaced. */
function canInstallHere() {
  try {
    // Only a try tells on Windows, where access() does not read a folder's permissions.
    fs.rmdirSync(fs.mkdtempSync(path.join(HERE, '.installing-')));
  } catch {
    return false;
  }
  return !fs.existsSync(path.join(HERE, 'node_modules'));
}

/** @param {string} folder */
function runNpm(folder) {
  process.env.PATH = [process.env.PATH, path.dirname(process.execPath)].join(path.delimiter);
  // On Windows npm is a batch file, which only the shell runs.
  const { status, error } = spawnSync('npm ci --ignore-scripts --no-audit --no-fund --loglevel=error', {
    shell: true,
    cwd: folder,
    stdio: ['ignore', 'ignore', 'inherit'],
  });
  if (error) throw new Error(`npm cannot be started: ${error.message}`);
  if (status !== 0) throw new Error('npm failed');
}

/**
 * Installs aside and renames, so that a bake that runs meanwhile sees all of it or nothing.
 * @param {string} folder
 */
function install(folder) {
  fs.mkdirSync(folder, { recursive: true });
  const aside = fs.mkdtempSync(path.join(folder, '.installing-'));
  try {
    for (const name of MANIFESTS) fs.copyFileSync(path.join(HERE, name), path.join(aside, name));
    runNpm(aside);
    fs.renameSync(path.join(aside, 'node_modules'), path.join(folder, 'node_modules'));
  } catch (error) {
    if (!hasRuntimes(folder)) throw error;
  } finally {
    fs.rmSync(aside, { recursive: true, force: true });
  }
}

/** @returns {string} the node_modules folder that holds the runtimes */
export function findRuntimes() {
  if (hasRuntimes(HERE)) return path.join(HERE, 'node_modules');
  let folder = cacheFolder();
  if (!hasRuntimes(folder)) {
    if (canInstallHere()) folder = HERE;
    console.error(
      `Installing the Spine runtimes into ${folder} with npm. To use them you need a Spine ` +
        'licence of your own: see the LICENSE file of each.',
    );
    try {
      install(folder);
    } catch (error) {
      throw new Problem(
        Code.file,
        `the Spine runtimes could not be installed (${reasonOf(error)}); check that npm is ` +
          `installed and online, or run "npm ci" in ${HERE}`,
      );
    }
  }
  return path.join(folder, 'node_modules');
}
