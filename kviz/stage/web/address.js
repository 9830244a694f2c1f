// Keeps the state in the page's address and in the browser's storage, and reads it back.
import { isFile } from "./files.js";
import { complain, state } from "./state.js";
import { toJson } from "./wire.js";

/** @import { Data } from "./protocol.js" */
/** @import { Checkpoint, Settings } from "./types.js" */
/** @typedef {{settings: Settings, data: Data, history: Checkpoint[]}} Workspace */
/** @typedef {Record<string, Workspace | undefined>} Shelf */
/**
 * What sessionStorage holds. `bench` is the name of the current workspace.
 * @typedef {Workspace & {address: string, openTabs: Record<string, string>, bench: string, shelf: Shelf}} Stored
 */

const KEPT_PREFIX = "kept."; // data slots with this prefix outlive the tab
const STORED_UNDOS = 3;

/** @type {Record<string, string>} the open tab of each page */
export const openTabs = {};

/**
 * @param {Data} data
 * @param {(slot: string, value: unknown) => boolean} isWanted
 * @returns {Data}
 */
function filterSlots(data, isWanted) {
  return Object.fromEntries(Object.entries(data).filter(([slot, value]) => isWanted(slot, value)));
}

/**
 * The slots that outlive the browser's tab.
 * @param {Data} data
 */
export const keptSlots = (data) => filterSlots(data, (slot) => slot.startsWith(KEPT_PREFIX));

/**
 * The slots that end with the browser's tab.
 * @param {Data} data
 */
export const tabSlots = (data) => filterSlots(data, (slot) => !slot.startsWith(KEPT_PREFIX));

/**
 * Most pages share one workspace, named "". Each page apart has its own. Those not in use wait on the shelf.
 * @type {{pagesApart: string[], current: string, shelf: Shelf}}
 */
export const workspaces = { pagesApart: [], current: "", shelf: {} };

/**
 * Brings out the settings and data that a page works on.
 * @param {string} page
 */
export function useWorkspace(page) {
  const wanted = workspaces.pagesApart.includes(page) ? page : "";
  if (wanted === workspaces.current) return;
  const { settings, data, history } = state;
  const files = filterSlots(data, (_, value) => isFile(value));
  const next = workspaces.shelf[wanted] ?? { settings: {}, data: files, history: [] };
  workspaces.shelf = {
    ...workspaces.shelf,
    [workspaces.current]: { settings, data, history: history.slice(-STORED_UNDOS) },
    [wanted]: undefined,
  };
  workspaces.current = wanted;
  state.settings = { ...next.settings, present: settings.present };
  state.data = { ...next.data, ...keptSlots(data) };
  state.history = next.history;
}

/**
 * @param {"sessionStorage" | "localStorage"} storage
 * @returns {unknown}
 */
function read(storage) {
  try {
    return JSON.parse(window[storage].getItem("kviz") ?? "null");
  } catch {
    return null;
  }
}

export const hasDataFragment = () => /^#d\d+=/.test(location.hash);

/**
 * A reload gets everything back. A link starts from the defaults, so that it shows what its maker saw.
 * @param {string} page
 * @returns {{fragment: string, isNew: boolean}}
 */
export function restore(page) {
  const saved = /** @type {Stored | null} */ (read("sessionStorage"));
  const query = new URLSearchParams(location.search);
  const fragment = hasDataFragment() ? location.hash.slice(1) : "";
  const isLink = (query.size > 0 || fragment !== "") && saved?.address !== location.href;
  if (saved) {
    Object.assign(openTabs, saved.openTabs);
    state.settings = saved.settings;
    state.data = saved.data;
    state.history = saved.history;
    workspaces.current = saved.bench;
    workspaces.shelf = saved.shelf;
  }
  useWorkspace(page);
  if (isLink) {
    openTabs[page] = query.has("view") ? `${page}.${query.get("view")}` : "";
    query.delete("view");
    state.settings = Object.fromEntries(query);
    // Uploads stay, and so does a drawing that the link does not speak of.
    state.data = filterSlots(state.data, (slot, value) => {
      if (isFile(value)) return true;
      if (slot !== "points") return false;
      const drawing = /** @type {{private?: boolean}} */ (value);
      return query.get("data") !== "drawn" || Boolean(drawing.private);
    });
  }
  Object.assign(state.data, read("localStorage"));
  return { fragment: isLink ? fragment : "", isNew: !("data" in state.settings) };
}

/**
 * The link to the current state.
 * @param {string} fragment
 */
export function address(fragment) {
  const query = new URLSearchParams();
  if (state.view.includes(".")) query.set("view", state.view.split(".")[1]);
  for (const key of state.reply.link?.keys ?? []) {
    const value = state.settings[key];
    query.set(key, String(typeof value === "boolean" ? Number(value) : value));
  }
  const hash = fragment ? `#${fragment}` : "";
  return `${location.origin}${location.pathname}?${query}${hash}`;
}

/** Writes the state to the address and to storage. */
export function remember() {
  try {
    const wanted = state.reply.link && address(state.reply.link.fragment);
    if (wanted && wanted !== location.href) history.replaceState(history.state, "", wanted);
  } catch {
    setTimeout(remember, 2000); // Safari limits how often the address may change
  }
  store();
}

let hasWarned = false;

export function store() {
  /** @type {Stored} */
  const stored = {
    address: location.href,
    settings: state.settings,
    data: state.data,
    openTabs,
    history: state.history.slice(-STORED_UNDOS),
    bench: workspaces.current,
    shelf: workspaces.shelf,
  };
  const kept = keptSlots(state.data);
  try {
    sessionStorage.setItem("kviz", toJson(stored));
    if (Object.keys(kept).length) localStorage.setItem("kviz", toJson(kept));
  } catch {
    if (hasWarned) return;
    hasWarned = true;
    complain("This browser would not store your work, so a reload may lose it. Save it to a file.");
  }
}
