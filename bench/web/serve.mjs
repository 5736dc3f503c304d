// node serve.mjs FOLDER [PORT] [ADDRESS]: serves the built page.
import { readFile } from 'node:fs/promises';
import { createServer } from 'node:http';
import { extname, join } from 'node:path';
import { fileURLToPath } from 'node:url';

/** @type {Record<string, string>} */
const TYPES = {
  '.css': 'text/css',
  '.html': 'text/html',
  '.js': 'text/javascript',
  '.mjs': 'text/javascript',
  '.wasm': 'application/wasm',
};

// An isolated page gets a finer clock.
const ISOLATED = { 'Cross-Origin-Opener-Policy': 'same-origin', 'Cross-Origin-Embedder-Policy': 'require-corp' };

/**
 * @param {string} folder
 * @param {number} port 0 for any
 * @param {string} address
 * @returns {Promise<{url: string, close: () => void}>}
 */
export function serve(folder, port, address = '127.0.0.1') {
  const server = createServer(async (request, response) => {
    try {
      // The URL parser resolves every "..", so the path stays inside the folder.
      const path = new URL(request.url ?? '', 'http://localhost').pathname.replace(/\/$/, '/index.html');
      const body = await readFile(join(folder, path));
      response.writeHead(200, { 'Content-Type': TYPES[extname(path)] ?? 'application/octet-stream', ...ISOLATED }).end(body);
    } catch {
      response.writeHead(404).end();
    }
  });
  return new Promise((listening, failed) => {
    server.on('error', failed).listen(port, address, () => {
      const bound = /** @type {import('node:net').AddressInfo} */ (server.address());
      listening({ url: `http://${address}:${bound.port}/`, close: () => server.close() });
    });
  });
}

if (process.argv[1] === fileURLToPath(import.meta.url)) {
  const [folder, port = '8000', address] = process.argv.slice(2);
  serve(folder, Number(port), address).then(
    ({ url }) => console.log(`The page is at ${url}; Ctrl+C ends this.`),
    (error) => {
      console.error(`error: ${error.message}`);
      process.exitCode = 1;
    },
  );
}
