// Talks to the server: one request in flight, and the latest state wins.
import { remember } from "./address.js";
import { performEffects } from "./effects.js";
import { findFile, findFileById, isFile, keepFiles, randomToken } from "./files.js";
import { complain, currentSession, redraw, redrawAtOnce, state } from "./state.js";
import { toJson, unpack } from "./wire.js";

/** @import { NumericArray, Patch, Reply, Request } from "./protocol.js" */
/** @import { SentEvent } from "./types.js" */
/** @typedef {{event: SentEvent, view: string, gesture: string}} QueuedEvent */

const TIMEOUT_MS = 30_000;
const RETRY_MS = 700;
const POLL_MS = 120;
const OVERDUE_MS = 70;

/** What the page around the client gives it. */
export const host = {
  routes: "",
  /** @type {(view: string, message?: string) => void} */
  open: () => {},
  /** @type {HTMLElement | null} */
  root: null,
};

const clientId = randomToken();
/** @type {QueuedEvent[]} */
let queuedEvents = [];
/** @type {Map<string, NumericArray>} */
let heldArrays = new Map();
let answerWanted = false;
let running = false;
/**
 * @type {Set<string>} the settings that the user has changed since the request in flight left, which its answer must not undo
 */
export const touched = new Set();
/** @type {(() => void)[]} */
const whenIdle = [];
let endPause = () => {};
let overdueTimer = 0;

/** Asks for an answer to the current state. */
export function requestAnswer() {
  if (state.offline) return redraw();
  answerWanted = true;
  state.busy = true;
  host.root?.setAttribute("data-busy", "true");
  endPause();
  if (!running) exchangeUntilIdle();
  if (!state.dragging) return redraw();
  // In a drag the answer is a moment away and brings its own redraw. Two redraws would slow it.
  if (overdueTimer) return;
  overdueTimer = setTimeout(() => {
    overdueTimer = 0;
    redraw();
  }, OVERDUE_MS);
}

/**
 * The moves of one drag merge while they wait: the last place wins, and a stroke keeps its whole path.
 * @param {QueuedEvent} queued
 */
export function queueEvent(queued) {
  const { event } = queued;
  const last = queuedEvents.at(-1);
  if (event.phase === "move" && last?.event.phase === "move" && last.event.action === event.action) {
    last.event = { ...event, path: [...(last.event.path ?? []), ...(event.path ?? [])] };
  } else {
    queuedEvents.push(queued);
  }
  requestAnswer();
}

/**
 * Makes a call once the server has answered every event.
 * @param {() => void} call
 */
export function whenAnswered(call) {
  const isWaiting = running && !("progress" in state.reply) && !state.reply.lost;
  if (isWaiting) whenIdle.push(call);
  else call();
}

/**
 * @param {Patch} patch
 * @param {string} view on which it was made
 * @param {string} gesture
 */
export async function applyPatch(patch, view, gesture) {
  const { present, ...settings } = patch.settings;
  if (present !== undefined) state.settings.present = Boolean(present);
  const holders = [patch, patch.work, ...Object.values(patch.work?.tabs ?? {})];
  for (const holder of holders) {
    if (holder && Object.values(holder.data).some(isFile)) await keepFiles(holder.data);
  }
  currentSession().edit(view, { ...patch, settings }, gesture);
  performEffects(patch, (call) => whenIdle.push(call), host.open);
}

/**
 * Gives the server a file that it lacks. If that cannot be done, the file is forgotten.
 * @param {string} token
 * @param {Request} request
 * @returns {Promise<boolean>} whether the server has it now
 */
async function lendFile(token, request) {
  let name = "";
  JSON.stringify(request, (_, value) => {
    if (isFile(value) && value.$file === token) name = value.name;
    return value;
  });
  const body = await findFile(token);
  if (body) {
    const url = `${host.routes}file?name=${encodeURIComponent(name)}`;
    const response = await fetch(url, { method: "PUT", body, headers: { "X-Kviz-Token": token } });
    if (response.ok) return true;
    if (response.status >= 500) throw new Error(response.statusText);
    complain(`The server refused ${name}: it is too large.`);
  } else {
    complain(`This browser no longer has ${name}. Upload it again.`);
  }
  currentSession().forgetValues((value) => isFile(value) && value.$file === token);
  return false;
}

/**
 * Drops the settings that the server could not use, and brings out the files that a link wants.
 * @param {Reply} reply
 * @param {string} view
 * @returns {Promise<boolean>} whether a file was found
 */
