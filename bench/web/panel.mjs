// The controls: what they ask for, and what they show.
import { listOf } from './baked.mjs';
import { element, onClick, setShown, setText } from './dom.mjs';
import { droppedFiles, takePickedFiles } from './files.mjs';
import { SCENES } from './libvat.mjs';

/** @typedef {import('./stage.mjs').Settings} Settings */

const MOST_INSTANCES = 1_000_000;

export const slider = element('count', HTMLInputElement);
export const sceneChoice = element('scene', HTMLSelectElement);
export const rendererChoice = element('renderer', HTMLSelectElement);
export const paused = element('paused', HTMLInputElement);
export const levels = element('levels', HTMLInputElement);

/** @returns {Settings} */
export function readSettings() {
  const [width, height] = [innerWidth, innerHeight].map((side) => Math.max(1, Math.round(side * devicePixelRatio)));
  return { scene: sceneChoice.value, renderer: rendererChoice.value, count: slider.valueAsNumber, width, height };
}

/** @param {Settings} settings */
export function writeSettings({ scene, renderer, count }) {
  sceneChoice.value = scene;
  rendererChoice.value = renderer;
  slider.valueAsNumber = count;
}

/** The battle and the army are made for LOD. */
export function chooseRendererForScene() {
  if (sceneChoice.value !== 'crowd') rendererChoice.value = 'vat-lod';
}

/** The address may have ?instances=N, ?scene=NAME and ?paused. */
export function readAddress() {
  const query = new URLSearchParams(location.search);
  const instances = Math.min(Math.floor(Number(query.get('instances'))), MOST_INSTANCES);
  if (instances > 0) Object.assign(slider, { min: 1, step: 1, max: Math.max(instances, Number(slider.max)), value: instances });
  sceneChoice.value = SCENES.find((scene) => scene === query.get('scene')) ?? 'crowd';
  chooseRendererForScene();
  paused.checked = query.has('paused');
}

/** @param {import('./stage.mjs').Stage} stage */
export function describeStage(stage) {
  setText('character', listOf(stage.cast.map(({ name }) => name)));
  setShown('levels-label', stage.scene === 'army');
  setShown('forget', Boolean(stage.characters.picked));
  element('spine-option', HTMLOptionElement).disabled = !stage.suitsSpine(stage.scene);
}

export function letPanelFold() {
  const fold = element('fold', HTMLButtonElement);
  onClick('fold', () => {
    const open = fold.getAttribute('aria-expanded') !== 'true';
    fold.setAttribute('aria-expanded', `${open}`);
    fold.textContent = open ? 'Hide' : 'Controls';
    setShown('controls', open);
  });
}

/** @param {(files: Promise<import('./files.mjs').Entry[]>) => void} take */
export function listenForFiles(take) {
  for (const id of ['files', 'folder']) {
    const picker = element(id, HTMLInputElement);
    onClick(`pick-${id}`, () => picker.click());
    picker.addEventListener('change', () => take(Promise.resolve(takePickedFiles(picker))));
  }
  addEventListener('dragover', (event) => event.preventDefault());
  addEventListener('drop', (event) => {
    event.preventDefault();
    if (event.dataTransfer?.types.includes('Files')) take(droppedFiles(event.dataTransfer));
  });
}
