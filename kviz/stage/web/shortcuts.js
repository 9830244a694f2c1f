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
export const buttonForKey = (key) => buttonsIn([state.reply.tools ?? [], state.reply.controls ?? []], key)[0];
