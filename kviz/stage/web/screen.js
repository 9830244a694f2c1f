// Draws the state: the tabs, the controls, the panels, and whatever lies over them.
import { classLine, invitationCard } from "./class_line.js";
import { classes, h, updateChildren } from "./dom.js";
import { fitWords, markScrollers } from "./fitting.js";
import { readingLine, toolbar, topLines } from "./header.js";
import { myWorkDialog } from "./my_work.js";
import { renderNodes } from "./nodes.js";
import { closeRemovedFigures, panelGrid } from "./panels.js";
import { dismiss, showDialog, state } from "./state.js";
import { readTheme } from "./theme.js";

/** @import { Element, Node } from "./protocol.js" */
/** @import { Message, Tooltip } from "./state.js" */
/** @import { Child, PageData } from "./types.js" */

/** Whether screens.css sets the panels one under another, as on a phone. A frame has no height for that. */
const isNarrow = () => innerWidth <= (state.isEmbedded ? 640 : 900) && state.reply.scene?.form !== "paper";

/**
 * @param {Node} node
 * @returns {node is Element}
 */
const isElement = (node) => typeof node === "object" && node !== null && !Array.isArray(node);

/** @type {WeakSet<HTMLElement>} */
const railsWithoutField = new WeakSet();

/**
 * Scrolls to the first control when it appears under words that were already there.
 * @param {HTMLElement} element
 */
function revealFirstField(element) {
  const field = element.querySelector(".field");
  if (!field) railsWithoutField.add(element);
  else if (railsWithoutField.delete(element)) {
    const below = field.getBoundingClientRect().top - element.getBoundingClientRect().top;
    element.scrollTop += below - element.clientHeight / 2;
  }
}

/** The column of controls. With another tab or another title it starts again at its top. */
function rail() {
  const { controls } = state.reply;
  if (!controls?.length) return null;
  const title = controls.filter(isElement).find((node) => node.kind === "text" && node.tone === "title");
  const isWaiting = Boolean(state.reply.lost || state.delay);
  const inert = isWaiting && state.session?.unsent.some((queued) => queued.rearranges);
  const key = `rail ${state.view} ${title?.children}`;
  const props = { key, class: "rail", role: "group", "aria-label": "Controls", inert, ref: revealFirstField };
  return h("div", props, renderNodes(controls, "rail"));
}

/** The answer to the question. Its room stays while a problem takes its place, so that no control moves. */
function statusLine() {
  const { scene, problem, question } = state.reply;
  if (!question && !scene?.status.length) return null;
  const line = !problem && scene?.status.length && h("p", {}, renderNodes(scene.status, "status"));
  return h("div", { key: "status", class: "status", "data-status": Boolean(line) }, line || null);
}

/** @param {Node[]} problem */
function problemNotice(problem) {
  const words = h("div", {}, renderNodes(problem, "problem"));
  return h("div", { key: "problem", class: "problem", role: "alert" }, words);
}

function whyNoAnswer() {
  if (state.isRecorded) return "This picture could not be loaded. If this message stays, reload the page.";
  const safe = state.isStorageRefused || state.seat ? "" : " Your work is safe here.";
  if (state.isOutdated) return `kviz has been updated. Reload the page to go on.${safe}`;
  if (state.isShutOut) return `Your login may have expired. Reload the page to log in again.${safe}`;
  return `The connection is lost, and kviz keeps trying.${safe}`;
}

function waitingNotice() {
  const { progress, held_up: isHeldUp } = state.reply;
  const lost = state.reply.lost || state.seat?.link.isIn === false;
  if (!lost && !state.delay && progress === undefined) return null;
  const working = isHeldUp
    ? "The server is busy. Your work is waiting for its turn…"
    : state.delay || "Working…";
  const text = lost ? whyNoAnswer() : working;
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
  const messages = h(
    "div",
    { key: "messages", class: "messages", role: "alert" },
    state.messages.map(messageBox),
  );
  return h(
    "div",
    { key: "work", class: "work" },
    scene && scene.panels.length > 0 && panelGrid(scene, Boolean(problem)),
    h("div", { key: "foot", class: "foot" }, messages),
    problem && problemNotice(problem),
    invitationCard(),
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
  const beside = x < innerWidth - 340 ? `left:${x + 14}px` : `right:${Math.max(innerWidth - x + 10, 4)}px`;
  const across = innerWidth < 680 ? "left:8px;right:8px" : beside;
  const down = y < innerHeight - 90 ? `top:${y + 16}px` : `bottom:${innerHeight - y + 16}px`;
  return h("div", { key: "tip", class: "tip", role: "tooltip", style: `${across};${down}` }, text);
}

/**
 * @param {string} label
 * @param {{content: Child, close: () => void}} parts
 */
function dialog(label, { content, close }) {
  /** @param {HTMLElement} element */
  function ref(element) {
    const box = /** @type {HTMLDialogElement} */ (element);
    if (!box.open) box.showModal();
  }
  const closeButton = h("button", { class: "close", onclick: close }, "Close");
  return h("dialog", { key: label, "aria-label": label, onclose: close, ref }, closeButton, content);
}

let answersDrawn = 0; // fewer than came, if two came within one frame
let lastAnswerDrawn = 0;

/**
 * @param {HTMLElement} root
 * @param {PageData["tabs"]} tabs
 */
export function drawScreen(root, tabs) {
  if (!root.isConnected) return;
  const form = state.reply.scene?.form;
  const isSlide = form === "slide";
  for (const [name, isOn] of Object.entries({
    presenting: state.settings.present === true,
    paper: form === "paper",
  })) {
    if (root.classList.contains(name) === isOn) continue;
    root.classList.toggle(name, isOn);
    readTheme(root);
  }
  root.classList.toggle("page", form === "page" || form === "paper");
  document.documentElement.classList.toggle("kviz-alone", isSlide || state.isEmbedded);
  root.classList.toggle("slide", isSlide);
  root.classList.toggle("only-words", state.reply.scene?.panels.length === 0);
  root.classList.toggle("embedded", state.isEmbedded);
  root.classList.toggle("narrow", isNarrow());
  root.classList.toggle("simple", state.settings.detail === false);
  root.classList.toggle("menu-open", Boolean(state.menu));
  const screen = h(
    "div",
    {},
    !state.isRecorded && !state.isEmbedded && !isSlide && toolbar(),
    topLines(state.isEmbedded ? [] : tabs, isNarrow()),
    classLine(),
    statusLine(),
    readingLine(),
    h("div", { key: "main", class: "main" }, rail(), workArea()),
    state.tip && tooltip(state.tip),
    state.dialog &&
      dialog("Details", { content: renderNodes(state.dialog, "dialog"), close: () => showDialog(null) }),
    state.isMyWorkOpen && dialog("My work", myWorkDialog()),
  );
  updateChildren(root, screen.children);
  closeRemovedFigures();
  if (!state.dragging && !state.playing) {
    fitWords(root);
    markScrollers(root);
  }
  if (lastAnswerDrawn !== state.answers) {
    lastAnswerDrawn = state.answers;
    answersDrawn++;
  }
  root.dataset.stage = state.view;
  root.dataset.drawn = String(answersDrawn);
  root.dataset.busy = String(state.busy || state.isChangingPage);
}
