// Keeps the page's address and the browser's storage up to date, and reads a link from the address.
import { storePosition } from "./persistence.js";
import { currentSession, state } from "./state.js";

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

/**
 * Gives the address to the page around the app, in Streamlit's own messages. Community Cloud shows it in the
 * address bar. A page of another origin is not told, because an address may hold the user's data.
 */
function tellHost() {
  const host = frameElement?.ownerDocument.defaultView;
  host?.postMessage({ stCommVersion: 1, type: "SET_QUERY_PARAM", queryParams: location.search });
  host?.postMessage({ stCommVersion: 1, type: "UPDATE_HASH", hash: location.hash });
}

/** Writes the state to the address and to storage. A new place in the same view is a new stop for Back. */
export function remember() {
  const { link } = state.reply;
  if (known.isFixed) return;
  const session = currentSession();
  session.store();
  try {
    if (link && (address(link.fragment) !== location.href || history.state?.kviz?.workspace !== session.id)) {
      const hasMoved = known.view === state.view && known.place !== link.place;
      const entry = { ...history.state, kviz: { workspace: session.id } };
      history[hasMoved ? "pushState" : "replaceState"](entry, "", address(link.fragment));
      tellHost();
    }
    if (link) Object.assign(known, { address: location.href, view: state.view, place: link.place });
  } catch {
    setTimeout(remember, 2000); // Safari limits how often the address may change
  }
  if (!state.isRecorded) storePosition();
}
