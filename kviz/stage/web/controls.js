// Choices, switches, text boxes, buttons and uploads.
import { address } from "./address.js";
import { h } from "./dom.js";
import { keepFile } from "./files.js";
import { change, press, send, undo } from "./link.js";
import { redraw, state, tell } from "./state.js";

// In MB. The server checks too; this spares it a file that it would refuse.
const [MAX_DATA, MAX_SAVED_WORK] = [20, 100];

/** What a button's `sends` may name: parts of the state that only the browser has. @type {Record<string, () => any>} */
const KNOWN_HERE = { settings: () => state.settings, address: () => address(state.reply.link?.fragment ?? "") };

function closeMenu() {
  state.menu = null;
  redraw();
}

/** @param {any} spec */
export function choice({ setting, options, shown, dropdown, action, label }) {
  const current = String(state.settings[setting] || (shown ?? ""));
  const named = { "data-setting": setting, "aria-label": label || setting };
  const choose = (/** @type {string} */ value) => {
    change("settings", setting, value);
    if (action) send({ action, value, setting });
  };
  if (!dropdown) {
    const buttons = options.map((/** @type {string[]} */ [value, words]) =>
      h("button", { key: value, "data-option": value, "aria-pressed": String(value === current), onclick: () => choose(value) }, words));
    return h("div", { class: "segments", role: "group", ...named }, buttons);
  }
  const listed = options.some((/** @type {string[]} */ [value]) => value === current) ? options : [[current, current || "choose…"], ...options];
  const items = listed.map((/** @type {string[]} */ [value, words]) => h("option", { key: value, value }, words));
  return h("select", { ...named, value: current, onchange: ({ target }) => choose(target.value) }, items);
}

/** @param {any} spec */
export function toggle({ setting }) {
  const onchange = ({ target }) => change("settings", setting, target.checked);
  return h("input", { type: "checkbox", "data-setting": setting, checked: state.settings[setting] === true, onchange });
}

/** @param {"settings" | "data"} part @param {string} key */
function typing(part, key) {
  return { spellcheck: "false", autocomplete: "off", oninput: ({ target }) => change(part, key, target.value) };
}

/** @param {any} spec */
export function entry({ setting, label, limit }) {
  const props = { type: "text", "data-setting": setting, "aria-label": label || setting, maxlength: limit };
  return h("input", { ...props, value: state.settings[setting] ?? "", ...typing("settings", setting) });
}

/** @param {any} spec */
export function editor({ slot, label, lines, placeholder, default: initial }) {
  const value = typeof state.data[slot] === "string" ? state.data[slot] : initial;
  const props = { "data-slot": slot, "aria-label": label || slot, rows: lines, wrap: "off", placeholder };
  return h("textarea", { ...props, value, ...typing("data", slot) });
}

/** @param {any} spec @param {any[]} inside */
export function button({ patch, action, value, sends, help, primary, pressed, disabled }, inside) {
  const onclick = () => {
    if (pressed === undefined) closeMenu();
    if (patch) press(patch);
    else send({ action, value: sends ? KNOWN_HERE[sends]() : value });
  };
  const props = { class: primary && "primary", "data-action": action, title: help, onclick };
  const canAct = !state.offline || (patch && Object.keys(patch.settings).join() === "tau");
  return h("button", { ...props, disabled: disabled || !canAct, "aria-pressed": pressed?.toString() }, inside);
}

export function undoButton() {
  return h("button", { "data-action": "undo", disabled: !state.history.length, onclick: undo }, "Undo");
}

/** @param {any} spec @param {any[]} inside */
export function upload({ action, help }, inside) {
  async function onchange({ target }) {
    const [file] = target.files;
    if (!file) return;
    try {
      const limit = /\.json$/i.test(file.name) ? MAX_SAVED_WORK : MAX_DATA;
      if (file.size > limit * 2 ** 20) throw new Error(`it is ${Math.round(file.size / 1e6)} MB, and the limit is ${limit} MB`);
      send({ action, file: await keepFile(file.name, await file.arrayBuffer()) });
    } catch (error) {
      tell(`${file.name} was not loaded: ${/** @type {Error} */ (error).message}.`, true);
    }
    target.value = "";
    closeMenu();
  }
  return h("label", { class: "upload", title: help }, inside, h("input", { type: "file", "data-action": action, onchange }));
}
