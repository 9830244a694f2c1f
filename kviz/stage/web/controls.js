// Choices, switches, text boxes, buttons and uploads.
import { address } from "./address.js";
import { whenAnswered } from "./client.js";
import { reserveClipboard } from "./clipboard.js";
import { h } from "./dom.js";
import { applyUsersPatch, changeSetting, redo, send, typeText, undo } from "./editing.js";
import { bundle, keepFile } from "./files.js";
import { NAME_SLOT } from "./lookups.js";
import { resultsOf } from "./presenter.js";
import { closeMenu, complain, currentSession, highlight, redraw, showDialog, state } from "./state.js";
import { stopPlaying } from "./stepping.js";

/** @import { Anchor, Button, Choice, Editor, Entry, Toggle, Upload } from "./protocol.js" */
/** @import { Child, OnInput, Props, StatePart } from "./types.js" */

// The server checks too; this spares it a file that it would refuse.
const MAX_DATA_MB = 20;
const MAX_SAVED_WORK_MB = 114;

const MOST_LINES_IN_SIGHT = 80;
const LONGEST_NAME = 100;

/** What a button's `sends` may name: parts of the state that only the browser has. */
const SENDABLE = {
  work: () => ({ ...currentSession().work, view: state.view }),
  votes: (/** @type {unknown} */ code) => resultsOf(String(code)),
  address: () => address(state.reply.link?.fragment ?? ""),
};

/** @param {Choice} node */
export function choice({ setting, options, shown, dropdown, action, label }) {
  const current = String(state.settings[setting] || (shown ?? ""));
  const names = { "data-setting": setting, "aria-label": label || setting };
  /** @param {string} value */
  function choose(value) {
    changeSetting(setting, value);
    if (action) send({ action, value, setting });
  }
  if (!dropdown) {
    const buttons = options.map(([value, text]) => {
      const props = { key: value, "data-option": value, "aria-pressed": String(value === current) };
      return h("button", { ...props, onclick: () => choose(value) }, text);
    });
    return h("div", { class: "segments", role: "group", ...names }, buttons);
  }
  const isListed = options.some(([value]) => value === current);
  const listed = isListed ? options : [[current, current || "choose…"], ...options];
  const items = listed.map(([value, text]) => h("option", { key: value, value }, text));
  return h("select", { ...names, value: current, onchange: ({ target }) => choose(target.value) }, items);
}

/** @param {Toggle} node */
export function toggle({ setting }) {
  return h("input", {
    type: "checkbox",
    "data-setting": setting,
    checked: state.settings[setting] === true,
    onchange: ({ target }) => changeSetting(setting, target.checked),
  });
}

/**
 * @param {StatePart} part
 * @param {string} key
 * @returns {Props}
 */
function textBoxProps(part, key) {
  return {
    spellcheck: "false",
    autocomplete: "off",
    oninput: ({ target }) => typeText(part, key, target.value),
  };
}

/** @type {WeakSet<HTMLElement>} */
const boxesThatHadFocus = new WeakSet();

/**
 * The box of Find takes the focus when it appears, unless that would open a phone's keyboard.
 * @param {string} example
 * @returns {Props}
 */
function findProps(example) {
  /** @param {HTMLElement} box */
  function ref(box) {
    if (!boxesThatHadFocus.has(box) && matchMedia("(hover: hover)").matches) box.focus();
    boxesThatHadFocus.add(box);
  }
  const openFirst = () => /** @type {HTMLElement | null} */ (document.querySelector("[data-found]"))?.click();
  return {
    "data-find": true,
    placeholder: example,
    ref,
    onkeydown({ key, isComposing }) {
      if (key === "Enter" && !isComposing) whenAnswered(() => requestAnimationFrame(openFirst));
    },
  };
}

/** @param {Entry} node */
export function entry({ setting, label, limit, finds }) {
  return h("input", {
    type: "text",
    "data-setting": setting,
    "aria-label": label || setting,
    maxlength: limit,
    value: state.settings[setting] ?? "",
    ...textBoxProps("settings", setting),
    ...(finds && findProps(finds)),
  });
}

export function nameBox() {
  const { kept } = currentSession();
  const box = h("input", {
    type: "text",
    "data-name": true,
    maxlength: LONGEST_NAME,
    spellcheck: "false",
    autocomplete: "off",
    value: String(kept.get(NAME_SLOT) ?? ""),
    oninput: ({ target }) => kept.set(NAME_SLOT, target.value || undefined),
  });
  return h("label", { class: "field entry" }, h("span", { class: "label" }, "Your name"), box);
}

/**
 * Writes the numbers of the lines in sight beside a text box, which may hold a whole pasted table.
 * @param {HTMLElement} wrapper
 */
