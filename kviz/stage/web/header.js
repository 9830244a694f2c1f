// What stands above the picture: the tabs, the question, the tab's tools, how a table was read, and the toolbar.
import { host } from "./client.js";
import { classes, h } from "./dom.js";
import { renderNodes } from "./nodes.js";
import { redraw, state, update } from "./state.js";

/** @import { Question } from "./protocol.js" */
/** @import { PageData } from "./types.js" */

/**
 * @param {Element} item
 * @param {HTMLElement} line which scrolls sideways on a phone
 */
function centre(item, line) {
  const { left, width } = item.getBoundingClientRect();
  line.scrollLeft += left + width / 2 - innerWidth / 2;
}

let viewInSight = "";

/** @param {HTMLElement} list */
function scrollToOpenTab(list) {
  const tab = list.querySelector("[aria-selected=true]");
  if (viewInSight === state.view || !tab) return;
  viewInSight = state.view;
  requestAnimationFrame(() => centre(tab, list));
}

let placeInSight = "";

/** @param {HTMLElement} tools */
function scrollToOpenStep(tools) {
  const place = state.reply.link?.place ?? "";
  if (placeInSight === place) return;
  placeInSight = place;
  const open = tools.querySelector(":scope > [aria-pressed=true]");
  if (open) requestAnimationFrame(() => centre(open, tools));
}

/** @param {PageData["tabs"]} tabs */
function tabList(tabs) {
  const buttons = tabs.map(({ view, title }) => {
    const props = { key: view, role: "tab", "data-view": view, "aria-selected": String(view === state.view) };
    return h("button", { ...props, onclick: () => host.open(view) }, title);
  });
  const topic = h("span", { class: "topic", "aria-hidden": "true" }, `${tabs[0].topic}:`);
  const props = { key: "tabs", class: "tabs", role: "tablist", "aria-label": tabs[0].topic };
  return h("div", { ...props, ref: scrollToOpenTab }, topic, buttons);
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
 * @param {boolean} isNarrow if so, all the tools share one line, which scrolls
 */
export function topLines(tabs, isNarrow) {
  const { question, tools } = state.reply;
  if (state.isEmbedded && !question && !tools?.some(Boolean)) return null;
  const list = tabs.length > 1 && tabList(tabs);
  const asked = question && questionLine(question);
  const own = renderNodes(tools, "tools");
  const links = renderNodes(question?.links, "question");
  const ownBox = h("div", { key: "tools", class: "tools", ref: scrollToOpenStep }, isNarrow && links, own);
  const linkBox = question && !isNarrow && h("div", { key: "links", class: "tools" }, links);
  if (!list || isNarrow) return h("div", { key: "top", class: "top" }, list, asked, ownBox, linkBox);
  return [
    h("div", { key: "top", class: "top" }, list, ownBox),
    h("div", { key: "asked", class: "top" }, asked, linkBox),
  ];
}

/** Says how the table in use was read. Each part is a menu. */
export function readingLine() {
  const parts = state.reply.reading ?? [];
  if (parts.length === 0) return null;
  const props = {
    key: "reading",
    class: "reading",
    role: "group",
    "aria-label": "How the table was read",
    "data-reading": true,
  };
  const dot = h("span", { "aria-hidden": "true" }, " · ");
  return h(
    "div",
    props,
    parts.map((part, index) => h("span", {}, renderNodes(part, "reading"), index < parts.length - 1 && dot)),
  );
}

/** @type {ResizeObserver | undefined} */
let toolbarWatcher;

/**
 * Tells page.css how much of Streamlit's header the links to the pages must leave free.
 * @param {HTMLElement} element
 */
function reserveRoom(element) {
  if (toolbarWatcher) return;
  toolbarWatcher = new ResizeObserver(() => {
    if (state.toolbarUnfolded || !element.offsetWidth) return;
    document.documentElement.style.setProperty("--kviz-toolbar", `${element.offsetWidth}px`);
  });
  toolbarWatcher.observe(element);
}

/** It stands in Streamlit's header. Where that is narrow, most of it folds behind one button. */
export function toolbar() {
  const { toolbarUnfolded: isOpen } = state;
  function onclick() {
    update({ toolbarUnfolded: !isOpen, menu: null });
    redraw();
  }
  const fold = h("button", { key: "fold", class: "fold", onclick }, isOpen ? "Fewer tools" : "Tools");
  const props = { key: "toolbar", class: classes("toolbar", isOpen && "unfolded"), ref: reserveRoom };
  return h("div", props, renderNodes(state.reply.toolbar, "toolbar"), fold);
}
