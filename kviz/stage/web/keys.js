// The page's own keys, which act while no control is using them.
import { whenAnswered } from "./client.js";
import { press } from "./controls.js";
import { changeSetting, redo, send, undo } from "./editing.js";
import { buttonForKey } from "./shortcuts.js";
import { closeMenu, highlight, state } from "./state.js";
import { nudge, togglePlay } from "./stepping.js";

/** @type {[key: string, setting: string, steps: number][]} */
const NUDGES = [
  ["ArrowLeft", "tau", -1],
  ["ArrowRight", "tau", 1],
  ["-", "lam", -1],
  ["+", "lam", 1],
  ["=", "lam", 1],
];
const USES_KEYS = "textarea, select, input[type=text], dialog *, [role=menu] *";
const USES_SPACE = "button, a, input:not([type=range])";

/** @param {HTMLElement} target */
function onEscape(target) {
  const opener = document.querySelector(".kviz [aria-expanded=true]");
  if (opener instanceof HTMLElement) opener.focus();
  else target.blur();
  closeMenu();
  highlight([]);
}

/**
 * Quick presses wait for each other, so that none is lost.
 * @param {string} key
 * @param {boolean} isHeld down, which does not press a button that ignores a double click
 */
function pressButtonFor(key, isHeld) {
  whenAnswered(() => {
    const button = buttonForKey(key);
    if (button && !button.disabled && !(isHeld && button.once)) press(button);
  });
}

/**
 * Moves the settings that have this key. Null if none has it.
 * @param {string} key
 * @param {boolean} fine
 */
function nudgeFor(key, fine) {
  const kernelKeys = state.session?.rules.kernel_keys ?? [];
  const found = [...NUDGES, ...kernelKeys].filter(([own]) => own === key);
  return found.length ? () => found.forEach(([, setting, steps]) => nudge(setting, steps, fine)) : null;
}

/**
 * @param {KeyboardEvent} event
 * @param {HTMLElement} target
 * @returns {(() => void) | null}
 */
function shortcutFor({ key, altKey, ctrlKey, metaKey, shiftKey, repeat }, target) {
  // Many keyboards need Option, or AltGr, which counts as Ctrl and Alt, to type a bracket.
  if (altKey) return key === "[" || key === "]" ? nudgeFor(key, false) : null;
  if (ctrlKey || metaKey) {
    if (key.toLowerCase() === "z") return shiftKey ? redo : undo;
    return key === "y" ? redo : null;
  }
  if (buttonForKey(key)) return () => pressButtonFor(key, repeat);
  const scrolls =
    /Up|Down/.test(key) && target.scrollHeight > target.clientHeight + 1 && target.closest(".kviz");
  if (scrolls) return null;
  if (key === " " && !target.matches(USES_SPACE)) return () => togglePlay();
  if (key === "p") return () => changeSetting("present", !state.settings.present);
  if (key === "?") return () => send({ action: "keys" });
  return nudgeFor(key, shiftKey);
}

/** @param {KeyboardEvent} event */
export function onKey(event) {
  const target = /** @type {HTMLElement} */ (event.target);
  if (event.key === "Escape") return onEscape(target);
  const isClicker = event.key.startsWith("Page") && !target.matches("textarea, dialog *");
  if (event.defaultPrevented || (target.matches(USES_KEYS) && !isClicker)) return;
  const shortcut = shortcutFor(event, target);
  if (!shortcut) return;
  shortcut();
  event.preventDefault();
}
