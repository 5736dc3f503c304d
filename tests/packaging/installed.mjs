// Installs the build under test, whose folder CTest gives in VAT_BUILD, for outside projects.
import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';

export const ROOT = path.dirname(process.env.VAT_ASSETS);

export const cmake = (...args) => execFileSync(process.env.VAT_CMAKE, args, { encoding: 'utf8', stdio: 'pipe' });

export function install(prefix) {
  cmake('--install', process.env.VAT_BUILD, '--prefix', prefix);
  // In place of the download that the first Spine bake would start.
  fs.symlinkSync(`${ROOT}/tools/spine/node_modules`, `${prefix}/share/vat/spine/node_modules`);
  return prefix;
}
