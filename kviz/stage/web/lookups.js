// Nodes that depend on what the browser keeps.
import { randomToken } from "./files.js";
import { localDate } from "./format.js";
import { currentSession, state } from "./state.js";

/** @import { Cell, Lookup, Node } from "./protocol.js" */

// No view is called "browser", so no request, link or saved work holds these slots.
export const NAME_SLOT = "kept.only.browser.name";
const ID_SLOT = "kept.only.browser.id";

// As in kviz/data/spreadsheet.py. A fraction is marked too, because a spreadsheet would make a date of it.
const WOULD_CHANGE = /^\s*([=+\-@＝＋－＠]|\d+ *\/ *\d+\s*$)|^[\t\r]/;
const NOTHING_TO_RUN = /^[+-](\d+(\.\d*)?|\.\d+|[+/-]*)$/;

/** @param {Lookup} node */
export function lookedUp({ slot, values, children }) {
  const kept = JSON.stringify(state.data[slot]);
  return children.at(values.findIndex((value) => JSON.stringify(value) === kept));
}

/**
 * Text as a cell of a CSV file, which stays text in a spreadsheet.
 * @param {string} text
 */
export function csvCell(text) {
  const marked = WOULD_CHANGE.test(text) && !NOTHING_TO_RUN.test(text) ? `'${text}` : text;
  return /[",;\t\r\n]/.test(marked) ? `"${marked.replaceAll('"', '""')}"` : marked;
}

/** It is drawn when it is first needed. It starts with a letter, so that no spreadsheet takes it for a number. */
function browserId() {
  const { kept } = currentSession();
  if (!kept.get(ID_SLOT)) kept.set(ID_SLOT, `b${randomToken().slice(0, 12)}`);
  return kept.get(ID_SLOT);
}

/** @type {Record<Cell["holds"], (slot: string) => unknown>} */
const CELLS = {
  slot: (slot) => state.data[slot],
  name: () => currentSession().kept.get(NAME_SLOT),
  date: () => localDate(Date.now()),
  browser: browserId,
};

/**
 * @param {Node | undefined} node strings, lookups and cells
 * @returns {string}
 */
export function textOf(node) {
  if (!node || typeof node === "string") return node ?? "";
  if (Array.isArray(node)) return node.map(textOf).join("");
  if (node.kind === "cell") return csvCell(String(CELLS[node.holds](node.slot) ?? "").trim());
  return node.kind === "lookup" ? textOf(lookedUp(node)) : "";
}

/**
 * The children that show anything, once their lookups are made.
 * @param {{children: Node[]}} node
 */
export const shownChildren = ({ children }) => children.map(resolved).filter(Boolean);

/**
 * @param {Node | undefined} node
 * @returns {Node | undefined}
 */
function resolved(node) {
  const isLookup = node && typeof node === "object" && !Array.isArray(node) && node.kind === "lookup";
  return isLookup ? resolved(lookedUp(node)) : node;
}
