// Turns the nodes of kviz/stage/protocol/nodes.py into elements.
import { twinControls } from "./twins.js";
import { send } from "./editing.js";
import { answerBox } from "./answers.js";
import * as controls from "./controls.js";
import { classes, h } from "./dom.js";
import { format } from "./format.js";
import { formulaPicture } from "./formulas.js";
import { glossary, hoverProps, withTerms } from "./glossary.js";
import { lookedUp, shownChildren, textOf } from "./lookups.js";
import { myWorkButton } from "./my_work.js";
import { preview } from "./preview.js";
import { slider } from "./sliders.js";
import { redraw, state, update } from "./state.js";
import { currentSweep, currentTau, isLive, tauText, valueAtTau } from "./sweep.js";
import { voteBox } from "./vote_box.js";
import { writing } from "./writing.js";

/** @import * as wire from "./protocol.js" */
/** @import { Child, OnElement, Props } from "./types.js" */
/**
 * Where a node stands.
 * @typedef {object} Place
 * @property {string} path names the part of the page
 * @property {Set<string>} seen the definitions that this part has offered so far
 * @property {string} [menu] the id of the menu that it is in
 * @property {boolean} [bare] whether its text has no glossary terms
 */

const LONG_LABEL = 9;

/**
 * @param {Place} place
 * @returns {Place}
 */
const withoutTerms = (place) => ({ ...place, bare: true });

/**
 * An element is lit with its `id`, and lights its `lights` when it is pointed at.
 * @param {{id?: wire.Id, lights?: wire.Id[]}} node
 * @returns {Props}
 */
function highlightProps({ id, lights }) {
  const isLit = id !== undefined && state.lit.includes(id);
  if (!lights) return { "data-lit": isLit };
  return { "data-lit": isLit, tabindex: 0, ...hoverProps("", lights) };
}

/**
 * A control with its label.
 * @param {wire.SettingControl | wire.Editor} node
 * @param {Child} control
 * @param {Place} place
 */
function field(node, control, place) {
  const isToggle = node.kind === "toggle";
  const help = ("help" in node && node.help) || glossary[node.label];
  const labelProps = {
    class: "label",
    tabindex: node.label in glossary && !isToggle && "0",
    ...(help && hoverProps(help)),
  };
  const title = state.settings.detail === false && place.path === "rail" && "title" in node && node.title;
  const words = title || node.label;
  const label = words && h("span", labelProps, words);
  const props = {
    key: node.kind === "editor" ? node.slot : node.setting,
    class: classes("field", node.kind, words.length > LONG_LABEL && "long", node.large && "large"),
    "aria-description": help,
  };
  return isToggle ? h("label", props, control, label) : h("div", props, label, control);
}

/**
 * What the two ends of a slider mean. A full screen has no room for that.
 * @param {wire.Slider | wire.Threshold} node
 */
function sliderEnds({ kind, ends }) {
  if (!ends || state.settings.detail !== false) return null;
  const [low, high] = kind === "threshold" && currentSweep()?.sign === -1 ? [...ends].reverse() : ends;
  return h("div", { class: "ends" }, h("span", {}, low), h("span", {}, high));
}

/**
 * @param {wire.Slider | wire.Threshold} node
 * @param {Place} place
 */
function sliderField(node, place) {
  const note = node.children.length > 0 && h("div", { class: "note" }, render(node.children, place));
  return field(node, [slider(node), sliderEnds(node), note], place);
}

/**
 * @param {wire.Table} node
 * @param {number} index
 * @returns {Props}
 */
function rowProps({ ids, pick, marked }, index) {
  /** @type {Props} */
  const props = { class: classes(marked.includes(index) && "marked", pick && "pickable") };
  if (!ids) return props;
  const id = ids[index];
  Object.assign(props, highlightProps({ id }), hoverProps("", [id]));
  if (pick) {
    const choose = () => send({ action: pick, ids: [id] });
    props.tabindex = 0;
    props.onclick = choose;
    props.onkeydown = ({ key }) => {
      if (key === "Enter") choose();
    };
  }
  return props;
}

