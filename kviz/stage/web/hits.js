// What lies under the pointer in a figure.
import { format } from "./format.js";
import { barBox, each, gridPlace, walk } from "./paint.js";
import { valueAt } from "./raster.js";
import { theme } from "./theme.js";

/**
 * @typedef {import("./axes.js").Frame} Frame
 * @typedef {{trace: any, index: number, x: number, y: number}} Mark
 */

/** @param {any[]} traces @param {Frame} frame @param {number[]} at @param {number} reach @returns {Mark | null} */
export function nearest(traces, frame, [atX, atY], reach) {
  let found = null;
  let least = reach ** 2;
  for (const trace of traces) {
    walk(trace, frame, (x, y, index) => {
      const distance = (x - atX) ** 2 + (y - atY) ** 2;
      if (distance <= least) [least, found] = [distance, { trace, index, x, y }];
    });
  }
  return found;
}

/** The edges in pixels of a column or row of `cells`. @param {any} cells @param {Frame} frame @param {"x" | "y"} key @param {number} index */
export function cellEdges(cells, frame, key, index) {
  const [start, end] = cells[`${key}_span`];
  return [index, index + 1].map((at) => frame[key].pixel(start + ((end - start) * at) / cells[key].length));
}

/** @param {any} cells @param {Frame} frame @param {number[]} at */
function cellAt(cells, frame, at) {
  const [column, row] = /** @type {const} */ (["x", "y"]).map((key, k) => {
    const [start, end] = cells[`${key}_span`];
    return Math.floor(((frame[key].value(at[k]) - start) / (end - start)) * cells[key].length);
  });
  const ids = [cells.x[column], cells.y[row]];
  if (ids.includes(undefined)) return null;
  if (!cells.scores) return { ids, text: "" };
  const [negative, positive] = [cells.scores[0][column], cells.scores[1][row]];
  const [sign, verdict] = positive > negative ? [">", "in order"] : positive < negative ? ["<", "out of order"] : ["=", "tied"];
  return { ids, text: `▲ ${format(positive, ".4g")} ${sign} ● ${format(negative, ".4g")}: ${verdict}` };
}

/** @param {any[]} traces @param {Frame} frame @param {number[]} at @returns {{trace: any, index: number} | null} */
function barAt(traces, frame, [x, y]) {
  for (const trace of traces) {
    for (let index = 0; index < trace.x.length; index++) {
      const [left, top, width, height] = barBox(trace, frame, index);
      const [padX, padY] = trace.orientation === "h" ? [6, 0.5] : [0.5, 6];
      if (x >= left - padX && x <= left + width + padX && y >= top - padY && y <= top + height + padY) return { trace, index };
    }
  }
  return null;
}

/** @param {any} trace @param {Frame} frame @param {number[]} at */
function heatAt(trace, frame, [x, y]) {
  const { x0, y0, dx, dy } = gridPlace(trace, frame);
  const [column, row, [height, width]] = [(x - x0) / dx, (y - y0) / dy, trace.z.shape];
  if (column < -0.5 || row < -0.5 || column >= width - 0.5 || row >= height - 0.5) return "";
  const smooth = trace.zsmooth && width > 1 && height > 1;
  const value = smooth ? valueAt(trace.z, Math.max(column, 0), Math.max(row, 0)) : trace.z[Math.round(row) * width + Math.round(column)];
  return Number.isNaN(value) ? "" : `${trace.colorbar.title.text} ${format(value)}`;
}

/** @param {any} figure @param {Frame} frame @param {number[]} at @returns {{ids: number[], text: string}} */
export function describe({ data, layout }, frame, at) {
  const telling = data.filter((/** @type {any} */ trace) => trace.meta?.ids || trace.hovertext);
  const ofKind = (/** @type {string} */ kind) => telling.filter((/** @type {any} */ trace) => (trace.mode ?? trace.type) === kind);
  const mark = nearest(ofKind("markers"), frame, at, 9 * theme.scale) ?? barAt(ofKind("bar"), frame, at);
  if (mark) {
    const { trace, index } = mark;
    const words = [each(trace.hovertext, index), trace.customdata && format(trace.customdata[index], ".4g")];
    return { ids: trace.meta.ids ? [trace.meta.ids[index]] : [], text: words.filter(Boolean).join(" ") };
  }
  const cell = layout.meta.cells && cellAt(layout.meta.cells, frame, at);
  const heat = data.findLast((/** @type {any} */ trace) => trace.type === "heatmap");
  return { ids: cell?.ids ?? [], text: cell?.text || (heat ? heatAt(heat, frame, at) : "") };
}
