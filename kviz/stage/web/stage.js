// The stage: one component that shows any view. It names no page.
import { benches, openTabs, restore, store, useBench } from "./address.js";
import { h, patch } from "./dom.js";
import { forgetOldFiles, keepFile } from "./files.js";
import { onKey } from "./keys.js";
import { ask, host, send } from "./link.js";
import { setGlossary, showAll } from "./nodes.js";
import { closeRemovedFigures, panelGrid } from "./panels.js";
import { bytesOf, plotlySource } from "./plotly.js";
import { endDrag } from "./sliders.js";
import { dismiss, onRedraw, redraw, state, tell } from "./state.js";
import { readTheme, theme } from "./theme.js";
import { unpack } from "./wire.js";

const root = Object.assign(document.createElement("div"), { className: "kviz" });
/** @type {{view: string, title: string}[]} */
let tabs = [];
let [drawn, drawnAnswers, fitted] = [0, 0, ""];

function tabList() {
  const buttons = tabs.map(({ view, title }) =>
    h("button", { key: view, role: "tab", "data-view": view, "aria-selected": String(view === state.view), onclick: () => host.open(view) }, title));
  return tabs.length > 1 && h("div", { key: "tabs", class: "tabs", role: "tablist" }, buttons);
}

function workArea() {
  const { scene, problem, progress, lost } = state.reply;
  const waiting = lost ? "The connection is lost. Your work is safe here, and kviz keeps trying…" : progress !== undefined && "Working…";
  return h(
    "div", { key: "work", class: "work" },
    scene && panelGrid(scene, Boolean(problem)),
    scene?.status.length && !problem && h("div", { key: "status", class: "status", "data-status": true }, h("p", {}, showAll(scene.status, "status"))),
    problem && h("div", { key: "problem", class: "problem", role: "alert" }, h("div", {}, showAll(problem, "problem"))),
    waiting && h("div", { key: "waiting", class: "waiting", role: "status" }, waiting, h("progress", { "aria-label": "Progress", ...(progress > 0 && !lost && { value: progress }), key: progress > 0 })),
  );
}

function overlays() {
  const { messages, tip, dialog } = state;
  const toasts = messages.map((message) =>
    h("div", { key: message.text, class: message.bad ? "message complaint" : "message" }, h("span", {}, message.text),
      h("button", { "aria-label": "Dismiss", onclick: () => dismiss(message) }, "✕")));
  const side = tip && (tip.x < innerWidth - 340 ? `left:${tip.x + 14}px` : `right:${Math.max(innerWidth - tip.x + 10, 4)}px`);
  const level = tip && (tip.y < innerHeight - 90 ? `top:${tip.y + 16}px` : `bottom:${innerHeight - tip.y + 16}px`);
  const close = () => ((state.dialog = null), redraw());
  const modal = { "aria-label": "Details", onclose: close, ref: (/** @type {HTMLDialogElement} */ box) => box.open || box.showModal() };
  return [
    h("div", { key: "messages", class: "messages", role: "alert" }, toasts),
    tip && h("div", { key: "tip", class: "tip", role: "tooltip", style: `${side};${level}` }, tip.text),
    dialog && h("dialog", modal, h("button", { class: "close", onclick: close }, "Close"), showAll(dialog, "dialog")),
  ];
}

/** Words that would not fit their box are set a little smaller before they are left to scroll. */
function fitWords() {
  const size = [state.answers, theme.version, innerWidth, innerHeight].join();
  if (size === fitted || state.dragging || state.playing) return;
  fitted = size;
  for (const box of /** @type {NodeListOf<HTMLElement>} */ (root.querySelectorAll(".rail, .wordy .body"))) {
    const spills = (/** @type {Element} */ part) => part.scrollHeight > part.clientHeight + 1 || part.scrollWidth > part.clientWidth + 1;
    for (let share = 100; share >= 76; share -= 4) {
      box.style.setProperty("--fit", `${share}%`);
      if (![box, ...box.querySelectorAll(".tile")].some(spills)) break;
    }
  }
}

