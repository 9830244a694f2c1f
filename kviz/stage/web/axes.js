// Where a figure's plot lies on its canvas, and the axes and colour bar around it.
import { format, powerOfTen } from "./format.js";
import { colourTable } from "./raster.js";
import { font, named, theme } from "./theme.js";

/**
 * @typedef {{pixel: (value: number) => number, value: (pixel: number) => number}} Scale
 * @typedef {{left: number, right: number, top: number, bottom: number, x: Scale, y: Scale}} Frame
 */

/** @param {any} axis @param {number} start @param {number} end @returns {Scale} */
function scale({ range: [low, high], type }, start, end) {
  const log = type === "log";
  const slope = (end - start) / (high - low);
  return {
    pixel(value) {
      const found = start + ((log ? Math.log10(value ?? NaN) : (value ?? NaN)) - low) * slope;
      return Math.max(-1e6, Math.min(1e6, found));
    },
    value(pixel) {
      const found = low + (pixel - start) / slope;
      return log ? 10 ** found : found;
    },
  };
}

/** @param {any} axis @param {number} room how many labels fit @returns {[number, string][]} */
function ticks(axis, room) {
  if (axis.visible === false) return [];
  if (axis.tickvals) return axis.tickvals.map((/** @type {number} */ at, /** @type {number} */ i) => [at, axis.ticktext[i]]);
  const [low, high] = [Math.min(...axis.range), Math.max(...axis.range)];
  const rough = (high - low) / Math.max(room, 2.5);
  const unit = 10 ** Math.floor(Math.log10(rough));
  const log = axis.type === "log";
  const step = log ? Math.ceil(rough) : unit * ([1, 2, 5].find((size) => size * unit >= 0.85 * rough) ?? 10);
  const first = Math.ceil(low / step - 1e-9);
  const count = Math.min(Math.floor(high / step + 1e-9) - first + 1, 50) || 0;
  const places = Array.from({ length: count }, (_, i) => (first + i) * step);
  if (!log) return places.map((at) => [at, format(at, ".10g")]);
  if (places.length > 1) return places.map((at) => [10 ** at, powerOfTen(at)]);
  return ticks({ range: [10 ** low, 10 ** high] }, room).filter(([at]) => at > 0);
}

/** @param {any} figure */
const barTrace = (figure) => figure.data.find((/** @type {any} */ trace) => trace.type === "heatmap" && trace.showscale);

/** @param {CanvasRenderingContext2D} pen @param {any} figure @param {number} width @param {number} height @returns {Frame} */
export function measure(pen, figure, width, height) {
  const { xaxis, yaxis } = figure.layout;
  const em = 14 * theme.scale;
  const titled = (/** @type {any} */ axis) => (axis.visible !== false && axis.title.text ? 1.3 * em : 0);
  pen.font = font(12.5);
  const widths = ticks(yaxis, height / (3.6 * em)).map(([, label]) => pen.measureText(label).width);
  const labelWidth = widths.length ? Math.ceil(Math.max(...widths, 1.2 * em) / 8) * 8 + 5 : 0;
  let left = Math.max(labelWidth + titled(yaxis), 0.4 * em);
  let right = width - (barTrace(figure) ? 3.9 * em : 0.6 * em);
  let top = 0.4 * em;
  let bottom = height - Math.max((ticks(xaxis, 5).length ? 1.25 * em : 0) + titled(xaxis), 0.3 * em);
  if (yaxis.scaleanchor) {
    const aspect = Math.abs((xaxis.range[1] - xaxis.range[0]) / (yaxis.range[1] - yaxis.range[0]));
    const spareX = Math.max(0, right - left - (bottom - top) * aspect) / 2;
    const spareY = Math.max(0, bottom - top - (right - left) / aspect) / 2;
    [left, right, top, bottom] = [left + spareX, right - spareX, top + spareY, bottom - spareY];
  }
  return { left, right, top, bottom, x: scale(xaxis, left, right), y: scale(yaxis, bottom, top) };
}

/** @param {CanvasRenderingContext2D} pen @param {string} text @param {number} x @param {number} y @param {number} room */
function upright(pen, text, x, y, room) {
  pen.save();
  pen.translate(x, y);
  pen.rotate(-Math.PI / 2);
  pen.fillText(text, 0, 0, room);
  pen.restore();
}

