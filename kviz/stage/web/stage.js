// The stage: one component that shows any view. It names no page.
import { hasDataFragment, openTabs, restore, store, useWorkspace, workspaces } from "./address.js";
import { host, requestAnswer, send } from "./client.js";
import { forgetOldFiles, keepFile } from "./files.js";
import { setGlossary } from "./glossary.js";
import { onKey } from "./keys.js";
import { plotlySource } from "./plotly.js";
import { drawScreen } from "./screen.js";
import { endDrag } from "./sliders.js";
import { closeMenu, complain, onRedraw, redraw, state } from "./state.js";
import { readTheme, theme } from "./theme.js";
import { decodeBase64, unpack } from "./wire.js";

/** @import { Reply } from "./protocol.js" */
/** @import { Appearance, Component, PageData, SentEvent } from "./types.js" */

const root = document.createElement("div");
root.className = "kviz";
/** @type {PageData["tabs"]} */
let tabs = [];

function followTheme() {
  if (!root.isConnected) return;
  const changed = readTheme(root);
  if (changed) redraw();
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
  const isInMenu = target instanceof Element && target.closest(".menu");
  if (state.menu && !isInMenu) closeMenu();
}

/**
 * What the stage needs with or without a server.
 * @param {Appearance} appearance
 */
function setUp({ palette, glossary }) {
  host.root = root;
  theme.palette = palette;
  setGlossary(glossary);
  onRedraw(() => drawScreen(root, tabs));
  setInterval(followTheme, 400); // Streamlit does not say when its theme changes
  addEventListener("resize", followTheme);
  addEventListener("keydown", onKey);
  root.addEventListener("click", blurClickedButton);
  addEventListener("pointerup", endDrag);
  addEventListener("pointercancel", endDrag);
  addEventListener("pointerdown", closeMenuFromOutside);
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
 * @returns {Promise<SentEvent[]>} the events of the first request
 */
async function startSession(data) {
  setUp(data);
  host.routes = data.routes;
  workspaces.pagesApart = data.apart;
  plotlySource.url = `${data.assets}plotly.min.js`;
  const styled = Promise.all(["stage.css", "controls.css"].map((name) => loadStyle(data.assets + name)));
  const { fragment, isNew } = restore(data.page);
  /** @type {SentEvent[]} */
  const events = fragment ? [{ action: "fragment", value: fragment }] : [];
  const namesStartFile = state.settings.data === "file" && state.settings.file === data.startFile;
  const lacksStartFile = namesStartFile && !state.data.file && !fragment;
  if (data.startFile && (isNew || lacksStartFile)) {
    const response = await fetch(`${data.routes}start-file`);
    if (response.ok) {
      events.push({ action: "upload", file: await keepFile(data.startFile, await response.arrayBuffer()) });
    } else {
      complain(await response.text());
    }
  }
  addEventListener("pagehide", store);
  addEventListener("hashchange", () => {
    if (hasDataFragment()) location.reload();
  });
  forgetOldFiles();
  await styled;
  return events;
}

/**
 * @param {string} view
 * @param {Component} component
 */
function openView(view, { data, setTriggerValue }) {
  const [page] = view.split(".");
  openTabs[page] = view;
  if (page !== data.page) return setTriggerValue("page", page);
  if (view !== state.view) {
    state.view = view;
    state.reply = { toolbar: state.reply.toolbar };
    state.playing = null;
    state.menu = null;
    state.lit = [];
    state.tip = null;
  }
  requestAnswer();
}

/** @type {Promise<SentEvent[]> | null} */
let session = null;

/**
 * Streamlit calls this on every page, and again after each rerun or reconnection.
 * @param {Component} component
 */
export async function mount(component) {
  const { data, parentElement } = component;
  session ??= startSession(data);
  const firstEvents = await session;
  if (!parentElement.isConnected) return;
  if (root.parentNode !== parentElement) parentElement.append(root);
  readTheme(root);
  tabs = data.tabs;
  useWorkspace(data.page);
  host.open = (view) => openView(view, component);
  const wanted = openTabs[data.page];
  const exists = tabs.some(({ view }) => view === wanted);
  if (wanted && !exists)
    complain(`This page has no tab called “${wanted.split(".")[1]}”. Showing its first.`);
  host.open(exists ? wanted : tabs[0].view);
  for (const event of firstEvents.splice(0)) send(event);
}

/**
 * Shows one packed answer, with no server.
 * @param {HTMLElement} parent
 * @param {string} base64
 */
export function showOffline(parent, base64) {
  const reply = /** @type {Reply & Appearance} */ (unpack(decodeBase64(base64).buffer).body);
  state.offline = true;
  state.busy = false;
  state.answers = 1;
  state.settings = reply.settings ?? {};
  state.reply = reply;
  setUp(reply);
  parent.append(root);
  readTheme(root);
  redraw();
}
