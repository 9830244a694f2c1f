// Draws the state: the tabs, the controls, the panels, and whatever lies over them.
import { host } from "./client.js";
import { classes, h, updateChildren } from "./dom.js";
import { renderNodes } from "./nodes.js";
import { closeRemovedFigures, panelGrid } from "./panels.js";
import { dismiss, redraw, state } from "./state.js";
import { readTheme, theme } from "./theme.js";

/** @import { Node, Question } from "./protocol.js" */
/** @import { Message, Tooltip } from "./state.js" */
/** @import { PageData } from "./types.js" */

/** @param {PageData["tabs"]} tabs */
function tabList(tabs) {
  const buttons = tabs.map(({ view, title }) => {
    const props = { key: view, role: "tab", "data-view": view, "aria-selected": String(view === state.view) };
    return h("button", { ...props, onclick: () => host.open(view) }, title);
  });
  return h("div", { key: "tabs", class: "tabs", role: "tablist" }, buttons);
}

/** @param {Question} question */
function questionLine({ text, first_step: firstStep }) {
  return h(
    "p",
    { key: "question", class: "question" },
    h("strong", { "data-question": true }, text),
    " ",
    h("span", {}, firstStep),
  );
}

/**
 * The tabs with their tools, then the question. A page with no tabs needs only one line.
 * @param {PageData["tabs"]} tabs
 */
function topBar(tabs) {
  const { question, tools, toolbar } = state.reply;
  const hasTabs = tabs.length > 1;
  const asked = question && [
    questionLine(question),
    h("div", { key: "links", class: "tools" }, renderNodes(question.links, "question")),
  ];
  const ownTools = h("div", { key: "tools", class: "tools" }, renderNodes(tools, "tools"));
  const sharedTools = h("div", { key: "toolbar", class: "toolbar" }, renderNodes(toolbar, "toolbar"));
  if (!hasTabs) return h("div", { key: "top", class: "top" }, asked?.[0], ownTools, asked?.[1], sharedTools);
  return [
    h("div", { key: "top", class: "top" }, tabList(tabs), ownTools, sharedTools),
    h("div", { key: "asked", class: "top" }, asked),
  ];
}

/** The column of controls. */
function rail() {
  const { controls } = state.reply;
  if (!controls?.length) return null;
  const props = { key: "rail", class: "rail", role: "group", "aria-label": "Controls" };
  return h("div", props, renderNodes(controls, "rail"));
}

function statusLine() {
  const { scene, problem } = state.reply;
  if (problem || !scene?.status.length) return null;
  const line = h("p", {}, renderNodes(scene.status, "status"));
  return h("div", { key: "status", class: "status", "data-status": true }, line);
}

/** @param {Node[]} problem */
function problemNotice(problem) {
  const words = h("div", {}, renderNodes(problem, "problem"));
  return h("div", { key: "problem", class: "problem", role: "alert" }, words);
}

function waitingNotice() {
  const { progress, lost } = state.reply;
  if (!lost && progress === undefined) return null;
  const text = lost ? "The connection is lost. Your work is safe here, and kviz keeps trying…" : "Working…";
  const hasBegun = progress !== undefined && progress > 0;
  const bar = h("progress", {
    key: hasBegun,
    "aria-label": "Progress",
    ...(hasBegun && !lost && { value: progress }),
  });
  return h("div", { key: "waiting", class: "waiting", role: "status" }, text, bar);
}

function workArea() {
  const { scene, problem } = state.reply;
  return h(
    "div",
    { key: "work", class: "work" },
    scene && panelGrid(scene, Boolean(problem)),
    statusLine(),
    problem && problemNotice(problem),
    waitingNotice(),
  );
}

/** @param {Message} message */
function messageBox(message) {
  return h(
    "div",
    { key: message.text, class: classes("message", message.isComplaint && "complaint") },
    h("span", {}, message.text),
    h("button", { "aria-label": "Dismiss", onclick: () => dismiss(message) }, "✕"),
  );
}

/** @param {Tooltip} tip */
function tooltip({ x, y, text }) {
  const across = x < innerWidth - 340 ? `left:${x + 14}px` : `right:${Math.max(innerWidth - x + 10, 4)}px`;
  const down = y < innerHeight - 90 ? `top:${y + 16}px` : `bottom:${innerHeight - y + 16}px`;
  return h("div", { key: "tip", class: "tip", role: "tooltip", style: `${across};${down}` }, text);
}

/** @param {Node[]} nodes */
function dialog(nodes) {
  function close() {
    state.dialog = null;
    redraw();
  }
  /** @param {HTMLElement} element */
  function ref(element) {
    const box = /** @type {HTMLDialogElement} */ (element);
    if (!box.open) box.showModal();
  }
  const closeButton = h("button", { class: "close", onclick: close }, "Close");
  return h(
    "dialog",
    { "aria-label": "Details", onclose: close, ref },
    closeButton,
    renderNodes(nodes, "dialog"),
  );
}

/** @param {Element} box */
const overflows = (box) => box.scrollHeight > box.clientHeight + 1 || box.scrollWidth > box.clientWidth + 1;

let fittedKey = "";

/**
 * Words that would not fit their box are set a little smaller before they are left to scroll.
 * @param {HTMLElement} root
 */
function fitWords(root) {
  const key = [state.answers, theme.version, innerWidth, innerHeight].join();
  if (key === fittedKey || state.dragging || state.playing) return;
  fittedKey = key;
  const boxes = /** @type {NodeListOf<HTMLElement>} */ (root.querySelectorAll(".rail, .wordy .body"));
  for (const box of boxes) {
    for (let percent = 100; percent >= 76; percent -= 4) {
      box.style.setProperty("--fit", `${percent}%`);
      if (![box, ...box.querySelectorAll(".tile")].some(overflows)) break;
    }
  }
}

let answersDrawn = 0; // fewer than came, if two came within one frame
let lastAnswerDrawn = 0;

/**
 * @param {HTMLElement} root
 * @param {PageData["tabs"]} tabs
 */
export function drawScreen(root, tabs) {
  if (!root.isConnected) return;
  const presenting = state.settings.present === true;
  if (root.classList.contains("presenting") !== presenting) {
    root.classList.toggle("presenting", presenting);
    readTheme(root);
  }
  root.classList.toggle("simple", state.settings.detail === false);
  root.classList.toggle("menu-open", Boolean(state.menu));
  const screen = h(
    "div",
    {},
    topBar(tabs),
    h("div", { key: "main", class: "main" }, rail(), workArea()),
    h("div", { key: "messages", class: "messages", role: "alert" }, state.messages.map(messageBox)),
    state.tip && tooltip(state.tip),
    state.dialog && dialog(state.dialog),
  );
  updateChildren(root, screen.children);
  closeRemovedFigures();
  fitWords(root);
  if (lastAnswerDrawn !== state.answers) {
    lastAnswerDrawn = state.answers;
    answersDrawn++;
  }
  root.dataset.stage = state.view;
  root.dataset.drawn = String(answersDrawn);
  root.dataset.busy = String(state.busy);
}
