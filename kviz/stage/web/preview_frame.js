// Runs in a frame of preview.js: draws the reply that it is handed, and measures whether all of it fits.
import { plotlySource } from "./plotly.js";
import { drawScreen } from "./screen.js";
import { unstoredSession } from "./session.js";
import { root, setUp } from "./stage.js";
import { onRedraw, redraw, state, update } from "./state.js";
import { readTheme } from "./theme.js";

/** @import { Reply, Rules } from "./protocol.js" */
/** @import { Appearance } from "./types.js" */
/** @typedef {"words" | "formula" | "cut" | "small"} Misfit */
/**
 * @typedef {object} Showing
 * @property {Reply} reply
 * @property {Appearance} appearance
 * @property {Rules} rules
 * @property {string} plotlyUrl
 * @property {(reply: Reply, misfit: Misfit | null) => void} onMeasured
 */

const UNNOTICED_PIXELS = 4;
const LEAST_FIGURE = { width: 240, height: 170 }; // a smaller one is mostly its own axes and labels
const LEAST_STRIP_HEIGHT = 80; // for a figure whose vertical axis has no title
const LEAST_FORMULA_SHARE = 0.7; // of the size of the words around it
const SETTLING_MS = 150;

/** @param {Element} box */
const overflows = (box) =>
  Math.max(box.scrollHeight - box.clientHeight, box.scrollWidth - box.clientWidth) > UNNOTICED_PIXELS;

/** @param {Element} part what sticks out above a box does not make that scroll */
function sticksOutOfRail(part) {
  const { top, height } = part.getBoundingClientRect();
  return height > 0 && top < Number(part.closest(".rail")?.getBoundingClientRect().top) - UNNOTICED_PIXELS;
}

/** @param {Element} figure */
function isSmall(figure) {
  const isStrip = JSON.parse(figure.getAttribute("data-frame") ?? "{}").yTitle?.length === 0;
  const leastHeight = isStrip ? LEAST_STRIP_HEIGHT : LEAST_FIGURE.height;
  return figure.clientWidth < LEAST_FIGURE.width || figure.clientHeight < leastHeight;
}

/** @param {Element} formula its own width is in em, and a narrow box scales it down */
function isShrunk(formula) {
  const wanted = parseFloat(/** @type {SVGElement} */ (formula).style.width);
  const width = formula.getBoundingClientRect().width / parseFloat(getComputedStyle(formula).fontSize);
  return width > 0 && width < LEAST_FORMULA_SHARE * wanted;
}

/** @type {[Misfit, string, (element: Element) => boolean][]} */
const TESTS = [
  ["small", ".panel:not(.band) > .figure", isSmall],
  ["words", ".top, .status, .rail", overflows],
  ["words", ".rail > .stack > *", sticksOutOfRail],
  ["cut", ".panel, .body, .table", overflows],
  ["formula", ".math", isShrunk],
];

/** @returns {Misfit | null} */
const firstMisfit = () =>
  TESTS.find(([, selector, fails]) => [...root.querySelectorAll(selector)].some(fails))?.[0] ?? null;

/** @param {Showing} showing */
function start({ appearance, rules, plotlyUrl, onMeasured }) {
  const session = unstoredSession(rules);
  update({ view: "lessons", session, isRecorded: true, busy: false });
  plotlySource.url = plotlyUrl;
  setUp(appearance);
  let timer = 0;
  onRedraw(() => {
    drawScreen(root, []);
    const { reply } = state;
    clearTimeout(timer);
    timer = setTimeout(() => {
      if (readTheme(root) || document.fonts.status === "loading") redraw();
      else onMeasured(reply, firstMisfit());
    }, SETTLING_MS);
  });
  document.body.dataset.testid = "stMainBlockContainer"; // which gives it the margins of the real page
  document.body.style.background = "var(--st-background-color)";
  document.body.append(root);
  readTheme(root);
}

document.addEventListener("kviz-preview", (event) => {
  const showing = /** @type {CustomEvent<Showing>} */ (event).detail;
  if (!root.isConnected) start(showing);
  if (showing.reply === state.reply) return;
  update({ reply: showing.reply, settings: showing.reply.settings, answers: state.answers + 1 });
  redraw();
});
