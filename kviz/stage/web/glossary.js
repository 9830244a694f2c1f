// Tooltips, and the glossary's terms within text.
import { h } from "./dom.js";
import { highlight, state } from "./state.js";

/** @import { Id } from "./protocol.js" */
/** @import { OnElement } from "./types.js" */

const TOUCHED_TIP_MS = 3000;

/** @type {Record<string, string>} each term's definition */
export let glossary = {};
let termPattern = /(?!)/u;
/** @type {Map<string, string[]>} texts that were split at their terms */
const splitTexts = new Map();

/** @param {Record<string, string>} entries */
export function setGlossary(entries) {
  glossary = entries;
  const longestFirst = Object.keys(entries).sort((a, b) => b.length - a.length);
  const escaped = longestFirst.map((term) => term.replace(/[\\^$.*+?()[\]{}|/]/g, "\\$&"));
  if (escaped.length) {
    termPattern = new RegExp(`(?<![\\p{L}\\p{N}_])(${escaped.join("|")})(?![\\p{L}\\d_])`, "u");
  }
}

/**
 * Handlers that show a tooltip and light some ids while the element has the pointer or the focus.
 * @param {string} text
 * @param {Id[]} [ids] without them, what an enclosing element has lit stays lit
 */
export function hoverProps(text, ids) {
  /** @param {OnElement<Event>} event */
  function show({ currentTarget }) {
    const { left, bottom } = currentTarget.getBoundingClientRect();
    highlight(ids ?? state.lit, text ? { x: left - 14, y: bottom - 12, text } : null);
  }
  const hide = () => highlight(ids ? [] : state.lit);
  return { onmouseenter: show, onpointerup: show, onfocus: show, onmouseleave: hide, onblur: hide };
}

/**
 * Text whose terms have tooltips. Only a term's first use is underlined and is a stop for Tab.
 * @param {string} text
 * @param {Set<string>} seen the definitions that were offered before, to which this adds
 */
export function withTerms(text, seen) {
  if (splitTexts.size > 2000) splitTexts.clear();
  const parts = splitTexts.get(text) ?? text.split(termPattern);
  splitTexts.set(text, parts);
  return parts.map((part, i) => {
    const isTerm = i % 2 === 1;
    if (!isTerm) return part;
    const definition = glossary[part];
    const isFirst = !seen.has(definition);
    seen.add(definition);
    const props = { class: isFirst && "term", tabindex: isFirst && "0", "aria-description": definition };
    return h("span", { ...props, ...hoverProps(definition) }, part);
  });
}

/** A finger never leaves what it touched, as a mouse does. Its tooltip goes at the next touch, or by itself. */
export function expireTouchedTips() {
  let timer = 0;
  /** @param {PointerEvent} event */
  function onTouch({ type, pointerType }) {
    if (pointerType !== "touch") return;
    const hideTip = () => highlight(state.lit);
    clearTimeout(timer);
    if (type === "pointerup") timer = setTimeout(hideTip, TOUCHED_TIP_MS);
    else hideTip();
  }
  addEventListener("pointerdown", onTouch, { capture: true });
  addEventListener("pointerup", onTouch, { capture: true });
}