/**
 * @param {wire.Table} node
 * @param {Place} place
 */
function table(node, place) {
  const rows = node.rows.map((row, index) => {
    const cells = row.map((cell) => h("td", {}, render(cell, withoutTerms(place))));
    return h("tr", rowProps(node, index), cells);
  });
  const headings = node.header.map((cell) => h(cell ? "th" : "td", {}, render(cell, place)));
  const head = headings.length > 0 && h("thead", {}, h("tr", {}, headings));
  const props = { class: classes("table", node.prose && "prose"), tabindex: 0 };
  return h("div", props, h("table", {}, head, h("tbody", {}, rows)));
}

/**
 * A popup opens from its button towards the middle of the window.
 * @param {DOMRect} button
 */
function popupStyle({ left, right, top, bottom }) {
  const across =
    left < innerWidth / 2
      ? `left:${left}px;--room:${innerWidth - left}px`
      : `right:${innerWidth - right}px;--room:${right}px`;
  const down =
    top < innerHeight / 2
      ? `top:${bottom + 4}px;max-height:${innerHeight - bottom - 12}px`
      : `bottom:${innerHeight - top + 4}px;max-height:${top - 60}px`;
  return `${across};${down}`;
}

/**
 * A menu within a menu unfolds in place.
 * @param {wire.Menu} node
 * @param {Place} place
 */
function menu({ label, children, help, id: name }, place) {
  const id = `${place.menu ?? place.path} ${name ?? label}/`;
  const open = state.menu?.id.startsWith(id) ? state.menu : null;
  /** @param {OnElement<MouseEvent>} event */
  function onclick({ currentTarget }) {
    const box = (place.menu && state.menu?.box) || currentTarget.getBoundingClientRect();
    const next = open ? place.menu : id;
    update({ menu: next ? { id: next, box } : null });
    redraw();
  }
  const props = {
    "aria-expanded": String(Boolean(open)),
    "aria-label": help,
    "data-menu": name ?? help ?? label,
    onclick,
  };
  const inside = open && render(children, { ...place, menu: id });
  const boxProps =
    open && !place.menu ? { class: "popup", style: popupStyle(open.box) } : { class: "submenu" };
  return h("span", { class: "menu" }, h("button", props, label), open && h("div", boxProps, inside));
}

/** @param {wire.Value} node */
function value(node) {
  const number = valueAtTau(node.value) ?? NaN;
  const exact = Number.isNaN(number) ? "" : String(number);
  const props = {
    class: classes("value", !exact && "none"),
    "data-metric": node.metric,
    "data-value": node.metric && exact,
  };
  const isTau = isLive(node.value) && ["tau", "tau_shown"].includes(node.value.$);
  const shown = h("span", props, isTau ? tauText(currentTau()) : format(number, node.form));
  return node.alias ? h("span", { "data-metric": node.alias, "data-value": exact }, shown) : shown;
}

/**
 * @param {wire.Group} node
 * @param {Place} place
 */
function fraction({ children }, place) {
  const numerator = h("span", {}, render(children[0], place));
  const denominator = h("span", {}, render(children[1], place));
  return h("span", { class: "fraction" }, numerator, h("span", { class: "unseen" }, "/"), denominator);
}

/**
 * @param {wire.Group | wire.Numbered} node
 * @param {Place} place
 */
const listItems = ({ children }, place) => children.map((item) => h("li", {}, render(item, place)));

/**
 * @param {wire.Tile} node
 * @param {Place} place
 */
function tile(node, place) {
  const label = h("div", { class: "label" }, render(node.label, place));
  const number = h("div", { class: "number" }, render(node.children, place));
  return h("div", { class: classes("tile", node.tone), ...highlightProps(node) }, label, number);
}

/**
 * The type checker holds this to one entry for each kind of element.
 * @type {{[Kind in wire.Element["kind"]]: (node: wire.Element & {kind: Kind}, place: Place) => Child}}
 */