/** @param {CanvasRenderingContext2D} pen @param {any} figure @param {Frame} frame @param {number} height */
export function paintAxes(pen, figure, frame, height) {
  const { xaxis, yaxis } = figure.layout;
  const { left, right, top, bottom } = frame;
  const em = 14 * theme.scale;
  Object.assign(pen, { font: font(12.5), textBaseline: "middle", textAlign: "center" });
  const xTicks = ticks(xaxis, (right - left) / (4.6 * em));
  let labelWidth = 0;
  for (const [value, label] of xTicks) {
    const x = frame.x.pixel(value);
    if (!(x >= left - 1 && x <= right + 1)) continue;
    pen.fillStyle = named("grid");
    if (xaxis.showgrid) pen.fillRect(Math.round(x), top, 1, bottom - top);
    pen.fillStyle = named("muted");
    const half = pen.measureText(label).width / 2;
    pen.fillText(label, Math.max(half, Math.min(x, right + 0.6 * em - half)), bottom + 0.75 * em);
  }
  pen.textAlign = "right";
  for (const [value, label] of ticks(yaxis, height / (3.6 * em))) {
    const y = frame.y.pixel(value);
    if (!(y >= top - 1 && y <= bottom + 1)) continue;
    pen.fillStyle = named("grid");
    if (yaxis.showgrid) pen.fillRect(left, Math.round(y), right - left, 1);
    pen.fillStyle = named("muted");
    pen.fillText(label, left - 4, y);
    labelWidth = Math.max(labelWidth, pen.measureText(label).width + 4);
  }
  Object.assign(pen, { font: font(13.5), textAlign: "center", fillStyle: named("ink") });
  if (xaxis.visible !== false) {
    pen.fillText(xaxis.title.text, (left + right) / 2, bottom + (xTicks.length ? 1.85 : 0.75) * em, right - left + em);
  }
  if (yaxis.visible !== false) {
    upright(pen, yaxis.title.text, Math.max(0.55 * em, left - labelWidth - 0.8 * em), (top + bottom) / 2, bottom - top);
  }
  Object.assign(pen, { strokeStyle: named("faint"), lineWidth: 1 });
  if (xaxis.visible !== false || yaxis.visible !== false || figure.layout.meta.plane) {
    pen.strokeRect(left - 0.5, top - 0.5, right - left + 1, bottom - top + 1);
  }
  if (barTrace(figure)) paintBar(pen, barTrace(figure), frame);
}

/** @param {CanvasRenderingContext2D} pen @param {any} trace @param {Frame} frame */
function paintBar(pen, { colorscale, zmin, zmax, colorbar }, { right, top, bottom }) {
  const em = 14 * theme.scale;
  const table = new Uint8Array(colourTable(colorscale).buffer);
  const gradient = pen.createLinearGradient(0, bottom, 0, top);
  for (let i = 0; i <= 255; i += 15) gradient.addColorStop(i / 255, `rgba(${table.slice(4 * i, 4 * i + 3).join()},${table[4 * i + 3] / 255})`);
  pen.fillStyle = gradient;
  pen.fillRect(right + 0.6 * em, top, 0.7 * em, bottom - top);
  pen.strokeRect(right + 0.6 * em, top, 0.7 * em, bottom - top);
  Object.assign(pen, { font: font(12.5), textAlign: "left", fillStyle: named("muted") });
  for (const [share, shift] of [[0, -0.4], [0.5, 0], [1, 0.4]]) {
    const y = bottom + share * (top - bottom) + shift * em;
    pen.fillText(format(zmin + share * (zmax - zmin)), right + 1.55 * em, y, 2.35 * em);
  }
  Object.assign(pen, { font: font(13.5), textAlign: "center", fillStyle: named("ink") });
  upright(pen, colorbar.title.text, right + 2.1 * em, top + (bottom - top) / 4 + 0.1 * em, (bottom - top) / 2 - 1.9 * em);
}

/** A pointer at one value on the colour bar. @param {CanvasRenderingContext2D} pen @param {any} trace @param {Frame} frame @param {number} value */
export function paintBarMark(pen, { zmin, zmax }, { right, top, bottom }, value) {
  const share = Math.max(0, Math.min(1, (value - zmin) / (zmax - zmin)));
  pen.fillStyle = named("ink");
  pen.fillRect(right + 5 * theme.scale, bottom + share * (top - bottom) - 1.5, 15 * theme.scale, 3);
}
