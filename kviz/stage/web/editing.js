// What the user's gestures do to the state: changes, events for the server, Undo and Redo.
import { editInOrder } from "./changes.js";
import { applyPatch, host, queueEvent, requestAnswer, touch, whenAnswered } from "./client.js";
import { keepFiles, randomToken } from "./files.js";
import { nearestOf } from "./numbers.js";
import { currentSession, redraw, showSettings, state, update } from "./state.js";

/** @import { Patch, SettingValue } from "./protocol.js" */
/** @import { SentEvent } from "./types.js" */

let gesture = "";

/** Names what the user is doing now. A drag, a run of Play, or all that one click does, is one step of Undo. */
function currentGesture() {
  if (state.dragging || state.playing) return `move ${state.moves}`;
  if (!gesture) {
    gesture = randomToken();
    queueMicrotask(() => (gesture = ""));
  }
  return gesture;
}

/**
 * @param {string} name
 * @param {SettingValue} value
 * @param {string} gesture
 */
export function changeSetting(name, value, gesture = currentGesture()) {
  const stops = state.reply.stops?.[name];
  if (stops) value = nearestOf(stops, Number(value));
  if (stops && value === state.settings[name]) return redraw();
  showSettings({ [name]: value });
  touch(name);
  if (name !== "present") editInOrder(state.view, { settings: { [name]: value } }, gesture);
  if (name === "tau" && (state.dragging || state.playing === "tau")) redraw();
  else requestAnswer();
}

/**
 * Typing in one box is one step of Undo, until something else is done.
 * @param {"settings" | "data"} part
 * @param {string} name
 * @param {string} text
 */
export function typeText(part, name, text) {
  const gesture = `typing ${state.view} ${name}`;
  if (part === "settings") return changeSetting(name, text, gesture);
  update({ data: { ...state.data, [name]: text } });
  editInOrder(state.view, { data: { [name]: text } }, gesture);
  requestAnswer();
}

/**
 * @param {SentEvent} event
 * @param {Pick<import("./types.js").QueuedEvent, "isPassing" | "rearranges">} [how]
 */
export function send(event, { isPassing = false, rearranges = false } = {}) {
  if (event.file) update({ messages: [] });
  queueEvent({ event, view: state.view, gesture: currentGesture(), isPassing, rearranges });
}

/**
 * Applies a button's own patch.
 * @param {Patch} patch
 */
export function applyUsersPatch(patch) {
  for (const [name, value] of Object.entries(patch.goto ? {} : patch.settings)) {
    if (value === null) continue;
    showSettings({ [name]: value });
    touch(name);
  }
  applyPatch(patch, state.view, (view, change) => editInOrder(view, change, currentGesture()));
  requestAnswer();
}

/**
 * Takes a step, and shows the tab on which it was made.
 * @param {"undo" | "redo"} direction
 */
function travel(direction) {
  whenAnswered(() => {
    const view = currentSession().travel(direction);
    keepFiles(currentSession().work); // another tab may have deleted an upload that only this step used
    if (view && view !== state.view) host.open(view);
    else requestAnswer();
  });
}

export const undo = () => travel("undo");
export const redo = () => travel("redo");
