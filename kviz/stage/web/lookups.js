// Nodes that depend on what the browser keeps.
import { state } from "./state.js";

/** @import { Lookup, Node } from "./protocol.js" */

/** @param {Lookup} node */
export function lookedUp({ slot, values, children }) {
  const kept = JSON.stringify(state.data[slot]);
  return children.at(values.findIndex((value) => JSON.stringify(value) === kept));
}

/**
 * @param {Node | undefined} node strings and lookups
 * @returns {string}
 */
export function textOf(node) {
  if (!node || typeof node === "string") return node ?? "";
  if (Array.isArray(node)) return node.map(textOf).join("");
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
