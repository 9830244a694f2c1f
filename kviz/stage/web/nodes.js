// Turns the nodes of kviz/stage/nodes.py and controls.py into elements.
import * as controls from "./controls.js";
import { h } from "./dom.js";
import { format } from "./format.js";
import { ask, send } from "./link.js";
import { slider } from "./sliders.js";
import { light, redraw, state } from "./state.js";
import { look } from "./sweep.js";

/** @typedef {{path: string, bare?: boolean, seen: Set<string>}} Place where a node stands; `bare` text has no glossary terms */

/** @type {Record<string, string>} */
let glossary = {};
let terms = /(?!)/u;
/** @type {Map<string, string[]>} texts that were split at their terms */
const splits = new Map();

/** @param {Record<string, string>} entries */
export function setGlossary(entries) {
  glossary = entries;
  const spellings = Object.keys(entries).sort((a, b) => b.length - a.length);
  const escaped = spellings.map((word) => word.replace(/[\\^$.*+?()[\]{}|/]/g, "\\$&"));
  if (escaped.length) terms = new RegExp(`(?<![\\p{L}\\p{N}_])(${escaped.join("|")})(?![\\p{L}\\d_])`, "u");
}

/** @param {string} text what to show while the element has the pointer or the focus @param {(number|string)[]} ids */
function pointing(text, ids = []) {
  const show = (/** @type {any} */ { currentTarget }) => {
    const { left, bottom } = currentTarget.getBoundingClientRect();
    light(ids, text ? { x: left - 14, y: bottom - 12, text } : null);
  };
  const hide = () => light([]);
  return { onmouseenter: show, onfocus: show, onmouseleave: hide, onblur: hide };
}

/** Only a term's first use in a panel is underlined and is a stop for Tab. @param {string} text @param {Place} place */
function words(text, { bare, seen }) {
  if (bare) return text;
  if (splits.size > 2000) splits.clear();
  const parts = splits.get(text) ?? text.split(terms);
  splits.set(text, parts);
  return parts.map((part, i) => {
    if (i % 2 === 0) return part;
    const first = !seen.has(glossary[part]) && seen.add(glossary[part]);
    return h("span", { class: first && "term", tabindex: first && "0", "aria-description": glossary[part], ...pointing(glossary[part]) }, part);
  });
}

/** @param {any} spec */
function lighting({ id, lights }) {
  return { "data-lit": id !== undefined && state.lit.includes(id), ...(lights && { tabindex: 0, ...pointing("", lights) }) };
}

/** A control with its label. @param {any} spec @param {(label: any) => any} inside */
function field(spec, inside) {
  const explained = spec.help || glossary[spec.label];
  const label = spec.label && h("span", { class: "label", tabindex: spec.label in glossary && spec.kind !== "toggle" && "0", ...(explained && pointing(explained)) }, spec.label);
  const classes = ["field", spec.kind, spec.label.length > 9 && "long", spec.large && "large"];
  const props = { key: spec.setting ?? spec.slot, class: classes.filter(Boolean).join(" "), "aria-description": explained };
  return h(spec.kind === "toggle" ? "label" : "div", props, inside(label));
}

/** @param {any} spec @param {Place} place */
function sliderField(spec, place) {
  const note = spec.children.length && h("div", { class: "note" }, show(spec.children, place));
  return field(spec, (label) => slider(spec, label, note));
}

/** @param {any} spec @param {Place} place */
function table({ header, rows, ids, pick, marked, prose }, place) {
  const cells = (/** @type {string} */ tag, /** @type {any[]} */ row) => row.map((cell) => h(tag, {}, show(cell, { ...place, bare: true })));
  const body = rows.map((/** @type {any[]} */ row, /** @type {number} */ i) => {
    const choose = () => send({ action: pick, ids: [ids[i]] });
    const classes = [marked.includes(i) && "marked", pick && "pickable"];
    const picking = pick && { tabindex: 0, onclick: choose, onkeydown: ({ key }) => key === "Enter" && choose() };
    const props = { class: classes.filter(Boolean).join(" "), ...(ids && { ...lighting({ id: ids[i] }), ...pointing("", [ids[i]]) }) };
    return h("tr", { ...props, ...picking }, cells("td", row));
  });
  const head = header.length && h("thead", {}, h("tr", {}, header.map((/** @type {any} */ cell) => h(cell ? "th" : "td", {}, show(cell, place)))));
  return h("div", { class: prose ? "table prose" : "table", tabindex: 0 }, h("table", {}, head, h("tbody", {}, body)));
}

