// Where the marks, bars and cells of a trace lie on the canvas.
import { currentTau, isLive, valueAtTau } from "./sweep.js";

/** @import { Cells, Coordinates, Id, Numbers, NumericArray, Texts } from "./protocol.js" */
/** @import { BarTrace, ContourTrace, FlatTrace, Frame, HeatmapTrace, Scale } from "./types.js" */

/**
 * @template {string | number} T
 * @param {T | ArrayLike<T>} values one for all marks, or one for each
 * @param {number} index
 * @returns {T}
 */
export function valueForMark(values, index) {
  return typeof values === "object" ? values[index] : values;
}

/**
 * The same for text, of which a NumPy array arrives as a list.
 * @param {Texts} texts
 * @param {number} index
 */
export const textForMark = (texts, index) => String(typeof texts === "object" ? texts[index] : texts);

/**
 * @param {Coordinates} values
 * @returns {Numbers}
 */
const coordinatesAtTau = (values) => (Array.isArray(values) ? values.map(valueAtTau) : values);

/** @param {Coordinates} values */
const hasLive = (values) => Array.isArray(values) && values.some(isLive);

/** @param {FlatTrace} trace */
export function followsTau({ x, y, meta, contours }) {
  return (
    Boolean(meta.when || meta.scroll) || [contours?.start, meta.mark].some(isLive) || [x, y].some(hasLive)
  );
}

/**
 * The part of a trace whose outcome at τ is lit, or null.
 * @param {FlatTrace} trace
 * @param {Id[]} lit
 * @returns {FlatTrace | null}
 */
export function litOutcomes(trace, lit) {
  const [above, below] = (trace.meta.outcomes ?? []).map((id) => id !== null && lit.includes(id));
  if (!above && !below) return null;
  if (above && below) return trace;
  const scores = /** @type {NumericArray} */ (trace.customdata);
  return { ...trace, meta: { ...trace.meta, when: [scores, above] } };
}

/**
 * Calls `visit` with the pixels of each mark or vertex: NaN where it is absent.
 * @param {FlatTrace} trace
 * @param {Frame} frame
 * @param {(x: number, y: number, index: number) => void} visit
 */
export function forEachPoint(trace, frame, visit) {
  const xs = coordinatesAtTau(trace.x);
  const ys = coordinatesAtTau(trace.y);
  const tau = currentTau();
  const [scores, above] = trace.meta.when ?? [];
  const scroll = valueAtTau(trace.meta.scroll);
  for (let i = 0; i < xs.length; i++) {
    const y = frame.y.pixel(scroll ? ys[i] - scroll : ys[i]);
    const hiddenByTau = scores && scores[i] >= tau !== above;
    const scrolledOut = scroll !== undefined && (y < frame.top || y > frame.bottom);
    visit(hiddenByTau || scrolledOut ? NaN : frame.x.pixel(xs[i]), y, i);
  }
}

/**
 * @param {BarTrace} trace
 * @param {Frame} frame
 * @param {number} index
 */
export function barBox(trace, frame, index) {
  const isHorizontal = trace.orientation === "h";
  const place = valueAtTau((isHorizontal ? trace.y : trace.x)[index]);
  const length = valueAtTau((isHorizontal ? trace.x : trace.y)[index]);
  const base = valueForMark(trace.base ?? 0, index);
  const halfWidth = valueForMark(trace.width, index) / 2;
  const across = [place - halfWidth, place + halfWidth];
  const along = [base, base + length];
  const [x0, x1] = (isHorizontal ? along : across).map(frame.x.pixel);
  const [y0, y1] = (isHorizontal ? across : along).map(frame.y.pixel);
  return {
    left: Math.min(x0, x1),
    top: Math.min(y0, y1),
    width: Math.abs(x1 - x0),
    height: Math.abs(y1 - y0),
  };
}

/**
 * @param {Numbers} values
 * @param {Scale} scale
 */
function firstPixelAndStep(values, { pixel }) {
  const first = pixel(values[0]);
  if (values.length <= 1) return [first, pixel(values[0] + 1) - first];
  return [first, (pixel(values[values.length - 1]) - first) / (values.length - 1)];
}

/**
 * The pixel of a grid's first column and row, and the steps to the next.
 * @param {HeatmapTrace | ContourTrace} trace
 * @param {Frame} frame
 */
export function gridPlacement({ x, y }, frame) {
  const [x0, dx] = firstPixelAndStep(x, frame.x);
  const [y0, dy] = firstPixelAndStep(y, frame.y);
  return { x0, y0, dx, dy };
}

/**
 * The two edges, in pixels, of a column or row of `cells`.
 * @param {Cells} cells
 * @param {Frame} frame
 * @param {"x" | "y"} axis
 * @param {number} index
 */
export function cellEdges(cells, frame, axis, index) {
  const [start, end] = cells[`${axis}_span`];
  return [index, index + 1].map((edge) =>
    frame[axis].pixel(start + ((end - start) * edge) / cells[axis].length),
  );
}

/**
 * The column or row of `cells` at a pixel. It may lie outside them.
 * @param {Cells} cells
 * @param {Frame} frame
 * @param {"x" | "y"} axis
 * @param {number} pixel
 */
export function cellIndex(cells, frame, axis, pixel) {
  const [start, end] = cells[`${axis}_span`];
  return Math.floor(((frame[axis].value(pixel) - start) / (end - start)) * cells[axis].length);
}
