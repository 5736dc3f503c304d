// Records small streams for fuzz_stream to start from.
//     VAT_BIN=build/bin node tests/spine/make-seeds.mjs FOLDER
import fs from 'node:fs';
import path from 'node:path';
import { writeBusyExport, writeExport } from './exports.mjs';
import { recordStream } from './programs.mjs';

const folder = process.argv[2];
fs.mkdirSync(folder, { recursive: true });
recordStream(path.join(folder, 'still'), writeExport());
recordStream(path.join(folder, 'busy'), writeBusyExport(), ['--root-motion', 'root']);
recordStream(path.join(folder, 'skins'), writeBusyExport(), ['--skin', 'a=default,b=default']);
recordStream(path.join(folder, 'pieces'), writeBusyExport(), [
  '--wardrobe',
  '--skin=a=default,b=default',
  '--wear=b',
]);
