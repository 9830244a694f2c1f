// All that the stage knows. It lives at module level, so it outlasts Streamlit's reruns and page changes.

export const state = {
  view: "",
  /** @type {Record<string, any>} every page's settings */
  settings: {},
  /** @type {Record<string, any>} slot to JSON, or to {$file: token, name} */
  data: {},
  /** @type {Record<string, any>} the latest scene, controls, toolbar, problem and progress */
  reply: {},
  /** @type {{settings: Record<string, any>, data: Record<string, any>}[]} */
  history: [],
  /** @type {{text: string, bad: boolean}[]} */
  messages: [],
  /** @type {(number|string)[]} the ids under the pointer */
  lit: [],
  /** @type {{x: number, y: number, text: string} | null} */
  tip: null,
  /** @type {{id: string, box: DOMRect} | null} the open menu, and where its button is */
  menu: null,
  /** @type {any[] | null} */
  dialog: null,
  /** @type {string | null} the setting that is being played */
  playing: null,
  dragging: false,
  /** a change has not been answered yet */
  busy: true,
  offline: false,
  answers: 0,
};

let frame = 0;
let draw = () => {};

/** @param {() => void} listener */
export function onRedraw(listener) {
  draw = listener;
}

export function redraw() {
  frame ||= requestAnimationFrame(() => {
    frame = 0;
    draw();
  });
}

/** Starts without waiting for the next frame, so that the painting overlaps the server's next refit. */
export function redrawAtOnce() {
  setTimeout(draw);
}

/** A complaint stays until it is dismissed or outdated; other news fades. @param {string} text */
export function tell(text, bad = false) {
  const message = { text, bad };
  state.messages = [...state.messages.filter((other) => other.text !== text && other.bad).slice(-5), message];
  if (!bad) setTimeout(dismiss, 3000 + 90 * text.length, message);
  redraw();
}

/** @param {{text: string, bad: boolean}} message */
export function dismiss(message) {
  state.messages = state.messages.filter((other) => other !== message);
  redraw();
}

/** @param {(number|string)[]} ids @param {{x: number, y: number, text: string} | null} tip */
export function light(ids, tip = null) {
  if (!ids.length && !tip && !state.lit.length && !state.tip) return;
  Object.assign(state, { lit: ids, tip });
  redraw();
}
