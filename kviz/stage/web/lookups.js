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
