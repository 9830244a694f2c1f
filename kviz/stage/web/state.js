// All that the stage knows. It lives at module level, so it outlasts Streamlit's reruns and page changes.

/** @import { Data, Id, Node, Reply } from "./protocol.js" */
/** @import { Seat } from "./seat.js" */
/** @import { Session } from "./session.js" */
/** @import { Settings } from "./types.js" */
/** @typedef {{text: string, isComplaint: boolean}} Message */
/** @typedef {{x: number, y: number, text: string}} Tooltip */

const writable = {
  view: "",
  /** @type {Settings} the values on screen: the server's, or the user's where those are newer */
  settings: {},
  /** @type {Data} the slots of the open view */
  data: {},
  /** @type {Reply & {lost?: boolean}} the latest of each part, and whether the connection is lost */
  reply: {},
  /** @type {Session | null} the open workspace */
  session: null,
  /** @type {Message[]} */
  messages: [],
  /** @type {Id[]} the ids under the pointer */
  lit: [],
  /** @type {Tooltip | null} */
  tip: null,
  /** @type {{id: string, box: DOMRect} | null} the open menu, and where its button is */
  menu: null,
  /** on a narrow screen, whether all of the toolbar is shown */
  toolbarUnfolded: false,
  /** @type {Node[] | null} */
  dialog: null,
  isMyWorkOpen: false,
  /** a slide shows how to join its class */
  isInviting: false,
  /** @type {Seat | null} in the class that this page has joined */
  seat: null,
  /** the browser has refused to store something */
  isStorageRefused: false,
  /** the server has another version of kviz than this page */
  isOutdated: false,
  /** a proxy refuses this page, as it does once a login has expired */
  isShutOut: false,
  /** @type {string | null} the setting that is being played */
  playing: null,
  dragging: false,
  /** names the latest drag or run of Play */
  moves: Date.now(),
  /** a change has not been answered yet */
  busy: true,
  /** what to say while a request takes long, or nothing */
  delay: "",
  /** Streamlit has been asked for another page, and has not shown it yet */
  isChangingPage: false,
  /** the answers come from a recording */
  isRecorded: false,
  /** the page shows only the picture and its controls */
  isEmbedded: new URLSearchParams(globalThis.location?.search).get("embed") === "true",
  answers: 0,
};

/**
 * Every module reads it, and only this one writes it.
 * @type {Readonly<typeof writable & {settings: Readonly<Settings>, reply: Readonly<(typeof writable)["reply"]>}>}
 */
export const state = writable;

/**
 * Changes the state. It does not redraw, because an answer that is on its way will.
 * @param {Partial<typeof writable>} changes
 */
export function update(changes) {
  Object.assign(writable, changes);
}

/** @param {Settings} settings values to show, in place of those on screen */
export function showSettings(settings) {
  update({ settings: { ...state.settings, ...settings } });
}

/** @param {string} text what to say while a request takes long */
export function showDelay(text) {
  update({ delay: text });
  redraw();
}

/** @param {Node[] | null} dialog null closes it */
export function showDialog(dialog) {
  update({ dialog });
  redraw();
}

/**
 * Drops all that belongs to the view that was open.
 * @param {string} view
 */
export function turnTo(view) {
  const messages = state.view ? [] : state.messages;
  update({
    view,
    messages,
    reply: { toolbar: state.reply.toolbar },
    playing: null,
    menu: null,
    lit: [],
    tip: null,
  });
}

export function currentSession() {
  if (!state.session) throw new Error("The session has not started.");
  return state.session;
}

let pendingFrame = 0;
let draw = () => {};

/** @param {() => void} listener */
export function onRedraw(listener) {
  draw = listener;
}

export function redraw() {
  if (pendingFrame) return;
  pendingFrame = requestAnimationFrame(() => {
    pendingFrame = 0;
    draw();
  });
}

/** @param {Message} message */
function addMessage(message) {
  const complaints = state.messages.filter((other) => other.isComplaint && other.text !== message.text);
  writable.messages = [...complaints.slice(-5), message];
  redraw();
}

/**
 * Shows news, which fades.
 * @param {string} text
 */
export function announce(text) {
  const message = { text, isComplaint: false };
  addMessage(message);
  setTimeout(dismiss, 3000 + 90 * text.length, message);
}

/**
 * Shows a complaint, which stays until it is dismissed or outdated.
 * @param {string} text
 */
export function complain(text) {
  addMessage({ text, isComplaint: true });
}

/** @param {Message} message */
export function dismiss(message) {
  writable.messages = state.messages.filter((other) => other !== message);
  redraw();
}

export function closeMenu() {
  writable.menu = null;
  redraw();
}

/**
 * Lights these ids wherever they appear.
 * @param {Id[]} ids
 * @param {Tooltip | null} tip
 */
export function highlight(ids, tip = null) {
  if (!ids.length && !tip && !state.lit.length && !state.tip) return;
  writable.lit = ids;
  writable.tip = tip;
  redraw();
}