function numberLines(wrapper) {
  const box = /** @type {HTMLTextAreaElement} */ (wrapper.querySelector("textarea"));
  const lineHeight = parseFloat(getComputedStyle(box).lineHeight) || 1;
  const above = Math.floor(box.scrollTop / lineHeight);
  const last = box.value.split("\n", above + MOST_LINES_IN_SIGHT).length;
  wrapper.dataset.numbers = Array.from({ length: last - above }, (_, i) => above + i + 1).join("\n");
  wrapper.style.setProperty("--digits", String(String(last).length));
  wrapper.style.setProperty("--scrolled", `${box.scrollTop - above * lineHeight}px`);
}

/** @param {Editor} node */
export function editor({ slot, label, lines, placeholder, default: initial }) {
  const typed = state.data[slot];
  const box = h("textarea", {
    "data-slot": slot,
    "aria-label": label || slot,
    rows: lines,
    wrap: "off",
    placeholder,
    value: typeof typed === "string" ? typed : initial,
    onscroll: redraw,
    ...textBoxProps("data", slot),
  });
  return h("div", { class: "lines", ref: numberLines }, box);
}

/** @param {Button} node */
export function press({ patch, action, value, sends, copies, pressed, keeps_menu, once }) {
  stopPlaying();
  highlight([]); // what the pointer was over may be about to go
  if (pressed === undefined && !keeps_menu) closeMenu();
  if (copies) reserveClipboard();
  if (patch) return applyUsersPatch(patch);
  showDialog(null);
  send(
    { action, value: sends ? SENDABLE[sends](value) : value },
    { isPassing: Boolean(sends || copies), rearranges: Boolean(once) },
  );
}

/**
 * @param {Button} node
 * @param {Child} inside
 */
export function button(node, inside) {
  const props = {
    class: node.primary && "primary",
    "data-action": node.action,
    title: node.help,
    onclick: (/** @type {MouseEvent} */ { detail: clicks }) => (node.once && clicks > 1) || press(node),
    onkeydown(/** @type {KeyboardEvent} */ event) {
      if (node.once && event.repeat && event.key === "Enter") event.preventDefault();
    },
    disabled: node.disabled,
    "aria-pressed": node.pressed?.toString(),
  };
  return h("button", props, inside);
}

/**
 * @param {Anchor} node
 * @param {Child} inside
 */
export function anchor({ href, patch, is_found: isFound }, inside) {
  if (!patch) return h("a", { href, target: "_blank", rel: "noopener noreferrer", title: href }, inside);
  /** @param {MouseEvent} event */
  const onclick = (event) => {
    if (event.ctrlKey || event.metaKey || event.shiftKey) return; // the user wants another tab or window
    event.preventDefault();
    applyUsersPatch(patch);
  };
  return h("a", { href, onclick, "data-found": isFound }, inside);
}

/** @param {"undo" | "redo"} direction */
const hasStep = (direction) =>
  currentSession().undoList.steps[direction].length > 0 ||
  (direction === "undo" && Boolean(state.reply.lost) && currentSession().unsent.length > 0);

export function undoButton() {
  const props = { "data-action": "undo", title: "Undo (Ctrl+Z)", disabled: !hasStep("undo") };
  return h("button", { ...props, onclick: undo }, "Undo");
}

/** It is there only after an Undo. */
export function redoButton() {
  const props = { key: "redo", "data-action": "redo", title: "Redo (Ctrl+Y)", onclick: redo };
  return hasStep("redo") && h("button", props, "Redo");
}

/**
 * @param {Upload} node
 * @param {Child} inside
 */
export function upload({ action, help, many }, inside) {
  /** @param {OnInput<Event>} event */
  async function onchange({ target }) {
    const files = [...(target.files ?? [])];
    if (files.length === 0) return;
    const name = files.length > 1 ? `The set of ${files.length} files` : files[0].name;
    const file = many ? bundle(files) : files[0];
    try {
      const limit = !many && /\.json$/i.test(name) ? MAX_SAVED_WORK_MB : MAX_DATA_MB;
      if (file.size > limit * 2 ** 20) {
        throw new Error(`it is ${Math.round(file.size / 1e6)} MB, and the limit is ${limit} MB`);
      }
      send({ action, file: await keepFile(name, await file.arrayBuffer()) });
    } catch (error) {
      complain(`${name} was not loaded: ${/** @type {Error} */ (error).message}.`);
    }
    target.value = "";
    closeMenu();
  }
  const input = h("input", { type: "file", multiple: many, "data-action": action, onchange });
  return h("label", { class: "upload", title: help }, inside, input);
}
