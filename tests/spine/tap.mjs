// Stands in for the sampler, as VAT_SPINE_SAMPLER: runs the real one, and copies all that it sends
// into the file VAT_TEST_STREAM.
import { spawn } from 'node:child_process';
import fs from 'node:fs';
import net from 'node:net';
import { fileURLToPath } from 'node:url';

const sampler = fileURLToPath(new URL('../../tools/spine/sampler.mjs', import.meta.url));
const child = spawn(process.execPath, [sampler, ...process.argv.slice(2)], {
  stdio: ['ignore', 'inherit', 'inherit', 'pipe'],
});
const link = new net.Socket({ fd: 3, allowHalfOpen: true });
link.pipe(child.stdio[3]).pipe(link);
child.stdio[3].pipe(fs.createWriteStream(process.env.VAT_TEST_STREAM));
