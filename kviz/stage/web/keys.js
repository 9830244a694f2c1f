// The page's own keys, which act while no control is using them.
import { change, send, undo } from "./link.js";
import { nudge, togglePlay } from "./sliders.js";
import { light, redraw, state } from "./state.js";

/** @type {Record<string, [string, number]>} */
const NUDGES = {
  ArrowLeft: ["tau", -1], ArrowRight: ["tau", 1], ArrowDown: ["sigma", -1], ArrowUp: ["sigma", 1],
  "[": ["degree", -1], "]": ["degree", 1], "-": ["lam", -1], "+": ["lam", 1], "=": ["lam", 1],
};

/** @param {KeyboardEvent} event */
export function onKey(event) {
  const target = /** @type {HTMLElement} */ (event.target);
  if (event.key === "Escape") {
    const opener = /** @type {HTMLElement | null} */ (document.querySelector(".kviz [aria-expanded=true]"));
    if (opener) opener.focus();
    else target.blur();
    state.menu = null;
    light([]);
    return redraw();
  }
  const typing = "textarea, select, input[type=text], input[type=number], dialog *, [role=menu] *";
  if (event.defaultPrevented || event.altKey || target.matches(typing)) return;
  const scrolls = /Up|Down/.test(event.key) && target.scrollHeight > target.clientHeight + 1 && target.closest(".kviz");
  if (event.ctrlKey || event.metaKey) {
    if (event.key !== "z") return;
    undo();
  } else if (event.key in NUDGES && !scrolls) nudge(...NUDGES[event.key], event.shiftKey);
  else if (event.key === " " && !target.matches("button, a, input:not([type=range])")) togglePlay();
  else if (event.key === "p") change("settings", "present", !state.settings.present);
  else if (event.key === "?") send({ action: "keys" });
  else return;
  event.preventDefault();
}
