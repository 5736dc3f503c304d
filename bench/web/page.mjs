// The page's controls and its frame loop. The address may have ?instances=N, ?scene=army and ?paused.
import { describeDevice, measure } from './benchmark.mjs';
import { byName, droppedFiles, fetchAsset } from './files.mjs';
import { Libvat } from './libvat.mjs';
import { SpineCrowd } from './spine.mjs';

const FOX_SOURCE = ['fox.json', 'fox.atlas', 'fox.png'];
const FIGURES_MS = 400;

/**
 * @template {HTMLElement} T
 * @param {string} id
 * @param {new () => T} kind
 */
function element(id, kind) {
  const found = document.getElementById(id);
  if (!(found instanceof kind)) throw new Error(`The page lacks #${id}.`);
  return found;
}

const slider = element('count', HTMLInputElement);
const paused = element('paused', HTMLInputElement);
const choice = element('renderer', HTMLSelectElement);
const scene = element('scene', HTMLSelectElement);
const result = element('result', HTMLTextAreaElement);
const canvases = [element('libvat', HTMLCanvasElement), element('spine', HTMLCanvasElement)];

/** @param {unknown} error names from files may be in it, so it stays text */
function complain(error) {
  element('problem', HTMLElement).textContent = error instanceof Error ? error.message : `${error}`;
}

/** @type {Libvat} */
let libvat;
/** @type {SpineCrowd | undefined} */
let spine;
/** @type {import('./libvat.mjs').Renderer | undefined} none while it is being changed */
let renderer;
/** @type {import('./files.mjs').Files} */
let files;
let tasks = Promise.resolve();

/**
 * Runs changes one after another. After a failure libvat draws what it had.
 * @param {() => Promise<void>} task
 */
function change(task) {
  tasks = tasks.then(async () => {
    complain('');
    renderer = undefined;
    await task().catch(complain);
    renderer = await prepare(choice.value)
      .catch((error) => {
        complain(error);
        return prepare((choice.value = 'vat'));
      })
      .catch(() => undefined);
  });
}

/** @param {string} name one of the choice's values */
async function prepare(name) {
  if (!libvat.is3d()) scene.value = 'crowd';
  element('levels-label', HTMLElement).hidden = scene.value !== 'army';
  if (scene.value === 'army') libvat.musterArmy(slider.valueAsNumber, name === 'vat-lod');
  else libvat.populate(slider.valueAsNumber, name === 'vat-lod');
  const chosen = name === 'spine-webgl' ? (spine ??= await SpineCrowd.start(canvases[1], libvat)) : libvat;
  if (chosen === spine) await spine.populate(files, slider.valueAsNumber);
  for (const canvas of canvases) canvas.hidden = canvas !== chosen.canvas;
  fit(chosen.canvas);
  return chosen;
}

/** @param {HTMLCanvasElement} canvas */
function fit(canvas) {
  const [width, height] = [innerWidth, innerHeight].map((side) => Math.max(1, Math.round(side * devicePixelRatio)));
  if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
}

/** @param {Promise<import('./files.mjs').Files> | import('./files.mjs').Files} source */
function load(source) {
  change(async () => {
    await libvat.load(await source);
    files = await source;
  });
}

/** The army takes the 3D character that is playing, or else the golem. */
function showScene() {
  if (scene.value === 'army') choice.value = 'vat-lod';
  if (scene.value === 'army' && !libvat.is3d()) load(fetchAsset('golem'));
  else change(async () => {});
}

async function benchmark() {
  const { width, height } = libvat.canvas;
  result.value = `${slider.value} instances, ${width} x ${height}\n`;
  element('outcome', HTMLElement).hidden = false;
  for (const { value } of choice.options) {
    const line = await prepare(value).then(measure).catch((error) => `not run. ${error.message}`);
    result.value += `${value}: ${line}\n`;
  }
  result.value += describeDevice(libvat.gl);
}

const clock = { time: 0, last: 0, since: 0, frames: 0, cpu: 0 };

/** @param {number} now */
function frame(now) {
  requestAnimationFrame(frame);
  clock.time += paused.checked ? 0 : (now - clock.last) / 1000;
  clock.last = now;
  if (!renderer) return;
  fit(renderer.canvas);
  const start = performance.now();
  const drawCalls = renderer.draw(clock.time);
  clock.cpu += performance.now() - start;
  clock.frames++;
  if (now < clock.since + FIGURES_MS) return;
  element('figures', HTMLElement).textContent =
    `${slider.value} instances in ${drawCalls} draw call${drawCalls === 1 ? '' : 's'}\n` +
    `${(clock.cpu / clock.frames).toFixed(2)} ms CPU, ${((1000 * clock.frames) / (now - clock.since)).toFixed(0)} frames a second`;
  Object.assign(clock, { since: now, frames: 0, cpu: 0 });
}

/** @param {HTMLCanvasElement} canvas */
function letSteer(canvas) {
  canvas.addEventListener('pointermove', ({ buttons, movementX, movementY }) => {
    if (buttons) libvat.steer({ right: movementX / innerHeight, down: movementY / innerHeight });
  });
  canvas.addEventListener('wheel', ({ deltaY, clientX, clientY }) => {
    const [x, y] = [(clientX - innerWidth / 2) / innerHeight, clientY / innerHeight - 0.5];
    libvat.steer({ notches: -deltaY / 100, x, y });
  }, { passive: true });
}

function listen() {
  const refresh = () => change(async () => {});
  const picker = element('files', HTMLInputElement);
  slider.addEventListener('input', refresh);
  choice.addEventListener('change', refresh);
  scene.addEventListener('change', showScene);
  const levels = element('levels', HTMLInputElement);
  levels.addEventListener('change', () => libvat.colorLevels(levels.checked));
  addEventListener('resize', refresh);
  picker.addEventListener('change', () => load(byName(picker.files ?? [])));
  addEventListener('dragover', (event) => event.preventDefault());
  addEventListener('drop', (event) => {
    event.preventDefault();
    if (event.dataTransfer) load(droppedFiles(event.dataTransfer));
  });
  element('benchmark', HTMLElement).addEventListener('click', () => change(benchmark));
  element('copy', HTMLElement).addEventListener('click', () => {
    result.select();
    // A phone that reaches the page over plain HTTP has no navigator.clipboard.
    if (navigator.clipboard) navigator.clipboard.writeText(result.value).catch(complain);
    else document.execCommand('copy');
  });
  canvases.forEach(letSteer);
}

async function start() {
  const query = new URLSearchParams(location.search);
  const instances = Math.floor(Number(query.get('instances')));
  if (instances > 0) Object.assign(slider, { min: 1, step: 1, max: Math.max(instances, 20000), value: instances });
  paused.checked = query.has('paused');
  libvat = await Libvat.start(canvases[0], complain);
  scene.value = query.get('scene') === 'army' ? 'army' : 'crowd';
  if (scene.value === 'army') showScene();
  else load(fetchAsset('fox', FOX_SOURCE));
  listen();
  requestAnimationFrame(frame);
}

addEventListener('error', ({ error }) => complain(error));
start().catch(complain);
