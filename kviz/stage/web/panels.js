// The grid of panels, each with its header, figure, legend and body.
import { h } from "./dom.js";
import { showAll } from "./nodes.js";
import { Plot } from "./plot.js";
import { Solid } from "./plotly.js";
import { colour } from "./theme.js";

/** @type {Record<string, string>} */
const GLYPHS = {
  circle: "●", "circle-open": "○", "triangle-up": "▲", "triangle-up-open": "△", "triangle-down": "▼", square: "■",
  "square-open": "□", diamond: "◆", "diamond-open": "◇", star: "★", "star-open": "☆", x: "✕",
};

/** @type {Map<HTMLElement, Plot | Solid>} */
const painters = new Map();

export function closeRemovedFigures() {
  for (const [element, painter] of painters) {
    if (!element.isConnected && painters.delete(element)) painter.close();
  }
}

/** @param {any} trace */
function legendEntry({ name, type, mode, marker, line, fillcolor }) {
  const paint = (/** @type {any} */ text) => (typeof text === "string" ? colour(text) : "currentColor");
  const isLine = (type === "contour" || mode?.startsWith("lines")) && line?.width;
  const dash = { dash: "dashed", dashdot: "dashed", dot: "dotted" }[/** @type {"dot"} */ (line?.dash)] ?? "solid";
  const style = isLine ? `border-top:${Math.min(Math.max(line.width, 2), 4)}px ${dash} ${paint(line.color)}` : `color:${paint(fillcolor ?? marker?.color)}`;
  const glyph = isLine ? "" : (GLYPHS[marker?.symbol ?? (mode === "markers" ? "circle" : "")] ?? "■");
  // 3-D figures arrive with their text escaped for Plotly.
  const words = type.endsWith("3d") ? new DOMParser().parseFromString(name, "text/html").body.textContent : name;
  return h("span", {}, h("i", { class: isLine && "stroke", style, "aria-hidden": "true" }, glyph), words);
}

/** @param {any} panel */
function picture({ figure, alt, title }) {
  const Painter = figure.layout.scene ? Solid : Plot;
  const ref = (/** @type {HTMLElement} */ element) => {
    if (!painters.has(element)) painters.set(element, new Painter(element));
    painters.get(element)?.show(figure);
  };
  const named = figure.data.filter((/** @type {any} */ trace) => trace.name && trace.showlegend !== false);
  const props = { key: Painter.name, class: "figure", role: "img", "aria-label": alt || title, tabindex: Painter === Plot && "0", ref };
  return [h("div", props), named.length && h("div", { key: "legend", class: "legend" }, named.map(legendEntry))];
}

/** @param {any} panel @param {boolean} isBand whether it is a low strip, which it stays on a phone */
function card(panel, isBand) {
  const { name, title, tag, headline, menu, figure, body } = panel;
  const part = (/** @type {any} */ nodes, /** @type {string} */ where) => showAll(nodes, `${name} ${where}`);
  const header = h(
    "header", {},
    title && h("h2", {}, part(title, "title")),
    tag && h("span", { class: "tag" }, tag),
    h("div", { class: "headline" }, part(headline, "headline")),
    menu.length && part({ kind: "menu", label: "⋯", help: `${title || name} panel options`, children: menu }, "menu"),
  );
  const props = { key: name, class: `panel ${figure ? "" : "wordy"} ${isBand ? "band" : ""}`, "data-panel": name, style: `grid-area:${name}`, "aria-label": title || name };
  const words = body.length && h("div", { key: "body", class: "body", tabindex: !figure && "0" }, part(body, "body"));
  return h("section", props, header, figure && picture(panel), words);
}

/** @param {any} scene @param {boolean} stale */
export function panelGrid({ panels, areas, columns, rows }, stale) {
  // A bare "1fr" would grow with its content, and the page would jump.
  const tracks = (/** @type {string} */ sizes) => sizes.replace(/(^|\s)([\d.]+fr)(?=\s|$)/g, "$1minmax(0,$2)") || "none";
  const style = `--areas:${areas.map((/** @type {string} */ row) => `"${row}"`).join(" ")};--columns:${tracks(columns)};--rows:${tracks(rows)}`;
  const band = rows.endsWith("em") ? areas.at(-1).split(" ") : [];
  const cards = panels.map((/** @type {any} */ panel) => card(panel, band.every((/** @type {string} */ name) => name === panel.name) && band.length > 0));
  return h("div", { key: "panels", class: "panels", style, inert: stale }, cards);
}