async function correctState({ rejected = [], awaited = {} }, view) {
  const names = rejected.filter((name) => !touched.has(name));
  currentSession().edit(view, { settings: Object.fromEntries(names.map((name) => [name, null])) }, null);
  let found = false;
  for (const [slot, id] of Object.entries(awaited)) {
    const file = await findFileById(id);
    if (file) currentSession().edit(view, { data: { [slot]: file } }, null);
    found ||= Boolean(file);
  }
  return found;
}

/**
 * Parts that a reply lacks stay as they were, and so do the controls while work is in progress.
 * @param {Reply} reply
 */
function acceptReply(reply) {
  for (const [name, value] of Object.entries(reply.settings ?? {})) {
    if (!touched.has(name)) state.settings[name] = value;
  }
  state.data = currentSession().read(state.view).data;
  const { scene, controls, tools, toolbar, link, question } = state.reply;
  state.reply = { scene, controls, tools, toolbar, link, question, ...reply };
  if (reply.scene || reply.problem) state.answers++;
  else if (controls) state.reply.controls = controls;
}

/**
 * Whether the server, which knows only the copy that it was sent, could not foresee a patch's result.
 * @param {Patch} patch
 */
const leavesCopy = ({ own, goto, work, replace, settings }) =>
  own || Boolean(goto || work) || replace || "start" in settings;

/**
 * One request and its reply.
 * @param {QueuedEvent[]} queued the events of one gesture, or none
 * @returns {Promise<boolean>} whether the events have been dealt with
 */
async function exchange(queued) {
  const view = queued[0]?.view ?? state.view;
  const { settings, data } = currentSession().read(view);
  /** @type {Request} */
  const request = {
    client: clientId,
    view,
    settings: { ...settings, present: state.settings.present ?? false },
    data,
    events: queued.map(({ event }) => event),
    settled: !state.dragging && !state.playing,
    held: [...heldArrays.keys()],
  };
  touched.clear();
  const response = await fetch(`${host.routes}answer`, {
    method: "POST",
    headers: { "Content-Type": "application/json" },
    body: toJson(request),
    signal: AbortSignal.timeout(TIMEOUT_MS),
  });
  if (response.status >= 500) throw new Error(response.statusText);
  if (!response.ok) {
    complain(await response.text());
    return true;
  }
  const { body: reply, arrays } = unpack(await response.arrayBuffer(), heldArrays);
  if (reply.missing) {
    answerWanted = true;
    const isLent = await lendFile(reply.missing, request);
    return !isLent && toJson(request.events).includes(reply.missing);
  }
  for (const patch of reply.patches ?? []) {
    const untouched = Object.entries(patch.settings).filter(([name]) => !touched.has(name));
    await applyPatch({ ...patch, settings: Object.fromEntries(untouched) }, view, queued[0].gesture);
  }
  const foundFile = await correctState(reply, view);
  if (view !== state.view || foundFile || reply.patches?.some(leavesCopy)) {
    answerWanted = true;
  } else {
    acceptReply(reply);
    if (reply.scene) heldArrays = arrays;
  }
  for (const notice of reply.notices ?? []) complain(notice);
  return true;
}

/**
 * Waits before asking how the work is going. It ends early if the user changes something.
 * @returns {Promise<void>}
 */
function pause() {
  return new Promise((resolve) => {
    endPause = resolve;
    setTimeout(resolve, POLL_MS);
  });
}

async function exchangeUntilIdle() {
  running = true;
  await null; // lets one gesture make all of its changes first
  while (answerWanted) {
    answerWanted = false;
    const others = queuedEvents.findIndex(({ gesture }) => gesture !== queuedEvents[0].gesture);
    let events = queuedEvents.splice(0, others < 0 ? Infinity : others);
    try {
      if (await exchange(events)) events = [];
      delete state.reply.lost;
    } catch {
      state.reply.lost = true;
      answerWanted = true;
      remember();
      redraw();
      await new Promise((resolve) => setTimeout(resolve, RETRY_MS));
    }
    queuedEvents = [...events, ...queuedEvents];
    answerWanted ||= queuedEvents.length > 0;
    clearTimeout(overdueTimer);
    overdueTimer = 0;
    if (state.dragging) redrawAtOnce();
    else redraw();
    if (answerWanted) continue;
    if (!state.dragging && !state.playing) remember();
    for (const call of whenIdle.splice(0)) call();
    if (!answerWanted && "progress" in state.reply) {
      await pause();
      answerWanted = true;
    }
  }
  running = false;
  state.busy = false;
}
