// Finds the button that a key presses.
import { state } from "./state.js";

/** @import { Button, Node } from "./protocol.js" */

/**
 * @param {Node | undefined} node
 * @param {string} key
 * @returns {Button[]}
 */
function buttonsIn(node, key) {
  if (!node || typeof node !== "object") return [];
  if (Array.isArray(node)) return node.flatMap((part) => buttonsIn(part, key));
  return node.kind === "button" && node.keys?.includes(key) ? [node] : buttonsIn(node.children, key);
}

/**
 * @param {string} key
 * @returns {Button | undefined}
 */
export function buttonForKey(key) {
  const { scene, tools = [], controls = [] } = state.reply;
  return buttonsIn([scene?.presenting?.tools ?? [], tools, controls], key)[0];
}
