// Chromium, Firefox and WebKitGTK behind one small interface. Each is given the test's own server
// as its proxy, so that telemetry and updates reach no other host.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { createServer } from 'node:net';
import { createInterface } from 'node:readline';
import { setTimeout as pause } from 'node:timers/promises';
import { chromium } from 'playwright-core';
import puppeteer from 'puppeteer-core';
import { newFolder } from '../support/programs.mjs';

/**
 * @typedef {object} Browser
 * @property {string} version
 * @property {(url: string) => Promise<unknown>} open
 * @property {(action: Function, value?: unknown) => Promise<any>} evaluate runs it in the page
 * @property {() => Promise<void>} close
 */

const PATIENCE_MS = 300_000;
const WEBKIT_START_MS = 30_000;
const WEBKIT_STARTS = 4;

// What a browser would leave in the user's home goes with the test's files.
function privateEnvironment() {
  const home = newFolder();
  return { ...process.env, HOME: home, XDG_CONFIG_HOME: home, XDG_DATA_HOME: home, XDG_CACHE_HOME: home, NO_AT_BRIDGE: '1' };
}

async function drive(browser, hear) {
  const page = await browser.newPage();
  page.setDefaultTimeout(PATIENCE_MS);
  page.on('pageerror', (error) => hear(error.message));
  page.on('console', (message) => /warn|error/.test(message.type()) && hear(message.text()));
  return {
    version: (await browser.version()).replace(/^\D+/, ''),
    open: (url) => page.goto(url),
    evaluate: (action, value) => page.evaluate(action, value),
    close: () => browser.close(),
  };
}

async function startChromium(proxy, hear) {
  const args = ['--use-angle=swiftshader', '--enable-unsafe-swiftshader', '--disable-gpu-compositing', `--proxy-server=${proxy.host}`];
  return drive(await chromium.launch({ executablePath: process.env.CHROMIUM, args }), hear);
}

// Playwright drives only a Firefox and a WebKit of its own. Puppeteer drives the stock Firefox, but
// is told of none of WebGL's warnings, so those are read from the browser's standard error.
async function startFirefox(proxy, hear) {
  const browser = await puppeteer.launch({
    browser: 'firefox',
    executablePath: process.env.FIREFOX,
    headless: false,
    timeout: PATIENCE_MS,
    protocolTimeout: PATIENCE_MS,
    env: privateEnvironment(),
    extraPrefsFirefox: {
      'webgl.force-enabled': true, // on a software driver too
      'webgl.max-warnings-per-context': 1000,
      'browser.dom.window.dump.enabled': true,
      'network.proxy.type': 1,
      'network.proxy.http': proxy.hostname,
      'network.proxy.http_port': Number(proxy.port),
      'network.proxy.ssl': proxy.hostname,
      'network.proxy.ssl_port': Number(proxy.port),
      'network.proxy.allow_bypass': false,
      'network.proxy.failover_direct': false,
      'network.dns.disabled': true,
    },
  });
  createInterface(browser.process().stderr).on('line', (line) => line.includes('WebGL warning') && hear(line));
  return drive(browser, hear);
}

async function freePort() {
  const server = createServer().listen(0, '127.0.0.1');
  await once(server, 'listening');
  const { port } = server.address();
  await once(server.close(), 'close');
  return port;
}

async function startWebDriver() {
  const port = await freePort();
  const child = spawn('WebKitWebDriver', [`--port=${port}`], { env: privateEnvironment(), stdio: ['ignore', 'pipe', 'inherit'] });
  // The browser's processes share the pipe, so it closes when the last of them has ended.
  const ended = new Promise((done) => child.stdout.resume().on('close', done));
  await once(child, 'spawn');
  process.on('exit', () => child.kill());
  async function send(method, path, body, signal) {
    const response = await fetch(`http://127.0.0.1:${port}/${path}`, { method, body: JSON.stringify(body), signal });
    const { value } = await response.json();
    if (!response.ok) throw new Error(`${value.error}: ${value.message}`);
    return value;
  }
  while (!(await send('GET', 'status').catch(() => false))) {
    if (child.exitCode !== null || child.signalCode) throw new Error('WebKitWebDriver ended at its start');
    await pause(50);
  }
  return { send, stop: () => (child.kill(), ended), abandon: () => (child.kill('SIGKILL'), child.stdout.destroy()) };
}

// WebKitWebDriver now and then never answers the request that starts the browser.
async function startWebKitSession(alwaysMatch) {
  for (let start = 1; ; start++) {
    const driver = await startWebDriver();
    try {
      const signal = AbortSignal.timeout(WEBKIT_START_MS);
      return { ...driver, ...(await driver.send('POST', 'session', { capabilities: { alwaysMatch } }, signal)) };
    } catch (error) {
      driver.abandon();
      if (!/^(Timeout|Abort)Error$/.test(error.name) || start === WEBKIT_STARTS) throw error;
      console.log(`WebKit did not start within ${WEBKIT_START_MS / 1000} s, and is started again`);
    }
  }
}

// Under WebDriver it tells nothing of its console.
async function startWebKit(proxy) {
  const alwaysMatch = {
    timeouts: { script: PATIENCE_MS },
    proxy: { proxyType: 'manual', httpProxy: proxy.host, sslProxy: proxy.host, noProxy: [proxy.hostname] },
  };
  const { send, stop, sessionId, capabilities } = await startWebKitSession(alwaysMatch);
  const session = `session/${sessionId}`;
  return {
    version: capabilities.browserVersion,
    open: (url) => send('POST', `${session}/url`, { url }),
    evaluate: (action, value = null) => send('POST', `${session}/execute/sync`, { script: `return (${action})(arguments[0])`, args: [value] }),
    close: () => send('DELETE', session).finally(stop),
  };
}

/**
 * Firefox and WebKit need a display.
 * @param {'chromium' | 'firefox' | 'webkit'} name
 * @param {URL} proxy
 * @param {(message: string) => void} hear gets each warning and error in the pages' consoles, but WebKit's
 * @returns {Promise<Browser>}
 */
export function startBrowser(name, proxy, hear) {
  return { chromium: startChromium, firefox: startFirefox, webkit: startWebKit }[name](proxy, hear);
}
