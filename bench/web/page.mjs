// Joins the controls to the stage, and runs the frame loop.
import { benchmark, selfCheck } from './benchmark.mjs';
import { element, messageOf, onClick, setShown, setText } from './dom.mjs';
import { Figures } from './figures.mjs';
import * as panel from './panel.mjs';
import { finishReport, openReport } from './report.mjs';
import { ContextLost, Stage } from './stage.mjs';
import { listenForSteering } from './steering.mjs';

/** @typedef {import('./stage.mjs').Settings} Settings */

const LONGEST_STEP_MS = 250;

/** @type {Stage} */
let stage;
/** @type {Figures | undefined} none while nothing is being drawn */
let figures;
/** @type {Settings | undefined} the latest that could be shown */
let shown;
let tasks = Promise.resolve();
let waitingTasks = 0;

/** @param {unknown} error */
function complain(error) {
  setText('problem', messageOf(error));
  element('problem', HTMLElement).scrollIntoView({ block: 'nearest' });
}

/** @param {unknown} error */
function stop(error) {
  figures = undefined;
  setText('figures', error instanceof ContextLost ? error.message : 'Nothing is playing.');
  if (!(error instanceof ContextLost)) complain(error);
}

/** @param {Settings} settings */
async function play(settings) {
  if (await stage.show(settings)) setShown('reset-view', false);
  panel.describeStage(stage);
  figures = new Figures((shown = settings), stage.libvat);
}

/** Plays what the controls ask for. If that fails, it says why and puts them back. */
async function followControls() {
  const wanted = panel.readSettings();
  await play(wanted).catch((error) => {
    if (error instanceof ContextLost || !shown) throw error;
    complain(error);
    const { scene, count, renderer } = shown;
    const earlier = { ...wanted, scene, count, renderer: renderer === 'spine-webgl' ? 'vat' : renderer };
    panel.writeSettings(earlier);
    return play(earlier);
  });
}

/**
 * Runs tasks one after another, with the frame loop held, and plays on after the last.
 * @param {() => unknown} [task]
 */
function enqueue(task = () => {}) {
  waitingTasks++;
  tasks = tasks.then(async () => {
    figures = undefined;
    setText('figures', 'Loading');
    await Promise.resolve().then(task).catch(complain);
    if (--waitingTasks === 0) await followControls().catch(stop);
  });
}

/**
 * A task that the user asked for, which makes the last complaint old news.
 * @param {() => unknown} [task]
 */
function change(task) {
  enqueue(() => {
    setText('problem', '');
    return task?.();
  });
}

/** @param {Promise<import('./files.mjs').Entry[]>} files */
async function takeFiles(files) {
  const kind = await stage.characters.take(await files);
  const { sceneChoice, rendererChoice } = panel;
  if (kind === 'export' || (sceneChoice.value === 'army' && !stage.characters.picked?.is3d)) sceneChoice.value = 'crowd';
  if (kind === 'export') rendererChoice.value = 'spine-webgl';
  else if (rendererChoice.value === 'spine-webgl') rendererChoice.value = 'vat';
}

/**
 * @param {string} title
 * @param {(job: import('./report.mjs').Job) => Promise<import('./report.mjs').Outcome>} work
 */
function report(title, work) {
  const job = openReport(title);
  change(() => {
    setText('figures', `${title} in progress`);
    return finishReport(job, () => work(job));
  });
}

/** @param {number} now */
function startFrames(now) {
  let [time, last] = [0, now];
  requestAnimationFrame(function frame(now) {
    requestAnimationFrame(frame);
    time += panel.paused.checked ? 0 : Math.min(now - last, LONGEST_STEP_MS) / 1000;
    last = now;
    try {
      const start = performance.now();
      figures?.addFrame(stage.draw(time), performance.now() - start);
    } catch (error) {
      stop(error);
    }
  });
}

function listenToControls() {
  panel.slider.addEventListener('input', () => change());
  panel.rendererChoice.addEventListener('change', () => change());
  panel.sceneChoice.addEventListener('change', () => {
    panel.chooseRendererForScene();
    change();
  });
  panel.levels.addEventListener('change', () => stage.libvat.colorLevels(panel.levels.checked));
  panel.listenForFiles((files) => change(() => takeFiles(files)));
  onClick('forget', () => change(() => stage.characters.setPicked(undefined)));
  onClick('self-check', () => report('Self-check', (job) => selfCheck(stage, job)));
  onClick('benchmark', () => {
    const settings = panel.readSettings();
    report('Benchmark', (job) => benchmark(stage, settings, job));
  });
}

function listenToView() {
  const surface = element('stage', HTMLElement);
  listenForSteering(surface, (move) => {
    stage.libvat.steer(move);
    setShown('reset-view', true);
    if (move.notches) setShown('hint', false);
  });
  onClick('reset-view', () => {
    stage.libvat.resetView();
    setShown('reset-view', false);
    surface.focus();
  });
  addEventListener('resize', () => enqueue());
  followPixelRatio();
}

// A window that moves to another screen need not change its size.
function followPixelRatio() {
  matchMedia(`(resolution: ${devicePixelRatio}dppx)`).addEventListener('change', () => {
    enqueue();
    followPixelRatio();
  }, { once: true });
}

/** It fails with a sentence for the user if the page cannot run at all. */
export async function start() {
  panel.readAddress();
  panel.letPanelFold();
  stage = await Stage.start(() => enqueue());
  listenToControls();
  listenToView();
  element('controls', HTMLFieldSetElement).disabled = false;
  setShown('hint', true);
  enqueue();
  requestAnimationFrame(startFrames);
}
