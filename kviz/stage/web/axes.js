// Where a figure's plot lies on its canvas, and the axes and colour bar around it.
import { format, powerOfTen } from "./format.js";
import { clamp } from "./numbers.js";
import { colourRange, fillPixels } from "./raster.js";
import { valueAtTau } from "./sweep.js";
import { font, paletteColour, theme } from "./theme.js";

/** @import { NumericArray } from "./protocol.js" */
/** @import { FlatFigure, Frame, HeatmapTrace, Pen, RangedAxis, Scale } from "./types.js" */
/** @typedef {[value: number, label: string]} Tick */

const LABEL_SIZE = 12.5;
const TITLE_SIZE = 13.5;
const MOST_SQUEEZE = 1.1; // a title that is longer than its room by more than this takes two lines

/** The unit of the margins, in pixels. */
const emSize = () => 14 * theme.scale;

/**
 * @param {RangedAxis} axis
 * @param {number} start
 * @param {number} end
 * @returns {Scale}
 */
function scaleOf({ range: [low, high], type }, start, end) {
  const log = type === "log";
  const slope = (end - start) / (high - low);
  return {
    pixel(value) {
      const number = value ?? NaN; // in a list, NaN arrives as null
      const position = log ? Math.log10(number) : number;
      return clamp(start + (position - low) * slope, -1e6, 1e6);
    },
    value(pixel) {
      const position = low + (pixel - start) / slope;
      return log ? 10 ** position : position;
    },
  };
}

/**
 * @param {number} low
 * @param {number} high
 * @param {number} step
 */
function multiplesBetween(low, high, step) {
  const first = Math.ceil(low / step - 1e-9);
  const count = Math.min(Math.floor(high / step + 1e-9) - first + 1, 50) || 0;
  return Array.from({ length: count }, (_, i) => (first + i) * step);
}

/**
 * @param {number} low
 * @param {number} high
 * @param {number} room how many labels fit
 * @returns {Tick[]}
 */
function linearTicks(low, high, room) {
  const roughStep = (high - low) / Math.max(room, 2.5);
  const unit = 10 ** Math.floor(Math.log10(roughStep));
  const factor = [1, 2, 5].find((size) => size * unit >= 0.85 * roughStep) ?? 10;
  return multiplesBetween(low, high, unit * factor).map((value) => [value, format(value, ".10g")]);
}

/**
 * @param {RangedAxis} axis
 * @param {number} room how many labels fit
 * @returns {Tick[]}
 */
function ticksOf({ visible, tickvals, ticktext = [], range, type }, room) {
  if (!visible) return [];
  if (tickvals) return tickvals.map((value, i) => [value, ticktext[i]]);
  const low = Math.min(...range);
  const high = Math.max(...range);
  if (type !== "log") return linearTicks(low, high, room);
  const exponents = multiplesBetween(low, high, Math.ceil((high - low) / Math.max(room, 2.5)));
  if (exponents.length > 1) return exponents.map((exponent) => [10 ** exponent, powerOfTen(exponent)]);
  return linearTicks(10 ** low, 10 ** high, room).filter(([value]) => value > 0);
}

/** @param {FlatFigure} figure */
export function colourBarTrace(figure) {
  return figure.data.filter((trace) => trace.type === "heatmap").find((trace) => trace.showscale);
}

/**
 * An axis's title as one line, or as two of about equal length. A bracket or a comma is the best place to break.
 * @param {Pen} pen
 * @param {RangedAxis} axis
 * @param {number} room
 */