const RENDERERS = {
  text: ({ tone, children }, place) =>
    h("p", { class: tone }, render(children, tone === "formula" ? withoutTerms(place) : place)),
  span: (node, place) =>
    h(
      "span",
      { class: node.tone, lang: node.language, "data-verdict": node.verdict, ...highlightProps(node) },
      render(node.children, place),
    ),
  heading: ({ children }, place) => h("h3", {}, render(children, place)),
  divider: () => h("hr", {}),
  value,
  math: ({ formula }) => formulaPicture(formula),
  anchor: (node, place) => controls.anchor(node, render(node.children, withoutTerms(place))),
  bullets: (node, place) => h("ul", {}, listItems(node, place)),
  numbered: (node, place) => h("ol", { start: node.start }, listItems(node, place)),
  fraction,
  switch: ({ children, index }, place) => render(children[Number(valueAtTau(index))], place),
  lookup: (node, place) => render(lookedUp(node), place),
  cell: textOf,
  first_of: (node, place) => render(shownChildren(node)[0], place),
  tally: (node) => String(shownChildren(node).length),
  answer: (node, place) => answerBox(node, (part) => render(part, withoutTerms(place))),
  vote: (node, place) => voteBox(node, (part) => render(part, withoutTerms(place))),
  writing,
  preview,
  tile,
  grid: ({ columns, children }, place) =>
    h("div", { class: "grid", style: `grid-template-columns:${columns}` }, render(children, place)),
  row: ({ children }, place) => h("div", { class: "row" }, render(children, place)),
  gallery: ({ children }, place) => h("div", { class: "gallery" }, render(children, place)),
  on_phones: ({ children }, place) => h("div", { class: "row on-phones" }, render(children, place)),
  stack: ({ children }, place) => h("div", { class: "stack" }, render(children, place)),
  segments: ({ children }, place) => h("div", { class: "segments", role: "group" }, render(children, place)),
  card: ({ children }, place) => h("div", { class: "stack card" }, render(children, withoutTerms(place))),
  twin: (node, place) =>
    h(
      "div",
      { class: "field twin" },
      h("span", { class: "label" }, node.label),
      twinControls(node),
      h("span", { class: "unseen", "aria-hidden": "true" }, render(node.children, place)),
    ),
  code: ({ children }, place) => h("pre", { tabindex: 0 }, render(children, withoutTerms(place))),
  image: ({ uri, alt }) =>
    h("img", { src: uri.startsWith("data:") ? uri : new URL(uri, import.meta.url).href, alt }),
  table,
  menu,
  slider: sliderField,
  threshold: sliderField,
  choice: (node, place) => field(node, controls.choice(node), place),
  toggle: (node, place) => field(node, controls.toggle(node), place),
  entry: (node, place) => field(node, controls.entry(node), place),
  editor: (node, place) => field(node, controls.editor(node), place),
  button: (node, place) => controls.button(node, render(node.children, withoutTerms(place))),
  upload: (node, place) => controls.upload(node, render(node.children, withoutTerms(place))),
  my_work: myWorkButton,
  name_box: controls.nameBox,
  undo: controls.undoButton,
  redo: controls.redoButton,
};

/**
 * @param {wire.Node | undefined} node
 * @param {Place} place
 * @returns {Child}
 */
function render(node, place) {
  if (node === null || node === undefined) return null;
  if (Array.isArray(node)) return node.map((item) => render(item, place));
  if (typeof node !== "object") return place.bare ? String(node) : withTerms(String(node), place.seen);
  const renderer = /** @type {(node: wire.Element, place: Place) => Child} */ (RENDERERS[node.kind]);
  const rendered = renderer(node, place);
  const needsWrapper = node.large && !("setting" in node); // a setting's field enlarges itself
  return needsWrapper ? h("div", { class: "large" }, rendered) : rendered;
}

/**
 * @param {wire.Node | undefined} nodes
 * @param {string} path names the part of the page that they stand in
 */
export const renderNodes = (nodes, path) => render(nodes, { path, seen: new Set() });
