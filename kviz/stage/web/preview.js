// Shows a step as a projector does. Each moment has a frame of a projector's size, in which a second stage runs.
import { classes, h } from "./dom.js";
import { glossary } from "./glossary.js";
import { plotlySource } from "./plotly.js";
import { currentSession, redraw } from "./state.js";
import { theme } from "./theme.js";

/** @import { Moment, Preview, Reply } from "./protocol.js" */
/** @import { Misfit, Showing } from "./preview_frame.js" */

const STREAMLIT_STYLES = ["--st-font", "--st-code-font", "--st-background-color"];
/** @type {Record<Misfit, string>} */
const ADVICE = {
  words: "Its words and controls do not all show. Shorten the text, offer fewer controls, or split the step.",
  formula: "A formula is too wide, so it is set very small. Split it into shorter formulas.",
  cut: "A panel is cut off. Choose fewer panels or controls, or shorten the text.",
  small: "A panel is too small to read from far away. Choose fewer panels or controls, or shorten the text.",
};

/** @type {WeakSet<Document>} the documents of frames in which the stage has started */
const started = new WeakSet();
/** @type {Map<string, {reply: Reply, misfit: Misfit | null}>} by a moment's label, its frame's latest finding */
const findings = new Map();
let chosenLabel = "";

/**
 * A copy of one of the page's style sheets. Streamlit adds its rules by script, so their element has no text.
 * @param {CSSStyleSheet} sheet
 */
function copyOf(sheet) {
  if (sheet.href)
    return Object.assign(document.createElement("link"), { rel: "stylesheet", href: sheet.href });
  const rules = [...sheet.cssRules].map((rule) => rule.cssText);
  return Object.assign(document.createElement("style"), { textContent: rules.join("\n") });
}

/** @param {HTMLIFrameElement} frame */
async function startStage({ contentDocument: inner }) {
  if (!inner) return;
  const src = new URL("preview_frame.js", import.meta.url).href;
  const script = Object.assign(inner.createElement("script"), { type: "module", src });
  const parts = [...[...document.styleSheets].map(copyOf), script];
  const loading = parts
    .filter((part) => part.localName !== "style")
    .map((part) => new Promise((done) => (part.onload = part.onerror = done)));
  inner.head.append(...parts);
  await Promise.all(loading);
  started.add(inner);
  redraw();
}

/**
 * @param {HTMLIFrameElement} frame
 * @param {Moment} moment
 */
function showInFrame(frame, { label, reply }) {
  const inner = frame.contentDocument;
  if (!inner || !started.has(inner)) return;
  const outer = getComputedStyle(frame);
  for (const name of STREAMLIT_STYLES) inner.body.style.setProperty(name, outer.getPropertyValue(name));
  /** @type {Showing} */
  const detail = {
    reply: /** @type {Reply} */ (reply),
    appearance: { palette: theme.palette, glossary },
    rules: currentSession().rules,
    plotlyUrl: plotlySource.url,
    onMeasured(measured, misfit) {
      findings.set(label, { reply: measured, misfit });
      redraw();
    },
  };
  inner.dispatchEvent(new CustomEvent("kviz-preview", { detail }));
}

/**
 * Every moment is laid out, so that each is measured. Only the chosen one can be seen.
 * @param {Moment} moment
 * @param {boolean} isChosen
 */
function frameFor(moment, isChosen) {
  return h("iframe", {
    key: moment.label,
    class: classes(isChosen && "chosen"),
    title: `Preview: ${moment.label}`,
    srcdoc: "<!doctype html>",
    inert: true,
    onload: (/** @type {{target: HTMLIFrameElement}} */ { target }) => startStage(target),
    ref: (frame) => showInFrame(/** @type {HTMLIFrameElement} */ (frame), moment),
  });
}

/**
 * The last finding stays in sight until the next, so that the line does not blink while the teacher types.
 * @param {Moment[]} moments
 */
function verdict(moments) {
  const isCurrent = moments.every(({ label, reply }) => findings.get(label)?.reply === reply);
  const failing = moments.find(({ label }) => findings.get(label)?.misfit);
  const misfit = failing && findings.get(failing.label)?.misfit;
  const props = { role: "status", "data-fits": isCurrent && String(!misfit) };
  if (!misfit)
    return h("p", { ...props, class: "muted" }, findings.size > 0 && "This step fits the projector.");
  const when = failing === moments[0] ? "" : ` ${failing.label.replace("After", "after")}`;
  const words = `This step does not fit the projector${when}. ${ADVICE[misfit]}`;
  return h("p", { ...props, class: "warn strong" }, words);
}

/** @type {ResizeObserver | undefined} */
let scaler;

/**
 * Keeps `--scale` at the largest factor by which a projector's picture fits the box.
 * @param {HTMLElement} box
 */
function scaleWithin(box) {
  scaler ??= new ResizeObserver((entries) => {
    for (const { target, contentRect } of entries) {
      const frame = target.querySelector("iframe");
      if (!frame?.isConnected) scaler?.unobserve(target);
      else if (target instanceof HTMLElement) {
        const scale = Math.min(
          contentRect.width / frame.offsetWidth,
          contentRect.height / frame.offsetHeight,
        );
        target.style.setProperty("--scale", String(scale));
      }
    }
  });
  scaler.observe(box);
}

/** @param {Preview} node */
export function preview({ moments }) {
  const chosen = moments.find(({ label }) => label === chosenLabel) ?? moments[0];
  const buttons = moments.map(({ label }) => {
    function onclick() {
      chosenLabel = label;
      redraw();
    }
    return h("button", { key: label, "aria-pressed": String(label === chosen.label), onclick }, label);
  });
  const frames = moments.map((moment) => frameFor(moment, moment === chosen));
  return h(
    "div",
    { key: "preview", class: "preview" },
    moments.length > 1 && h("div", { key: "moments", class: "segments", role: "group" }, buttons),
    h("div", { key: "projector", class: "projector", ref: scaleWithin }, frames),
    verdict(moments),
  );
}
