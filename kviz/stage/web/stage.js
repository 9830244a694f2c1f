// The stage: one component that shows any view. It names no page.
import { openTabs } from "./address.js";
import { arrive, followAddress } from "./arriving.js";
import { host, requestAnswer } from "./client.js";
import { markScrollers } from "./fitting.js";
import { expireTouchedTips, setGlossary } from "./glossary.js";
import { onKey } from "./keys.js";
import { warnOfStorage } from "./persistence.js";
import { plotlySource } from "./plotly.js";
import { resumeClasses } from "./presenter.js";
import { drawScreen } from "./screen.js";
import { connect } from "./socket.js";
import { endDrag } from "./sliders.js";
import { announce, closeMenu, onRedraw, redraw, state, turnTo, update } from "./state.js";
import { storageNamed } from "./storage.js";
import { watchStreamlit } from "./streamlit.js";
import { readTheme, shareTheme, theme } from "./theme.js";

/** @import { Appearance, Component, PageData } from "./types.js" */

export const root = document.createElement("div");
root.className = "kviz";
/** @type {PageData["tabs"]} */
let tabs = [];
/** @type {string[]} */
let pagePaths = [];

function followTheme() {
  if (!root.isConnected || !readTheme(root)) return;
  redraw();
  if (state.isRecorded) return;
  try {
    shareTheme(storageNamed("localStorage"), pagePaths);
  } catch {
    // Storage is full or refused. The theme then holds on this page alone.
  }
}

/**
 * A clicked button lets go of the focus, so that Space plays and does not press it again.
 * @param {MouseEvent} event
 */
function blurClickedButton(event) {
  const byPointer = event.detail > 0;
  const target = /** @type {Element} */ (event.target);
  if (byPointer) target.closest("button")?.blur();
}

/** @param {PointerEvent} event */
function closeMenuFromOutside({ target }) {
  /** @param {string} selector */
  const isIn = (selector) => target instanceof Element && target.closest(selector);
  if (state.menu && !isIn(".menu")) closeMenu();
  if (state.toolbarUnfolded && !isIn(".toolbar")) {
    update({ toolbarUnfolded: false });
    redraw();
  }
}

/**
 * What the stage needs with or without a server.
 * @param {Appearance} appearance
 */
export function setUp({ palette, glossary }) {
  host.root = root;
  theme.palette = palette;
  setGlossary(glossary);
  onRedraw(() => drawScreen(root, tabs));
  setInterval(followTheme, 400); // Streamlit does not say when its theme changes
  addEventListener("resize", followTheme);
  addEventListener("resize", redraw);
  root.addEventListener("scroll", () => markScrollers(root), { capture: true });
  addEventListener("keydown", onKey);
  root.addEventListener("click", blurClickedButton);
  addEventListener("pointerup", endDrag);
  addEventListener("pointercancel", endDrag);
  addEventListener("pointerdown", closeMenuFromOutside);
  expireTouchedTips();
}

/** @param {string} url */
function loadStyle(url) {
  return new Promise((resolve) => {
    const link = document.createElement("link");
    link.rel = "stylesheet";
    link.href = url;
    link.onload = resolve;
    link.onerror = resolve;
    document.head.append(link);
  });
}

/**
 * What happens once, when the browser's tab first shows kviz.
 * @param {PageData} data
 * @param {string} appRoot
 */
async function start(data, appRoot) {
  setUp(data);
  watchStreamlit();
  const assets = appRoot + data.assets;
  connect(appRoot + data.routes, data.assets);
  pagePaths = ["", ...data.pages].map((page) => `${appRoot}/${page}`);
  plotlySource.url = `${assets}plotly.min.js`;
  const styled = Promise.all(data.styleSheets.map((name) => loadStyle(assets + name)));
  await Promise.all([arrive(data), styled]);
  resumeClasses(storageNamed("localStorage"), warnOfStorage);
  addEventListener("popstate", () => followAddress({ page: state.view.split(".")[0], tabs }));
}

let messageOnArrival = "";

/**
 * @param {string} view
 * @param {string} message to show once it is open
 * @param {Component} component
 */
function openView(view, message, { data, setTriggerValue }) {
  const [page] = view.split(".");
  openTabs[page] = view;
  messageOnArrival ||= message;
  update({ isChangingPage: page !== data.page });
  if (state.isChangingPage) {
    redraw();
    return setTriggerValue("page", page);
  }
  if (view !== state.view) turnTo(view);
  if (messageOnArrival) announce(messageOnArrival);
  messageOnArrival = "";
  requestAnswer();
}

/** @type {Promise<void> | null} */
let started = null;

/**
 * Streamlit calls this on every page, and again after each rerun or reconnection.
 * @param {Component} component
 * @param {string} appRoot the path of the first page, without its last slash
 */
export async function mount(component, appRoot) {
  const { data, parentElement } = component;
  tabs = data.tabs;
  started ??= start(data, appRoot);
  await started;
  if (!parentElement.isConnected) return;
  if (root.parentNode !== parentElement) parentElement.append(root);
  followTheme();
  host.open = (view, message = "") => openView(view, message, component);
  const wanted = data.tabs.find(({ view }) => view === openTabs[data.page]) ?? data.tabs[0];
  host.open(wanted.view);
}
