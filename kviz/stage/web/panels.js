// The grid of panels, each with its header, figure, legend and body.
import { classes, h } from "./dom.js";
import { renderNodes } from "./nodes.js";
import { clamp } from "./numbers.js";
import { Plot } from "./plot.js";
import { Plot3D } from "./plotly.js";
import { themed } from "./theme.js";

/** @import { Figure, Figure3D, Menu, Panel, Scene, Trace } from "./protocol.js" */
/** @import { FlatFigure } from "./types.js" */

/** @type {Record<string, string>} */
const GLYPHS = {
  circle: "●",
  "circle-open": "○",
  "triangle-up": "▲",
  "triangle-up-open": "△",
  square: "■",
  "square-open": "□",
  diamond: "◆",
  "diamond-open": "◇",
  star: "★",
  x: "✕",
};
const USUAL_SHAPE = 1.25;
const BORDER_STYLES = { solid: "solid", dash: "dashed", dashdot: "dashed", dot: "dotted" };

/** @type {Map<HTMLElement, Plot | Plot3D>} */
const plots = new Map();

export function closeRemovedFigures() {
  for (const [element, plot] of plots) {
    if (element.isConnected) continue;
    plots.delete(element);
    plot.close();
  }
}

/** @param {unknown} colour one for the whole trace, or one for each mark */
const legendColour = (colour) => (typeof colour === "string" ? themed(colour) : "currentColor");

/** @param {Trace} trace */
function legendSample({ type, mode, marker, line, fillcolor }) {
  if ((type === "contour" || mode?.startsWith("lines")) && line?.width) {
    const border = BORDER_STYLES[line.dash ?? "solid"] ?? "solid";
    const style = `border-top:${clamp(line.width, 2, 4)}px ${border} ${legendColour(line.color)}`;
    return h("i", { class: "stroke", style, "aria-hidden": "true" });
  }
  const symbol = marker?.symbol ?? (mode === "markers" ? "circle" : "square");
  const glyphs = [...new Set([symbol].flat())].map((name) => GLYPHS[String(name)] ?? GLYPHS.square);
  const style = `color:${legendColour(fillcolor ?? marker?.color)}`;
  return h("i", { style, "aria-hidden": "true" }, glyphs.length <= 2 ? glyphs.join("") : GLYPHS.square);
}

/** @param {Trace} trace */
function legendEntry(trace) {
  const { name = "", type } = trace;
  // 3-D figures arrive with their text escaped for Plotly.
  const text = type.endsWith("3d")
    ? new DOMParser().parseFromString(name, "text/html").body.textContent
    : name;
  return h("span", {}, legendSample(trace), text);
}

/**
 * The width of a figure over its height, where its card takes the height from it.
 * @param {Figure | Figure3D} figure
 */
function shapeOf({ layout }) {
  if (!("yaxis" in layout) || !layout.yaxis.scaleanchor) return USUAL_SHAPE;
  const [[left, right], [bottom, top]] = [layout.xaxis.range ?? [0, 1], layout.yaxis.range ?? [0, 1]];
  return Math.abs((right - left) / (top - bottom)).toFixed(2);
}

/**
 * @param {Figure | Figure3D} figure
 * @param {string} description
 */
function figureWithLegend(figure, description) {
  const is3D = "scene" in figure.layout;
  /** @param {HTMLElement} element */
  function ref(element) {
    const plot = plots.get(element) ?? (is3D ? new Plot3D(element) : new Plot(element));
    plots.set(element, plot);
    if (plot instanceof Plot) plot.show(/** @type {FlatFigure} */ (figure));
    else plot.show(/** @type {Figure3D} */ (figure));
  }
  const props = {
    key: is3D ? "3-D" : "2-D",
    class: "figure",
    role: "img",
    "aria-label": description,
    tabindex: !is3D && "0",
    style: `--shape:${shapeOf(figure)}`,
    ref,
  };
  const traces = /** @type {Trace[]} */ (figure.data); // 3-D traces have the keys that a legend reads
  const entries = traces.filter((trace) => trace.name && trace.showlegend !== false).map(legendEntry);
  return [h("div", props), entries.length > 0 && h("div", { key: "legend", class: "legend" }, entries)];
}

/** @param {Panel} panel */
function header({ name, title, tag, headline, menu }) {
  /** @type {Menu} */
  const options = { kind: "menu", label: "⋯", help: `${title || name} panel options`, children: menu };
  return h(
    "header",
    {},
    title && h("h2", {}, renderNodes(title, `${name} title`)),
    tag && h("span", { class: "tag" }, tag),
    h("div", { class: "headline" }, renderNodes(headline, `${name} headline`)),
    menu.length > 0 && renderNodes(options, `${name} menu`),
  );
}

/**
 * @param {Panel} panel
 * @param {string | false} height "band" for a low strip, which it stays on a phone, or "fitting"
 */
function card(panel, height) {
  const { name, title, figure, alt, body } = panel;
  const props = {
    key: name,
    class: classes("panel", !figure && "wordy", height),
    "data-panel": name,
    style: `grid-area:${name}`,
    "aria-label": title || name,
  };
  const bodyProps = { key: "body", class: "body", tabindex: !figure && "0" };
  return h(
    "section",
    props,
    header(panel),
    figure && figureWithLegend(figure, alt || title),
    body.length > 0 && h("div", bodyProps, renderNodes(body, `${name} body`)),
  );
}

/**
 * A bare "1fr" would grow with its content, and the page would jump.
 * @param {string} sizes
 */
const steadyTracks = (sizes) => sizes.replace(/(^|\s)([\d.]+fr|auto)(?=\s|$)/g, "$1minmax(0,$2)") || "none";

/**
 * The names of the panels that fill a row of fixed height.
 * @param {Scene} scene
 */
function bandNames({ areas, rows }) {
  const heights = rows.split(" ");
  const lines = areas.filter((_, i) => heights[i]?.endsWith("em")).map((line) => new Set(line.split(" ")));
  return lines.filter((names) => names.size === 1).flatMap((names) => [...names]);
}

/**
 * The names of the panels that lie only in rows of "auto".
 * @param {Scene} scene
 */
function fittingNames({ areas, rows, panels }) {
  const heights = rows.split(" ");
  const stretched = areas.filter((_, i) => heights[i] !== "auto").flatMap((line) => line.split(" "));
  return panels.map(({ name }) => name).filter((name) => !stretched.includes(name));
}

let shownAreas = "";

/**
 * @param {Scene} scene
 * @param {boolean} stale
 */
export function panelGrid(scene, stale) {
  const areas = scene.areas.map((row) => `"${row}"`).join(" ");
  const style = `--areas:${areas};--columns:${steadyTracks(scene.columns)};--rows:${steadyTracks(scene.rows)}`;
  const bands = bandNames(scene);
  const fitting = fittingNames(scene);
  const cards = scene.panels.map((panel) =>
    card(panel, bands.includes(panel.name) ? "band" : fitting.includes(panel.name) && "fitting"),
  );
  /** @param {HTMLElement} element */
  function ref(element) {
    if (areas !== shownAreas) element.scrollTop = 0; // an enlarged panel is at the top
    shownAreas = areas;
  }
  const isEnlarged = scene.rows.startsWith("100%");
  return h(
    "div",
    { key: "panels", class: classes("panels", isEnlarged && "enlarged"), style, inert: stale, ref },
    cards,
  );
}
