// What the tests of outside projects share. CTest gives the folder of the build in VAT_BUILD.
import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';

export const ROOT = path.dirname(process.env.VAT_ASSETS);

export const cmake = (...args) => execFileSync(process.env.VAT_CMAKE, args, { encoding: 'utf8', stdio: 'pipe' });

/** In place of the download that an installed vat's first Spine bake would start. */
export function lendSpineRuntimes(prefix) {
  fs.symlinkSync(`${ROOT}/tools/spine/node_modules`, `${prefix}/share/vat/spine/node_modules`);
}
