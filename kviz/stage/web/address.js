// Keeps the state in the page's address and in the browser's storage, and reads it back.
import { state, tell } from "./state.js";
import { toJson } from "./wire.js";

const KEPT = "kept."; // data slots with this prefix outlive the tab
/** @type {Record<string, string>} the open tab of each page */
export const openTabs = {};

/** Those of the slots that outlive the tab, or all the others. @param {Record<string, any>} data */
export const keptIn = (data, kept = true) => Object.fromEntries(Object.entries(data).filter(([slot]) => slot.startsWith(KEPT) === kept));

const STORED_UNDOS = 3;
/** Most pages share one experiment. Those that are `apart` each have their own, and the others wait on the shelf. */
export const benches = { /** @type {string[]} */ apart: [], current: "", /** @type {Record<string, any>} */ shelf: {} };

/** Bring out the settings and data that a page works on. @param {string} page */
export function useBench(page) {
  const wanted = benches.apart.includes(page) ? page : "";
  if (wanted === benches.current) return;
  const { settings, data, history } = state;
  const files = Object.fromEntries(Object.entries(data).filter(([, value]) => value?.$file));
  const next = benches.shelf[wanted] ?? { settings: {}, data: files, history: [] };
  benches.shelf = { ...benches.shelf, [benches.current]: { settings, data, history: history.slice(-STORED_UNDOS) }, [wanted]: undefined };
  benches.current = wanted;
  state.settings = { ...next.settings, present: settings.present };
  Object.assign(state, { data: { ...next.data, ...keptIn(data) }, history: next.history });
}

/** @param {"sessionStorage" | "localStorage"} storage */
function read(storage) {
  try {
    return JSON.parse(window[storage].getItem("kviz") ?? "null");
  } catch {
    return null;
  }
}

/**
 * A reload gets everything back. A link starts from the defaults, so that it shows what its maker saw.
 * @param {string} page @returns {{fragment: string, isNew: boolean}}
 */
export function restore(page) {
  const saved = read("sessionStorage");
  const query = new URLSearchParams(location.search);
  const fragment = /^#d\d+=/.test(location.hash) ? location.hash.slice(1) : "";
  const isLink = (query.size > 0 || fragment !== "") && saved?.address !== location.href;
  Object.assign(openTabs, saved?.openTabs);
  if (saved) {
    Object.assign(state, { settings: saved.settings, data: saved.data, history: saved.history });
    Object.assign(benches, { current: saved.bench, shelf: saved.shelf });
  }
  useBench(page);
  if (isLink) {
    openTabs[page] = query.has("view") ? `${page}.${query.get("view")}` : "";
    query.delete("view");
    state.settings = Object.fromEntries(query);
    // Uploads stay, and so does a drawing that the link does not speak of.
    const stays = (/** @type {[string, any]} */ [slot, value]) =>
      value?.$file || (slot === "points" && (query.get("data") !== "drawn" || value.private));
    state.data = Object.fromEntries(Object.entries(state.data).filter(stays));
  }
  Object.assign(state.data, read("localStorage"));
  return { fragment: isLink ? fragment : "", isNew: !("data" in state.settings) };
}

/** @param {string} fragment */
export function address(fragment) {
  const query = new URLSearchParams();
  if (state.view.includes(".")) query.set("view", state.view.split(".")[1]);
  for (const key of state.reply.link?.keys ?? []) {
    const value = state.settings[key];
    query.set(key, typeof value === "boolean" ? String(Number(value)) : value);
  }
  return `${location.origin}${location.pathname}?${query}${fragment && "#"}${fragment}`;
}

let warned = false;

export function remember() {
  try {
    const wanted = state.reply.link && address(state.reply.link.fragment);
    if (wanted && wanted !== location.href) history.replaceState(history.state, "", wanted);
  } catch {
    setTimeout(remember, 2000); // Safari limits how often the address may change
  }
  store();
}

export function store() {
  try {
    const { settings, data } = state;
    const rest = { openTabs, history: state.history.slice(-STORED_UNDOS), bench: benches.current, shelf: benches.shelf };
    sessionStorage.setItem("kviz", toJson({ address: location.href, settings, data, ...rest }));
    if (Object.keys(keptIn(data)).length) localStorage.setItem("kviz", toJson(keptIn(data)));
  } catch {
    if (!warned) tell("This browser would not store your work, so a reload may lose it. Save it to a file.", true);
    warned = true;
  }
}
