// Talks to the server: one request in flight, and the latest state wins.
import { address, keptSlots, remember, tabSlots, useWorkspace } from "./address.js";
import { copyText, download, findFile, isFile, keepFile, randomToken } from "./files.js";
import { saveImage } from "./plotly.js";
import { announce, complain, redraw, redrawAtOnce, state } from "./state.js";
import { toJson, unpack } from "./wire.js";

/** @import { NumericArray, Patch, Reply, Request } from "./protocol.js" */
/** @import { SentEvent, StatePart } from "./types.js" */

const TIMEOUT_MS = 30_000;
const RETRY_MS = 700;
const POLL_MS = 120;
const OVERDUE_MS = 70;
const MAX_HISTORY = 100;

/** What the page around the client gives it. */
export const host = {
  routes: "",
  /** @type {(view: string) => void} */
  open: () => {},
  /** @type {HTMLElement | null} */
  root: null,
};

const clientId = randomToken();
/** @type {SentEvent[]} */
let queuedEvents = [];
/** @type {Map<string, NumericArray>} */
let heldArrays = new Map();
let answerWanted = false;
let running = false;
/**
 * @type {Set<string>} what the user has changed since the request in flight left: its answer must not undo that
 */
const touched = new Set();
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
 * @param {StatePart} part
 * @param {string} key
 * @param {unknown} value null for none
 */
function put(part, key, value) {
  /** @type {Record<string, unknown>} */
  const values = state[part];
  if (value === null) delete values[key];
  else values[key] = value;
}

/**
 * @param {StatePart} part
 * @param {string} key
 * @param {unknown} value
 */
export function change(part, key, value) {
  put(part, key, value);
  touched.add(`${part} ${key}`);
  if (key === "tau" && (state.dragging || state.playing === "tau")) redraw();
  else requestAnswer();
}

/**
 * The moves of one drag merge while they wait: the last place wins, and a stroke keeps its whole path.
 * @param {SentEvent} event
 */
export function send(event) {
  const last = queuedEvents.at(-1);
  if (event.phase === "move" && last?.phase === "move" && last.action === event.action) {
    const path = [...(last.path ?? []), ...(event.path ?? [])];
    queuedEvents[queuedEvents.length - 1] = { ...event, path };
  } else {
    queuedEvents.push(event);
  }
  if (event.file) state.messages = [];
  requestAnswer();
}

/**
 * Applies a button's own patch.
 * @param {Patch} patch
 */
export async function applyUsersPatch(patch) {
  await applyPatch(patch, true);
  requestAnswer();
}

/** @param {Patch} patch which is about to be applied */
function addCheckpoint(patch) {
  const names = Object.keys(patch.replace ? { ...state.settings, ...patch.settings } : patch.settings);
  const settings = Object.fromEntries(names.map((name) => [name, state.settings[name] ?? null]));
  state.history = [...state.history.slice(-MAX_HISTORY), { settings, data: { ...state.data } }];
}

/**
 * @param {Patch} patch
 * @param {boolean} isUsers
 */
async function applyPatch(patch, isUsers) {
  if (patch.goto) useWorkspace(patch.goto.split(".")[0]);
  /** @type {[StatePart, string, unknown][]} */
  const changes = [];
  for (const [slot, value] of Object.entries(patch.data)) {
    const kept = isFile(value) && value.content ? await keepFile(value.name, value.content) : value;
    changes.push(["data", slot, kept]);
  }
  for (const [name, value] of Object.entries(patch.settings)) changes.push(["settings", name, value]);
  if (patch.checkpoint) addCheckpoint(patch);
  if (patch.replace) {
    state.settings = {};
    state.data = keptSlots(state.data);
  }
  for (const [part, key, value] of changes) {
    if (isUsers) touched.add(`${part} ${key}`);
    if (isUsers || !touched.has(`${part} ${key}`)) put(part, key, value);
  }
  performEffects(patch);
}

/**
 * What a patch does beside changing the state.
 * @param {Patch} patch
 */
