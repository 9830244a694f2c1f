// A box whose text the server keeps.
import { queueEvent, whenAnswered } from "./client.js";
import { h } from "./dom.js";
import { currentSession, redraw, state } from "./state.js";

/** @import { Writing } from "./protocol.js" */
/** @import { InputBox, Props } from "./types.js" */

/**
 * What the user has typed stays until the server has caught up with it. Typing in one box is one step of Undo.
 * @param {Writing} node
 */
export function writing({ action, names, label, text, lines, limit }) {
  const id = [action, ...names].join(" ");
  const gesture = `typing ${id}`;
  const unanswered = currentSession().unsent.findLast((queued) => queued.gesture === gesture);
  const typed = /** @type {string[] | undefined} */ (unanswered?.event?.value)?.at(-1);
  /** @type {Props} */
  const props = {
    "data-writing": id,
    value: typed ?? text,
    maxlength: limit,
    autocomplete: "off",
    oninput({ target }) {
      target.typing = true;
      const event = { action, value: [...names, target.value] };
      queueEvent({ event, view: state.view, gesture, replacesLast: true });
    },
    ref(element) {
      // The server may change blanks and signs, or fill an empty box. Other words come from another browser tab.
      const box = /** @type {InputBox} */ (element);
      const [shown, stored] = [box.value, text].map((words) => words.replace(/[^\p{L}\p{N}]/gu, ""));
      if (!unanswered && !state.busy && shown && stored && shown !== stored) box.typing = false;
    },
    onblur({ target }) {
      whenAnswered(() => {
        target.typing = document.activeElement === target;
        redraw();
      });
    },
  };
  const box = lines > 1 ? h("textarea", { ...props, rows: lines }) : h("input", { ...props, type: "text" });
  return h("label", { key: id, class: "field writing" }, h("span", { class: "label" }, label), box);
}
