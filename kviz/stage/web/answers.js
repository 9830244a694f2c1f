// The box for a typed answer. Python gives the accepted ranges and their feedback, and this only looks a number up.
import { classes, h } from "./dom.js";
import { applyUsersPatch } from "./editing.js";
import { redraw, state, update } from "./state.js";
import { typedNumber } from "./typed_numbers.js";

/** @import { AnswerBox, Node } from "./protocol.js" */
/** @import { Child, Props } from "./types.js" */

const MOST_CHARACTERS = 30;
const MALFORMED = "Type one number, such as 0.83, 5/6 or 83%. This was not counted as a try.";

/** @type {{slot: string, text: string, isMalformed: boolean} | null} what is typed, and not yet checked */
let draft = null;

/**
 * The position of the outcome for this text, or −1 if it is not a number.
 * @param {AnswerBox} node
 * @param {string} text
 */
function outcomeOf({ outcomes }, text) {
  const number = typedNumber(text);
  return outcomes.findIndex(({ low, high }) => low <= number && number <= high);
}

/**
 * @param {AnswerBox} node
 * @param {string} text
 */
function check(node, text) {
  const { slot, first_slot: firstSlot } = node;
  const patch = node.outcomes[outcomeOf(node, text)]?.patch;
  draft = patch ? null : { slot, text, isMalformed: true };
  if (patch) {
    update({ data: { ...state.data, [slot]: text } });
    const first = firstSlot ? { ...patch.first, [firstSlot]: text } : patch.first;
    applyUsersPatch({ ...patch, data: { ...patch.data, [slot]: text }, first });
  }
  redraw();
}

/**
 * @param {AnswerBox} node
 * @param {string} text
 * @param {string | false} marked
 */
function typingLine(node, text, marked) {
  /** @type {Props} */
  const props = {
    type: "text",
    "data-answer": true,
    "data-marked": marked,
    "aria-label": "Your answer",
    placeholder: "Your answer",
    autocomplete: "off",
    enterkeyhint: "done",
    maxlength: MOST_CHARACTERS,
    value: text,
    oninput({ target }) {
      draft = { slot: node.slot, text: target.value, isMalformed: false };
      redraw();
    },
    onkeydown({ key, isComposing, target }) {
      if (key === "Enter" && !isComposing) check(node, target.value);
    },
  };
  const onclick = () => check(node, draft?.slot === node.slot ? draft.text : text);
  return h("div", { class: "row" }, h("input", props), h("button", { class: "primary", onclick }, "Check"));
}

/**
 * @param {AnswerBox} node
 * @param {(part: Node) => Child} render
 */
export function answerBox(node, render) {
  const unchecked = draft?.slot === node.slot ? draft : null;
  const text = unchecked?.text ?? String(state.data[node.slot] ?? "");
  const position = unchecked ? -1 : outcomeOf(node, text);
  const marked = position >= 0 && (node.outcomes[position].is_right ? "right" : "wrong");
  const options = node.options.map((option, index) => {
    const isChosen = text === String(index);
    const props = {
      "data-choice": String(index),
      "data-marked": isChosen && marked,
      "aria-pressed": String(isChosen),
    };
    return h("button", { ...props, onclick: () => check(node, String(index)) }, render(option));
  });
  const feedback = unchecked?.isMalformed
    ? h("p", { class: "warn" }, MALFORMED)
    : render(node.children[position] ?? null);
  return h(
    "div",
    { key: node.slot, class: classes("stack", "answer") },
    options.length ? h("div", { class: "grid" }, options) : typingLine(node, text, marked),
    h("div", { role: "status" }, feedback),
  );
}
