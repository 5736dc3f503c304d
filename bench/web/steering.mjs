// Turns drags, pinches, the wheel and keys into moves of the camera.

/**
 * Lengths are shares of the view's height. A zoom is about x and y, which count from its middle.
 * @typedef {{right?: number, down?: number, notches?: number, x?: number, y?: number}} Move
 * @typedef {{x: number, y: number}} Point
 */

const ZOOM_PER_NOTCH = 1.15; // as in camera.c
const KEY_STEP = 0.08;
const MOST_NOTCHES = 5;

// How far a wheel turns in a notch, for each deltaMode: in pixels, lines and pages.
const DELTA_PER_NOTCH = [100, 3, 1];
const TOUCHPAD_DELTA_PER_NOTCH = 14;

/** @type {Record<string, Move>} */
const KEYS = {
  ArrowLeft: { right: KEY_STEP },
  ArrowRight: { right: -KEY_STEP },
  ArrowUp: { down: KEY_STEP },
  ArrowDown: { down: -KEY_STEP },
  '+': { notches: 1 },
  '=': { notches: 1 },
  '-': { notches: -1 },
};

/** @param {MouseEvent} event */
const pointOf = ({ clientX, clientY }) => ({ x: (clientX - innerWidth / 2) / innerHeight, y: clientY / innerHeight - 0.5 });

/**
 * The middle of the first two pointers, and how far apart they are.
 * @param {Map<number, Point>} pointers
 */
function gripOf(pointers) {
  const [a, b = a] = pointers.values();
  return { x: (a.x + b.x) / 2, y: (a.y + b.y) / 2, span: Math.hypot(a.x - b.x, a.y - b.y) };
}

/**
 * @param {HTMLElement} surface
 * @param {(move: Move) => void} steer
 */
function followPointers(surface, steer) {
  /** @type {Map<number, Point>} */
  const pointers = new Map();
  surface.addEventListener('pointerdown', (event) => {
    if (event.button !== 0) return;
    pointers.set(event.pointerId, pointOf(event));
    surface.setPointerCapture(event.pointerId);
  });
  surface.addEventListener('pointermove', (event) => {
    if (!pointers.has(event.pointerId)) return;
    const from = gripOf(pointers);
    const to = gripOf(pointers.set(event.pointerId, pointOf(event)));
    const notches = from.span && to.span && Math.log(to.span / from.span) / Math.log(ZOOM_PER_NOTCH);
    steer({ right: to.x - from.x, down: to.y - from.y, notches, x: to.x, y: to.y });
  });
  for (const end of /** @type {const} */ (['pointerup', 'pointercancel']))
    surface.addEventListener(end, ({ pointerId }) => pointers.delete(pointerId));
}

/**
 * @param {HTMLElement} surface
 * @param {(move: Move) => void} steer
 */
export function listenForSteering(surface, steer) {
  followPointers(surface, steer);
  surface.addEventListener('wheel', (event) => {
    event.preventDefault(); // A touchpad's pinch comes as a wheel with Ctrl, and would zoom the whole page.
    const isPinch = event.ctrlKey && event.deltaMode === WheelEvent.DOM_DELTA_PIXEL;
    const notches = -event.deltaY / (isPinch ? TOUCHPAD_DELTA_PER_NOTCH : DELTA_PER_NOTCH[event.deltaMode]);
    steer({ notches: Math.max(-MOST_NOTCHES, Math.min(notches, MOST_NOTCHES)), ...pointOf(event) });
  }, { passive: false });
  surface.addEventListener('keydown', (event) => {
    if (!KEYS[event.key] || event.ctrlKey || event.metaKey || event.altKey) return;
    event.preventDefault();
    steer(KEYS[event.key]);
  });
}
