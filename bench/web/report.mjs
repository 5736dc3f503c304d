// The dialog in which a long job shows its progress, and then its result. It is modal, so nothing
// can be changed while the job runs, and closing it cancels the job.
import { element, onClick, setShown, setText } from './dom.mjs';

/**
 * @typedef {object} Job
 * @property {AbortSignal} signal
 * @property {(label: string, step: number, steps: number) => void} startStep
 * @property {(share: number) => void} showProgress within the step, from 0 to 1
 */

/** @typedef {{summary: string, text: string}} Outcome */

const dialog = element('report', HTMLDialogElement);
const bar = element('progress', HTMLProgressElement);
const result = element('result', HTMLTextAreaElement);

/** @type {AbortController | undefined} */
let running;

/** @param {boolean} finished */
function showPhase(finished) {
  setShown('running', !finished);
  setShown('outcome', finished);
  dialog.classList.toggle('finished', finished);
}

/**
 * @param {string} title
 * @returns {Job}
 */
export function openReport(title) {
  running?.abort();
  const { signal } = (running = new AbortController());
  let current = 0;
  setText('report-title', title);
  setText('status', 'Starting');
  setText('copy', 'Copy');
  result.value = '';
  bar.value = 0;
  showPhase(false);
  if (!dialog.open) dialog.showModal();
  return {
    signal,
    startStep(label, step, steps) {
      signal.throwIfAborted();
      setText('status', steps > 1 ? `${label} (step ${step + 1} of ${steps})` : label);
      Object.assign(bar, { max: steps, value: (current = step) });
    },
    showProgress(share) {
      if (!signal.aborted) bar.value = current + share;
    },
  };
}

/**
 * @param {Job} job
 * @param {() => Promise<Outcome>} work
 */
export async function finishReport({ signal }, work) {
  try {
    const { summary, text } = await work();
    signal.throwIfAborted();
    setText('status', summary);
    result.value = text;
    showPhase(true);
    element('copy', HTMLElement).focus();
  } catch (error) {
    if (signal.aborted) return;
    dialog.close();
    throw error;
  }
}

// A phone that reaches the page over plain HTTP has no navigator.clipboard.
async function copyResult() {
  let copied = await navigator.clipboard?.writeText(result.value).then(() => true, () => false);
  if (!copied) {
    result.focus();
    result.setSelectionRange(0, result.value.length);
    copied = document.execCommand('copy');
  }
  if (copied) setText('copy', 'Copied');
  else setText('status', 'The browser would not copy it. The text is selected, for you to copy.');
}

onClick('copy', copyResult);
onClick('cancel', () => dialog.close());
onClick('close', () => dialog.close());
dialog.addEventListener('close', () => dialog.open || running?.abort());
