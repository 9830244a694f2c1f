// Keeps the page's address and the browser's storage up to date, and reads a link from the address.
import { complain, currentSession, state } from "./state.js";
import { leaveWork, storageNamed, storeSession } from "./storage.js";

/** @type {Record<string, string>} the open tab of each page */
export const openTabs = {};

/**
 * The address as kviz last saw or wrote it, and the place that it stood for. Any other address is a link.
 * That of a single HTML file is fixed.
 */
export const known = { address: "", view: "", place: "", isFixed: false };

/** @param {unknown} value from a control or from a link */
export const isOn = (value) => /^(1|true|on|yes)$/i.test(String(value));

/**
 * The parts of the link in the address bar.
 * @returns {{tab: string | null, query: Record<string, string>, fragment: string}}
 */
export function readLink() {
  const { view: tab = null, ...query } = Object.fromEntries(new URLSearchParams(location.search));
  delete query.embed; // Streamlit's own
  return { tab, query, fragment: /^#d\d+=/.test(location.hash) ? location.hash.slice(1) : "" };
}

/**
 * The link to the current state.
 * @param {string} fragment
 */
export function address(fragment) {
  const { keys = [], fixed = {} } = state.reply.link ?? {};
  const query = new URLSearchParams();
  if (state.view.includes(".")) query.set("view", state.view.split(".")[1]);
  if (state.isEmbedded) query.set("embed", "true");
  for (const key of keys) {
    const value = fixed[key] ?? state.settings[key];
    query.set(key, String(typeof value === "boolean" ? Number(value) : value));
  }
  const hash = fragment ? `#${fragment}` : "";
  return `${location.origin}${location.pathname}${String(query) && "?"}${query}${hash}`;
}

/** Writes the state to the address and to storage. A new place in the same view is a new stop for Back. */
export function remember() {
  const { link } = state.reply;
  if (known.isFixed) return;
  try {
    if (link && address(link.fragment) !== location.href) {
      const hasMoved = known.view === state.view && known.place !== link.place;
      history[hasMoved ? "pushState" : "replaceState"](
        { ...history.state, kviz: true },
        "",
        address(link.fragment),
      );
    }
    if (link) Object.assign(known, { address: location.href, view: state.view, place: link.place });
  } catch {
    setTimeout(remember, 2000); // Safari limits how often the address may change
  }
  if (!state.isRecorded) store();
}

let hasWarned = false;

export function warnOfStorage() {
  if (hasWarned) return;
  hasWarned = true;
  complain("This browser would not store your work, so a reload may lose it. Save it to a file.");
}

export function store() {
  const position = { address: known.address, openTabs, settings: state.settings };
  try {
    storeSession(currentSession(), position, storageNamed("sessionStorage"));
    leaveWork(currentSession(), storageNamed("localStorage"));
  } catch {
    warnOfStorage();
  }
}
