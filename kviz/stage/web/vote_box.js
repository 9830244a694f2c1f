// The box in which a phone votes: buttons for the answers, a typed number, or the value of a slider.
import { h } from "./dom.js";
import { format } from "./format.js";
import { redraw, state } from "./state.js";
import { tauText } from "./sweep.js";
import { typedNumber } from "./typed_numbers.js";

/** @import { Node, VoteBox } from "./protocol.js" */
/** @import { Seat } from "./seat.js" */
/** @import { Child, Props } from "./types.js" */

const MOST_CHARACTERS = 30;
const TOO_LATE = "Your last answer came too late.";

/** what is typed in the box of one round */
let draft = { round: "", text: "", isMalformed: false };

/**
 * @param {VoteBox} node
 * @param {number} answer
 */
function inWords({ slider }, answer) {
  return slider === "tau" ? tauText(answer) : format(answer, ".6g");
}

/**
 * @param {VoteBox} node one that is closed
 * @param {Pick<Seat, "votes" | "counted">} seat
 */
const cameLate = ({ round }, { votes, counted }) => round in votes && votes[round] !== counted[round];

/**
 * @param {VoteBox} node
 * @param {Seat} seat
 */
function receipt(node, { votes, counted }) {
  const [sent, kept] = [votes[node.round], counted[node.round]];
  const what = node.children.length || kept === undefined ? "vote" : `answer, ${inWords(node, kept)},`;
  if (node.is_open) {
    if (sent === undefined && kept === undefined) return null;
    if (sent !== undefined && sent !== kept) return h("p", { class: "warn" }, "Sending your vote…");
    return h("p", { class: "good" }, `✓ Your ${what} is counted. You can still change it.`);
  }
  const late = cameLate(node, { votes, counted }) ? ` ${TOO_LATE}` : "";
  const own = kept === undefined ? "" : ` Your ${late ? "earlier " : ""}${what} is counted.`;
  return h("p", { class: "muted" }, `The vote is closed.${late}${own}`);
}

/**
 * @param {VoteBox} node
 * @param {(answer: number) => void} vote
 */
function numberLine({ round }, vote) {
  if (draft.round !== round) draft = { round, text: "", isMalformed: false };
  function send() {
    const number = typedNumber(draft.text);
    draft.isMalformed = Number.isNaN(number);
    if (!draft.isMalformed) vote(number);
    redraw();
  }
  /** @type {Props} */
  const props = {
    type: "text",
    "data-vote": "number",
    "aria-label": "Your answer",
    placeholder: "Your answer",
    autocomplete: "off",
    enterkeyhint: "send",
    maxlength: MOST_CHARACTERS,
    value: draft.text,
    oninput({ target }) {
      draft = { round, text: target.value, isMalformed: false };
    },
    onkeydown({ key, isComposing }) {
      if (key === "Enter" && !isComposing) send();
    },
  };
  return [
    h("div", { class: "row" }, h("input", props), h("button", { class: "primary", onclick: send }, "Send")),
    draft.isMalformed &&
      h("p", { class: "warn" }, "Type one number, such as 0.83, 5/6 or 83%. This was not sent."),
  ];
}

/**
 * @param {VoteBox} node
 * @param {(part: Node) => Child} render
 */
export function voteBox(node, render) {
  const { seat } = state;
  if (!seat) return null;
  const { round, is_open: isOpen, slider } = node;
  /** @param {number} answer */
  const vote = (answer) => {
    seat.vote(round, answer);
    redraw();
  };
  const chosen = (isOpen ? seat.votes[round] : undefined) ?? seat.counted[round];
  if (node.is_revealed) {
    const answer =
      chosen === undefined ? null : (render(node.children[chosen] ?? null) ?? inWords(node, chosen));
    return [
      answer && h("p", { class: "muted" }, "You answered: ", answer),
      cameLate(node, seat) && h("p", { class: "warn" }, TOO_LATE),
    ];
  }
  if (slider && !isOpen && !(round in seat.votes)) return null;
  const options = node.children.map((option, index) => {
    const props = {
      "data-vote": String.fromCharCode("A".charCodeAt(0) + index),
      "aria-pressed": String(index === chosen),
      disabled: !isOpen,
      onclick: () => vote(index),
    };
    return h("button", props, render(option));
  });
  const value = Number(state.settings[slider]);
  const sendValue = { class: "primary", "data-vote": "value", onclick: () => vote(value) };
  const entry = slider
    ? h("button", sendValue, `Send my ${node.label} (${inWords(node, value)})`)
    : !options.length && numberLine(node, vote);
  const isSecond = isOpen && round.endsWith("/2");
  return h(
    "div",
    { key: round, class: `stack vote ${slider ? "value-vote" : "question-vote"}` },
    isSecond && h("p", { class: "accent" }, "This is the second round. Vote again."),
    options,
    isOpen && entry,
    h("div", { role: "status" }, receipt(node, seat)),
  );
}