function draw() {
  if (!root.isConnected) return;
  const { controls, tools, toolbar } = state.reply;
  const presenting = state.settings.present === true;
  if (root.classList.contains("presenting") !== presenting) {
    root.classList.toggle("presenting", presenting);
    readTheme(root);
  }
  root.classList.toggle("menu-open", Boolean(state.menu));
  const top = h("div", { key: "top", class: "top" }, tabList(), h("div", { class: "tools" }, showAll(tools, "tools")), h("div", { class: "toolbar" }, showAll(toolbar, "toolbar")));
  const rail = controls?.length && h("div", { key: "rail", class: "rail", role: "group", "aria-label": "Controls" }, showAll(controls, "rail"));
  patch(root, h("div", {}, top, h("div", { key: "main", class: "main" }, rail, workArea()), overlays()).children);
  closeRemovedFigures();
  fitWords();
  if (drawnAnswers !== state.answers) [drawn, drawnAnswers] = [drawn + 1, state.answers];
  Object.assign(root.dataset, { stage: state.view, drawn, busy: state.busy });
}

/** @param {{palette: any, glossary: Record<string, string>}} look */
function begin({ palette, glossary }) {
  host.root = root;
  theme.palette = palette;
  setGlossary(glossary);
  onRedraw(draw);
  const followTheme = () => root.isConnected && readTheme(root) && redraw();
  setInterval(followTheme, 400); // Streamlit does not say when its theme changes
  addEventListener("resize", followTheme);
  addEventListener("keydown", onKey);
  // A clicked button lets go of the focus, so that Space plays and does not press it again.
  root.addEventListener("click", ({ detail, target }) => detail && /** @type {Element} */ (target).closest("button")?.blur());
  for (const name of ["pointerup", "pointercancel"]) addEventListener(name, endDrag);
  addEventListener("pointerdown", ({ target }) => {
    if (state.menu && !(/** @type {Element} */ (target).closest?.(".menu"))) (state.menu = null), redraw();
  });
}

/** @param {string} url */
function loadStyle(url) {
  const link = Object.assign(document.createElement("link"), { rel: "stylesheet", href: url });
  return new Promise((resolve) => (document.head.appendChild(link).onload = link.onerror = resolve));
}

/** What happens once, when the browser's tab first shows kviz. @param {any} data */
async function arrive(data) {
  begin(data);
  host.routes = data.routes;
  benches.apart = data.apart;
  plotlySource.url = `${data.assets}plotly.min.js`;
  const styled = Promise.all(["stage.css", "controls.css"].map((name) => loadStyle(data.assets + name)));
  const { fragment, isNew } = restore(data.page);
  const events = fragment ? [{ action: "fragment", value: fragment }] : [];
  const isWanted = state.settings.data === "file" && state.settings.file === data.startFile && !state.data.file && !fragment;
  if (data.startFile && (isNew || isWanted)) {
    const response = await fetch(`${data.routes}start-file`);
    if (response.ok) events.push({ action: "upload", file: await keepFile(data.startFile, await response.arrayBuffer()) });
    else tell(await response.text(), true);
  }
  addEventListener("pagehide", store);
  addEventListener("hashchange", () => /^#d\d+=/.test(location.hash) && location.reload());
  forgetOldFiles();
  await styled;
  return events;
}

/** @type {Promise<Record<string, any>[]> | null} */
let arrival = null;

/** Streamlit calls this on every page, and again after each rerun or reconnection. @param {any} component */
export async function mount({ data, parentElement, setTriggerValue }) {
  const events = await (arrival ??= arrive(data));
  if (!parentElement.isConnected) return;
  if (root.parentNode !== parentElement) parentElement.append(root);
  readTheme(root);
  tabs = data.tabs;
  useBench(data.page);
  const isHere = (/** @type {string} */ name) => tabs.some(({ view }) => view === name);
  host.open = (view) => {
    const [page] = view.split(".");
    openTabs[page] = view;
    if (page !== data.page) return setTriggerValue("page", page);
    if (view !== state.view) Object.assign(state, { view, reply: { toolbar: state.reply.toolbar }, playing: null, menu: null, lit: [], tip: null });
    ask();
  };
  const wanted = openTabs[data.page];
  if (wanted && !isHere(wanted)) tell(`This page has no tab called “${wanted.split(".")[1]}”. Showing its first.`, true);
  host.open(isHere(wanted) ? wanted : tabs[0].view);
  events.splice(0).forEach(send);
}

/** Shows one packed answer, with no server. @param {HTMLElement} parent @param {string} base64 */
export function showOffline(parent, base64) {
  const { body } = unpack(bytesOf(base64).buffer);
  Object.assign(state, { offline: true, busy: false, answers: 1, settings: body.settings, reply: body });
  begin(body);
  parent.append(root);
  readTheme(root);
  redraw();
}