function performEffects({ dialog, download: file, image, link, message, goto }) {
  if (dialog.length) state.dialog = dialog;
  if (file) download(file.name, new Blob([file.content ?? ""]));
  if (image) saveImage(image);
  if (link !== null) whenIdle.push(() => copyLink(address(link), message));
  else if (message) announce(message);
  if (goto) whenIdle.push(() => host.open(goto));
}

/**
 * @param {string} link
 * @param {string} message
 */
async function copyLink(link, message) {
  if (await copyText(link)) return announce(message);
  state.dialog = [
    { kind: "heading", children: ["Copy this link"] },
    { kind: "code", children: [link] },
  ];
  redraw();
}

export function undo() {
  if (running && !("progress" in state.reply)) {
    whenIdle.push(undo);
    return;
  }
  const before = state.history.pop();
  if (!before) return;
  state.data = { ...tabSlots(before.data), ...keptSlots(state.data) };
  for (const [name, value] of Object.entries(before.settings)) change("settings", name, value);
  requestAnswer();
}

/**
 * Gives the server a file that it lacks. If that cannot be done, the file is forgotten.
 * @param {string} token
 * @param {SentEvent[]} events
 * @returns {Promise<SentEvent[]>} the events to send again
 */
async function lendFile(token, events) {
  /** @param {unknown} value */
  const isThisFile = (value) => isFile(value) && value.$file === token;
  const files = [...Object.values(state.data), ...events.map((event) => event.file)].filter(isFile);
  const name = files.find(isThisFile)?.name ?? "";
  const body = await findFile(token);
  if (body) {
    const url = `${host.routes}file?name=${encodeURIComponent(name)}`;
    const response = await fetch(url, { method: "PUT", body, headers: { "X-Kviz-Token": token } });
    if (response.ok) return events;
    if (response.status >= 500) throw new Error(response.statusText);
    complain(`The server refused ${name}: it is too large.`);
  } else {
    complain(`This browser no longer has ${name}. Upload it again.`);
  }
  state.data = Object.fromEntries(Object.entries(state.data).filter(([, value]) => !isThisFile(value)));
  return events.filter((event) => !isThisFile(event.file));
}

/**
 * Parts that a reply lacks stay as they were, and so do the controls while work is in progress.
 * @param {Reply} reply
 */
function acceptReply(reply) {
  for (const [name, value] of Object.entries(reply.settings ?? {})) {
    if (!touched.has(`settings ${name}`)) state.settings[name] = value;
  }
  const { scene, controls, tools, toolbar, link } = state.reply;
  state.reply = { scene, controls, tools, toolbar, link, ...reply };
  if (reply.scene || reply.problem) state.answers++;
  else if (controls) state.reply.controls = controls;
}

/**
 * One request and its reply.
 * @param {SentEvent[]} events
 * @returns {Promise<SentEvent[]>} the events to send again
 */
async function exchange(events) {
  /** @type {Request} */
  const request = {
    client: clientId,
    view: state.view,
    settings: state.settings,
    data: state.data,
    events,
    settled: !state.dragging && !state.playing,
    menu: Boolean(state.menu),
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
    return [];
  }
  const { body: reply, arrays } = unpack(await response.arrayBuffer(), heldArrays);
  if (reply.missing) {
    answerWanted = true;
    return lendFile(reply.missing, events);
  }
  for (const patch of reply.patches ?? []) await applyPatch(patch, false);
  for (const notice of reply.notices ?? []) complain(notice);
  if (request.view === state.view) {
    acceptReply(reply);
    if (reply.scene) heldArrays = arrays;
  }
  return [];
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
    let events = queuedEvents;
    queuedEvents = [];
    try {
      events = await exchange(events);
      delete state.reply.lost;
    } catch {
      state.reply.lost = true;
      answerWanted = true;
      remember();
      redraw();
      await new Promise((resolve) => setTimeout(resolve, RETRY_MS));
    }
    queuedEvents = [...events, ...queuedEvents];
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
