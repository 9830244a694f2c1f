// Talks to the server: one request in flight, and the latest state wins.
import { address, keptIn, remember, useBench } from "./address.js";
import { copyText, download, findFile, keepFile, randomToken } from "./files.js";
import { saveImage } from "./plotly.js";
import { redraw, redrawAtOnce, state, tell } from "./state.js";
import { toJson, unpack } from "./wire.js";

const TIMEOUT = 30_000;
const MAX_HISTORY = 100;

export const host = {
  routes: "",
  /** @type {(view: string) => void} */
  open: () => {},
  /** @type {HTMLElement | null} */
  root: null,
};

const client = randomToken();
/** @type {Record<string, any>[]} */
let events = [];
let held = new Map();
let wanted = false;
let running = false;
/** What the user has changed since the request in flight left: its answer must not undo that. */
const touched = new Set();
/** @type {(() => void)[]} */
const whenIdle = [];
let wake = () => {};
let overdue = 0;

/** Ask for an answer to the current state. */
export function ask() {
  if (state.offline) return redraw();
  wanted = state.busy = true;
  host.root?.setAttribute("data-busy", "true");
  wake();
  if (!running) run();
  // In a drag the answer is a moment away and brings its own redraw. Two redraws would slow it.
  if (state.dragging) overdue ||= setTimeout(() => ((overdue = 0), redraw()), 70);
  else redraw();
}

/** @param {"settings" | "data"} part @param {string} key @param {any} value null for none */
function put(part, key, value) {
  if (value === null) delete state[part][key];
  else state[part][key] = value;
}

/** @param {"settings" | "data"} part @param {string} key @param {any} value */
export function change(part, key, value) {
  put(part, key, value);
  touched.add(`${part} ${key}`);
  if (key === "tau" && (state.dragging || state.playing === "tau")) redraw();
  else ask();
}

/** The moves of one drag merge while they wait: the last place wins, and a stroke keeps its whole path. @param {Record<string, any>} event */
export function send(event) {
  const last = events.at(-1);
  if (event.phase === "move" && last?.phase === "move" && last.action === event.action) {
    events[events.length - 1] = { ...event, path: [...last.path, ...event.path] };
  } else {
    events.push(event);
  }
  if (event.file) state.messages = [];
  ask();
}

/** Apply a button's own patch. @param {any} patch */
export async function press(patch) {
  await apply(patch, true);
  ask();
}

/** @param {any} patch @param {boolean} isUsers */
async function apply(patch, isUsers) {
  if (patch.goto) useBench(patch.goto.split(".")[0]);
  const entries = [];
  for (const [slot, value] of Object.entries(patch.data)) {
    const file = value?.content ? await keepFile(value.name, value.content) : null;
    entries.push(["data", slot, file ?? value]);
  }
  entries.push(...Object.entries(patch.settings).map((entry) => ["settings", ...entry]));
  if (patch.checkpoint) {
    const names = Object.keys(patch.replace ? { ...state.settings, ...patch.settings } : patch.settings);
    const settings = Object.fromEntries(names.map((name) => [name, state.settings[name] ?? null]));
    state.history = [...state.history.slice(-MAX_HISTORY), { settings, data: { ...state.data } }];
  }
  if (patch.replace) Object.assign(state, { settings: {}, data: keptIn(state.data) });
  for (const [part, key, value] of entries) {
    if (isUsers) touched.add(`${part} ${key}`);
    if (isUsers || !touched.has(`${part} ${key}`)) put(part, key, value);
  }
  if (patch.dialog.length) state.dialog = patch.dialog;
  if (patch.download) download(patch.download.name, new Blob([patch.download.content]));
  if (patch.image) saveImage(patch.image);
  if (patch.link !== null) whenIdle.push(() => copyLink(address(patch.link), patch.message));
  else if (patch.message) tell(patch.message);
  if (patch.goto) whenIdle.push(() => host.open(patch.goto));
}