function titleLines(pen, { visible, title: { text } }, room) {
  if (!visible || !text) return [];
  pen.font = font(TITLE_SIZE);
  if (pen.measureText(text).width <= MOST_SQUEEZE * room) return [text];
  const pauses = [...text.matchAll(/ (?=\()|(?<=,) /g)];
  const spaces = (pauses.length ? pauses : [...text.matchAll(/ /g)]).map(({ index }) => index);
  const [cut] = spaces.sort((a, b) => Math.abs(2 * a - text.length) - Math.abs(2 * b - text.length));
  return cut ? [text.slice(0, cut), text.slice(cut + 1)] : [text];
}

/**
 * @param {Pen} pen
 * @param {FlatFigure} figure
 * @param {number} width
 * @param {number} height
 * @returns {Frame}
 */
export function measureFrame(pen, figure, width, height) {
  const { xaxis, yaxis } = figure.layout;
  const em = emSize();
  pen.font = font(LABEL_SIZE);
  const widths = ticksOf(yaxis, height / (3.6 * em)).map(([, label]) => pen.measureText(label).width);
  const yLabelRoom = widths.length ? Math.ceil(Math.max(...widths, 1.2 * em) / 8) * 8 + 5 : 0;
  const xLabelRoom = ticksOf(xaxis, 5).length ? 1.25 * em : 0;
  const xTitleRoom = xaxis.visible && xaxis.title.text ? 1.3 * em : 0;
  let top = 0.4 * em;
  let bottom = height - Math.max(xLabelRoom + xTitleRoom, 0.3 * em);
  const yTitle = titleLines(pen, yaxis, bottom - top);
  const yTitleRoom = yTitle.length ? (yTitle.length + 0.3) * em : 0;
  let left = Math.max(yLabelRoom + yTitleRoom, 0.4 * em);
  let right = width - (colourBarTrace(figure) ? 3.9 * em : 0.6 * em);
  if (yaxis.scaleanchor) {
    const aspect = Math.abs((xaxis.range[1] - xaxis.range[0]) / (yaxis.range[1] - yaxis.range[0]));
    const spareX = Math.max(0, right - left - (bottom - top) * aspect) / 2;
    const spareY = Math.max(0, bottom - top - (right - left) / aspect) / 2;
    left += spareX;
    right -= spareX;
    top += spareY;
    bottom -= spareY;
  }
  return { left, right, top, bottom, yTitle, x: scaleOf(xaxis, left, right), y: scaleOf(yaxis, bottom, top) };
}

/**
 * @param {Pen} pen
 * @param {string} text
 * @param {number} x
 * @param {number} y
 * @param {number} room
 */
function fillVerticalText(pen, text, x, y, room) {
  pen.save();
  pen.translate(x, y);
  pen.rotate(-Math.PI / 2);
  pen.fillText(text, 0, 0, room);
  pen.restore();
}

/** @param {Pen} pen */
function useTitleStyle(pen) {
  pen.font = font(TITLE_SIZE);
  pen.textAlign = "center";
  pen.fillStyle = paletteColour("ink");
}

/**
 * @param {Pen} pen
 * @param {FlatFigure} figure
 * @param {Frame} frame
 * @param {number} height
 */
export function paintAxes(pen, figure, frame, height) {
  const { xaxis, yaxis, meta } = figure.layout;
  const { left, right, top, bottom } = frame;
  const em = emSize();
  pen.font = font(LABEL_SIZE);
  pen.textBaseline = "middle";

  pen.textAlign = "center";
  const xTicks = ticksOf(xaxis, (right - left) / (4.6 * em));
  for (const [value, label] of xTicks) {
    const x = frame.x.pixel(value);
    if (!(x >= left - 1 && x <= right + 1)) continue;
    pen.fillStyle = paletteColour("grid");
    if (xaxis.showgrid) pen.fillRect(Math.round(x), top, 1, bottom - top);
    pen.fillStyle = paletteColour("muted");
    const half = pen.measureText(label).width / 2;
    pen.fillText(label, clamp(x, half, right + 0.6 * em - half), bottom + 0.75 * em);
  }

  pen.textAlign = "right";
  let labelWidth = 0;
  for (const [value, label] of ticksOf(yaxis, height / (3.6 * em))) {
    const y = frame.y.pixel(value);
    if (!(y >= top - 1 && y <= bottom + 1)) continue;
    pen.fillStyle = paletteColour("grid");
    if (yaxis.showgrid) pen.fillRect(left, Math.round(y), right - left, 1);
    pen.fillStyle = paletteColour("muted");
    pen.fillText(label, left - 4, y);
    labelWidth = Math.max(labelWidth, pen.measureText(label).width + 4);
  }

  useTitleStyle(pen);
  if (xaxis.visible) {
    const y = bottom + (xTicks.length ? 1.85 : 0.75) * em;
    pen.fillText(xaxis.title.text, (left + right) / 2, y, right - left + em);
  }
  const titleX = Math.max(0.55 * em, left - labelWidth - (frame.yTitle.length - 0.2) * em);
  frame.yTitle.forEach((line, i) =>
    fillVerticalText(pen, line, titleX + i * em, (top + bottom) / 2, bottom - top),
  );

  pen.strokeStyle = paletteColour("faint");
  pen.lineWidth = 1;
  if (xaxis.visible || yaxis.visible || meta.plane) {
    pen.strokeRect(left - 0.5, top - 0.5, right - left + 1, bottom - top + 1);
  }
  const bar = colourBarTrace(figure);
  if (bar) labelColourBar(pen, bar, frame);
}

/**
 * @param {Pen} pen
 * @param {HeatmapTrace} trace
 * @param {Frame} frame
 */
function labelColourBar(pen, { zmin, zmax, colorbar }, { right, top, bottom }) {
  const em = emSize();
  const height = bottom - top;
  pen.font = font(LABEL_SIZE);
  pen.textAlign = "left";
  pen.fillStyle = paletteColour("muted");
  for (const share of [0, 0.5, 1]) {
    const inwards = 0.8 * (share - 0.5) * em; // keeps the end labels within the bar's height
    const label = format(zmin + share * (zmax - zmin));
    pen.fillText(label, right + 1.55 * em, bottom - share * height + inwards, 2.35 * em);
  }
  useTitleStyle(pen);
  const titleY = top + height / 4 + 0.1 * em;
  fillVerticalText(pen, colorbar.title.text, right + 2.1 * em, titleY, height / 2 - 1.9 * em);
}

/** Holds one colour bar after another, at one pixel a value. */
const barCanvas = Object.assign(document.createElement("canvas"), { width: 1, height: 256 });

/**
 * The colours of the bar, and a pointer at the trace's mark.
 * @param {Pen} pen
 * @param {HeatmapTrace} trace
 * @param {Frame} frame
 */
export function paintColourBar(pen, trace, { right, top, bottom }) {
  const { zmin, zmax } = trace;
  const em = emSize();
  const mark = valueAtTau(trace.meta.mark);
  const steps = barCanvas.height;
  const values = new Float64Array(steps).map((_, i) => zmax - ((zmax - zmin) * i) / (steps - 1));
  const z = /** @type {NumericArray} */ (Object.assign(values, { shape: [steps] }));
  const image = new ImageData(1, steps);
  fillPixels(new Uint32Array(image.data.buffer), { ...trace, z }, colourRange(trace, mark));
  barCanvas.getContext("2d", { willReadFrequently: true })?.putImageData(image, 0, 0);
  pen.drawImage(barCanvas, right + 0.6 * em, top, 0.7 * em, bottom - top);
  pen.strokeStyle = paletteColour("faint");
  pen.lineWidth = 1;
  pen.strokeRect(right + 0.6 * em, top, 0.7 * em, bottom - top);
  if (mark === undefined) return;
  const share = clamp((mark - zmin) / (zmax - zmin), 0, 1);
  pen.fillStyle = paletteColour("ink");
  pen.fillRect(right + 5 * theme.scale, bottom + share * (top - bottom) - 1.5, 15 * theme.scale, 3);
}
