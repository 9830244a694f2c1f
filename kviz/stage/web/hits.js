// What lies under the pointer in a figure.
import { format } from "./format.js";
import { barBox, cellIndex, forEachPoint, gridPlacement, textForMark } from "./geometry.js";
import { interpolate } from "./raster.js";
import { theme } from "./theme.js";
import { isRounded } from "./wire.js";

/** @import { Cells } from "./protocol.js" */
/** @import { BarTrace, FlatFigure, FlatTrace, Frame, HeatmapTrace, Point } from "./types.js" */
/** @typedef {{trace: FlatTrace, index: number, x: number, y: number}} Mark */
/** @typedef {{ids: number[], text: string}} Hit */

/**
 * @param {FlatTrace[]} traces
 * @param {Frame} frame
 * @param {Point} at
 * @param {number} reach
 * @returns {Mark | null}
 */
export function nearestMark(traces, frame, [atX, atY], reach) {
  let nearest = null;
  let least = reach ** 2;
  for (const trace of traces) {
    forEachPoint(trace, frame, (x, y, index) => {
      const squaredDistance = (x - atX) ** 2 + (y - atY) ** 2;
      if (squaredDistance <= least) {
        least = squaredDistance;
        nearest = { trace, index, x, y };
      }
    });
  }
  return nearest;
}

/**
 * @param {number} positive
 * @param {number} negative
 */
function describePair(positive, negative) {
  /** @param {string} sign */
  const compared = (sign) => `▲ ${format(positive, ".4g")} ${sign} ● ${format(negative, ".4g")}`;
  if (positive > negative) return `${compared(">")}: in order`;
  if (positive < negative) return `${compared("<")}: out of order`;
  return `${compared("=")}: tied`;
}

/**
 * @param {Cells} cells
 * @param {Frame} frame
 * @param {Point} at
 * @returns {Hit | null}
 */
function cellAt(cells, frame, [x, y]) {
  const column = cellIndex(cells, frame, "x", x);
  const row = cellIndex(cells, frame, "y", y);
  const ids = [cells.x[column], cells.y[row]];
  if (ids.some((id) => id === undefined)) return null;
  if (!cells.scores) return { ids, text: "" };
  const [negatives, positives] = cells.scores;
  return { ids, text: describePair(positives[row], negatives[column]) };
}

/**
 * @param {BarTrace[]} traces
 * @param {Frame} frame
 * @param {Point} at
 */
function barAt(traces, frame, [x, y]) {
  for (const trace of traces) {
    const [padX, padY] = trace.orientation === "h" ? [6, 0.5] : [0.5, 6];
    for (let index = 0; index < trace.x.length; index++) {
      const { left, top, width, height } = barBox(trace, frame, index);
      const withinX = x >= left - padX && x <= left + width + padX;
      const withinY = y >= top - padY && y <= top + height + padY;
      if (withinX && withinY) return { trace, index };
    }
  }
  return null;
}

/**
 * @param {HeatmapTrace} trace
 * @param {Frame} frame
 * @param {Point} at
 */
function heatmapText(trace, frame, [x, y]) {
  if (isRounded(trace.z)) return "";
  const { x0, y0, dx, dy } = gridPlacement(trace, frame);
  const [height, width] = trace.z.shape;
  const column = (x - x0) / dx;
  const row = (y - y0) / dy;
  if (column < -0.5 || row < -0.5 || column >= width - 0.5 || row >= height - 0.5) return "";
  const isSmooth = trace.zsmooth && width > 1 && height > 1;
  const value = isSmooth
    ? interpolate(trace.z, Math.max(column, 0), Math.max(row, 0))
    : trace.z[Math.round(row) * width + Math.round(column)];
  return Number.isNaN(value) ? "" : `${trace.colorbar.title.text} ${format(value)}`;
}

/**
 * The ids at a place, and its tooltip.
 * @param {FlatFigure} figure
 * @param {Frame} frame
 * @param {Point} at
 * @returns {Hit}
 */
export function hitAt({ data, layout }, frame, at) {
  const hoverable = data.filter((trace) => trace.meta.ids || trace.hovertext);
  const markers = hoverable.filter((trace) => trace.mode === "markers");
  const bars = hoverable.filter((trace) => trace.type === "bar");
  const mark = nearestMark(markers, frame, at, 9 * theme.scale) ?? barAt(bars, frame, at);
  if (mark) {
    const { hovertext, customdata, meta } = mark.trace;
    const words = [
      hovertext && textForMark(hovertext, mark.index),
      customdata && format(customdata[mark.index], ".4g"),
    ];
    return { ids: meta.ids ? [meta.ids[mark.index]] : [], text: words.filter(Boolean).join(" ") };
  }
  const cell = layout.meta.cells && cellAt(layout.meta.cells, frame, at);
  if (cell?.text) return cell;
  const heatmap = data.findLast((trace) => trace.type === "heatmap");
  return { ids: cell?.ids ?? [], text: heatmap ? heatmapText(heatmap, frame, at) : "" };
}