/** @param {string} link @param {string} message */
async function copyLink(link, message) {
  if (await copyText(link)) return tell(message);
  state.dialog = [{ kind: "heading", children: ["Copy this link"] }, { kind: "code", children: [link] }];
  redraw();
}

export function undo() {
  if (running && !("progress" in state.reply)) return void whenIdle.push(undo);
  const before = state.history.pop();
  if (!before) return;
  state.data = { ...keptIn(before.data, false), ...keptIn(state.data) };
  for (const [name, value] of Object.entries(before.settings)) change("settings", name, value);
  ask();
}

/** Give the server a file that it lacks. @param {string} token @param {Record<string, any>[]} sent */
async function lend(token, sent) {
  const holders = [...Object.values(state.data), ...sent.map((event) => event.file)];
  const name = holders.find((value) => value?.$file === token)?.name ?? "";
  const body = await findFile(token);
  const options = { method: "PUT", body, headers: { "X-Kviz-Token": token } };
  const response = body && (await fetch(`${host.routes}file?name=${encodeURIComponent(name)}`, options));
  if (response?.ok) return sent;
  if (response && response.status >= 500) throw new Error(response.statusText);
  tell(body ? `The server refused ${name}: it is too large.` : `This browser no longer has ${name}. Upload it again.`, true);
  state.data = Object.fromEntries(Object.entries(state.data).filter(([, value]) => value?.$file !== token));
  return sent.filter((event) => event.file?.$file !== token);
}

/** @param {Record<string, any>[]} sent @returns {Promise<Record<string, any>[]>} the events to send again */
async function exchange(sent) {
  const { view, settings, data } = state;
  const settled = !state.dragging && !state.playing;
  touched.clear();
  const response = await fetch(`${host.routes}answer`, {
    method: "POST",
    headers: { "Content-Type": "application/json" },
    body: toJson({ client, view, settings, data, events: sent, settled, menu: Boolean(state.menu), held: [...held.keys()] }),
    signal: AbortSignal.timeout(TIMEOUT),
  });
  if (response.status >= 500) throw new Error(response.statusText);
  if (!response.ok) return (tell(await response.text(), true), []);
  const { body, arrays } = unpack(await response.arrayBuffer(), held);
  if (body.missing) {
    wanted = true;
    return lend(body.missing, sent);
  }
  for (const patch of body.patches) await apply(patch, false);
  for (const notice of body.notices) tell(notice, true);
  if (view !== state.view) return [];
  for (const [name, value] of Object.entries(body.settings ?? {})) {
    if (!touched.has(`settings ${name}`)) state.settings[name] = value;
  }
  const { scene, controls, tools, toolbar, link } = state.reply;
  const waiting = !body.scene && !body.problem;
  state.reply = { scene, controls, tools, toolbar, link, ...body, ...(waiting && controls && { controls }) };
  if (body.scene) held = arrays;
  if (!waiting) state.answers++;
  return [];
}

/** @param {number} delay ends early if the user changes something */
function pause(delay) {
  return new Promise((resolve) => setTimeout((wake = () => resolve(null)), delay));
}

async function run() {
  running = true;
  await null; // lets one gesture make all of its changes first
  while (wanted) {
    wanted = false;
    let sent = events;
    events = [];
    try {
      sent = await exchange(sent);
      delete state.reply.lost;
    } catch {
      state.reply.lost = wanted = true;
      remember();
      redraw();
      await new Promise((resolve) => setTimeout(resolve, 700));
    }
    events = [...sent, ...events];
    clearTimeout(overdue);
    overdue = 0;
    if (state.dragging) redrawAtOnce();
    else redraw();
    if (!wanted && !state.dragging && !state.playing) remember();
    if (!wanted) for (const call of whenIdle.splice(0)) call();
    if (!wanted && "progress" in state.reply) {
      await pause(120);
      wanted = true;
    }
  }
  running = state.busy = false;
}