/** @param {any} spec @param {Place} place */
function menu({ label, children, help }, place) {
  const id = `${place.path} ${label}`;
  const box = state.menu?.id === id && state.menu.box;
  const onclick = (/** @type {any} */ { currentTarget }) => {
    state.menu = box ? null : { id, box: currentTarget.getBoundingClientRect() };
    if (!children.length) ask(); // a long menu is filled only while one is open
    redraw();
  };
  const opener = h("button", { "aria-expanded": String(Boolean(box)), "aria-label": help, "data-menu": help ?? label, onclick }, label);
  if (!box) return h("span", { class: "menu" }, opener);
  const across = box.left < innerWidth / 2 ? `left:${box.left}px;--room:${innerWidth - box.left}px` : `right:${innerWidth - box.right}px;--room:${box.right}px`;
  const down = box.top < innerHeight / 2 ? `top:${box.bottom + 4}px;max-height:${innerHeight - box.bottom - 12}px` : `bottom:${innerHeight - box.top + 4}px;max-height:${box.top - 60}px`;
  return h("span", { class: "menu" }, opener, h("div", { class: "popup", style: `${across};${down}` }, show(children, place)));
}

/** @type {Record<string, (spec: any, place: Place) => any>} */
const KINDS = {
  text: (spec, place) => h("p", { class: spec.tone }, show(spec.children, { ...place, bare: place.bare || spec.tone === "formula" })),
  span: (spec, place) => h("span", { class: spec.tone, ...lighting(spec) }, show(spec.children, place)),
  heading: (spec, place) => h("h3", {}, show(spec.children, place)),
  divider: () => h("hr", {}),
  value({ value, form, metric }) {
    const number = look(value);
    const exact = number === undefined || number === null || Number.isNaN(number) ? "" : String(number);
    return h("span", { class: exact ? "value" : "value none", "data-metric": metric, "data-value": metric && exact }, format(number, form));
  },
  fraction: ({ children: [top, bottom] }, place) =>
    h("span", { class: "fraction" }, h("span", {}, show(top, place)), h("span", { class: "unseen" }, "/"), h("span", {}, show(bottom, place))),
  switch: ({ children, index }, place) => show(children[look(index)], place),
  tile: (spec, place) =>
    h("div", { class: `tile ${spec.tone ?? ""}`, ...lighting(spec) }, h("div", { class: "label" }, show(spec.label, place)), h("div", { class: "number" }, show(spec.children, place))),
  grid: (spec, place) => h("div", { class: "grid", style: `grid-template-columns:${spec.columns}` }, show(spec.children, place)),
  row: (spec, place) => h("div", { class: "row" }, show(spec.children, place)),
  stack: (spec, place) => h("div", { class: "stack" }, show(spec.children, place)),
  code: (spec) => h("pre", { tabindex: 0 }, spec.children),
  image: ({ uri, alt }) => h("img", { src: uri, alt }),
  table,
  menu,
  slider: sliderField,
  threshold: sliderField,
  choice: (spec) => field(spec, (label) => [label, controls.choice(spec)]),
  toggle: (spec) => field(spec, (label) => [controls.toggle(spec), label]),
  entry: (spec) => field(spec, (label) => [label, controls.entry(spec)]),
  editor: (spec) => field(spec, (label) => [label, controls.editor(spec)]),
  button: (spec, place) => controls.button(spec, show(spec.children, { ...place, bare: true })),
  upload: (spec, place) => controls.upload(spec, show(spec.children, { ...place, bare: true })),
  undo: controls.undoButton,
};

/** @param {any} node a node, a string or a list of them @param {Place} place @returns {any} */
export function show(node, place) {
  if (node === null || node === undefined) return null;
  if (Array.isArray(node)) return node.map((item) => show(item, place));
  if (typeof node !== "object") return words(String(node), place);
  const shown = KINDS[node.kind](node, place);
  return node.large && !node.setting ? h("div", { class: "large" }, shown) : shown;
}

/** @param {any} nodes @param {string} path names the part of the page that they stand in */
export const showAll = (nodes, path) => show(nodes, { path, seen: new Set() });
