// What a live class adds to a slide: the line with its code and counts, the card that says how to join, and the
// dots under a slider.
import { requestAnswer } from "./client.js";
import { h } from "./dom.js";
import { renderNodes } from "./nodes.js";
import { changeClass, classOnScreen, isShownTo, taught } from "./presenter.js";
import { redraw, state, update } from "./state.js";

const NOT_STORED =
  "This browser cannot store the class. Do not reload, and download the votes before you leave.";
const DOT_COLUMNS = 40;
const DOTS_IN_SIGHT = 4; // a higher pile is pressed together

/** @param {boolean} isInviting */
function invite(isInviting) {
  update({ isInviting });
  redraw();
}

/**
 * @param {string} metric
 * @param {number} count
 * @param {string} words
 */
function counter(metric, count, words) {
  const number = h("strong", { "data-metric": metric, "data-value": String(count) }, String(count));
  return h("span", { key: metric }, number, ` ${words}`);
}

/** @param {string} whereabouts of the phones, which do not show this slide */
function elsewhere(whereabouts) {
  function onclick() {
    changeClass({ phases: {} });
    requestAnswer();
  }
  return [
    h("strong", { key: "elsewhere", class: "warn" }, whereabouts),
    h("button", { key: "bring", class: "primary", onclick }, "Show them this one"),
  ];
}

export function classLine() {
  const [shown, presenting] = [classOnScreen(), state.reply.scene?.presenting];
  if (!shown || !presenting) return null;
  const { record, link, joined } = shown;
  const { code } = record;
  const address = state.reply.invitation?.address;
  const votes = Object.keys(taught.records.votesOf(code)[presenting.round] ?? {}).length;
  const noun = presenting.ballot?.setting ? "value" : "vote";
  const inRound = presenting.round.endsWith("/2") ? " in the second round" : "";
  const joining = h(
    "button",
    { key: "code", class: "code", title: "Show how to join", onclick: () => invite(!state.isInviting) },
    h("span", { class: address ? "muted" : "warn" }, address || "Phones cannot reach this server."),
    " ",
    h("strong", { "data-class-code": code }, h("span", {}, code.slice(0, 4)), code.slice(4)),
  );
  const counts = [
    link.isIn
      ? counter("joined", joined, "joined")
      : h("span", { key: "lost", class: "warn", role: "status" }, link.refusal || "Connecting…"),
    presenting.ballot && counter("votes", votes, `${noun}${votes === 1 ? "" : "s"}${inRound}`),
    h("div", { key: "tools", class: "tools" }, renderNodes(presenting.tools, "class")),
  ];
  const isSameStep = record.place.step === presenting.place.step;
  const whereabouts = isSameStep
    ? "The phones show an earlier version."
    : `The phones show step ${record.place.step}.`;
  const props = { key: "class", class: "class-line", role: "group", "aria-label": "The class" };
  return [
    h("div", props, joining, isShownTo(record, presenting) ? counts : elsewhere(whereabouts)),
    taught.records.isOnlyInMemory(code) &&
      h("p", { key: "unstored", class: "bad", role: "alert" }, NOT_STORED),
  ];
}

/** It lies over the slide's picture, and leaves the clicker working. */
export function invitationCard() {
  const card = state.isInviting && classOnScreen() && state.reply.invitation?.card;
  if (!card) return null;
  const closeButton = h("button", { class: "close", onclick: () => invite(false) }, "Close");
  const props = { key: "invitation", class: "invitation", role: "group", "aria-label": "How to join" };
  return h("div", props, renderNodes(card, "invitation"), closeButton);
}

/**
 * A dot for each student who has sent a value of this setting. Near values make one pile.
 * @param {string} setting
 * @param {(value: number) => number} shareOf the slider's track
 */
export function classDots(setting, shareOf) {
  const presenting = state.reply.scene?.presenting;
  const code = presenting?.ballot?.setting === setting && classOnScreen()?.record.code;
  if (!presenting || !code) return null;
  const shares = Object.values(taught.records.votesOf(code)[presenting.round] ?? {}).map(shareOf);
  const piles = new Array(DOT_COLUMNS + 1).fill(0);
  const dots = shares.map((share) => {
    const level = piles[Math.round(share * DOT_COLUMNS)]++;
    return h("i", { style: `left:${100 * share}%;--level:${level}` });
  });
  const style = `--levels:${Math.max(DOTS_IN_SIGHT, ...piles) - 1}`;
  const label = `The ${shares.length} values that the class has sent`;
  return h("div", { key: "dots", class: "dots", role: "img", "aria-label": label, style }, dots);
}
