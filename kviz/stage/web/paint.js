// Paints the traces of kviz/stage/traces.py on a canvas.
import { contourLines, imageOf } from "./raster.js";
import { isLive, look, tau } from "./sweep.js";
import { colour, font, theme } from "./theme.js";

/** @typedef {CanvasRenderingContext2D} Pen @typedef {import("./axes.js").Frame} Frame */

/** @type {Record<string, number[]>} */
const DASHES = { dash: [4, 3.5], dot: [0.5, 2.2], dashdot: [4, 2.5, 0.5, 2.5] };
const polygon = (/** @type {number} */ corners, /** @type {number[]} */ ...radii) =>
  Array.from({ length: corners }, (_, i) => {
    const [angle, radius] = [(2 * Math.PI * i) / corners, radii[i % radii.length]];
    return [radius * Math.sin(angle), -radius * Math.cos(angle)];
  });
/** @type {Record<string, number[][]>} corners, for a mark of radius 1 */
const SHAPES = {
  "triangle-up": polygon(3, 1.35),
  "triangle-down": polygon(3, -1.35),
  diamond: polygon(4, 1.3),
  star: polygon(10, 1.45, 0.6),
  square: [[-1, -1], [1, -1], [1, 1], [-1, 1]],
  x: polygon(8, 0.3, 1.5),
};

/** @param {any} values one value, or one a mark @param {number} index */
export const each = (values, index) => (typeof values === "object" && values !== null ? values[index] : values);

/** @param {any} values */
export const coordinates = (values) => (Array.isArray(values) ? values.map(look) : values);

/** @param {any} trace */
export function followsTau({ x, y, meta, contours }) {
  return Boolean(meta?.when || meta?.scroll) || isLive(contours?.start) || [x, y].some((v) => Array.isArray(v) && v.some(isLive));
}

/** Calls `visit` with the pixels of each mark or vertex: NaN where it is absent. @param {any} trace @param {Frame} frame @param {(x: number, y: number, index: number) => void} visit */
export function walk(trace, frame, visit) {
  const [xs, ys, threshold] = [coordinates(trace.x), coordinates(trace.y), tau()];
  const [scores, above] = trace.meta?.when ?? [];
  const scroll = look(trace.meta?.scroll);
  for (let i = 0; i < xs.length; i++) {
    const y = frame.y.pixel(scroll ? ys[i] - scroll : ys[i]);
    const absent = (scores && scores[i] >= threshold !== above) || (scroll !== undefined && (y < frame.top || y > frame.bottom));
    visit(absent ? NaN : frame.x.pixel(xs[i]), y, i);
  }
}

/** @type {Map<string, ImageBitmap>} */
const sprites = new Map();

/** @param {string} symbol @param {string} fill @param {number} size @param {{color: string, width: number}} outline */
function sprite(symbol, fill, size, outline) {
  const key = [symbol, fill, size, outline.color, outline.width, theme.version].join();
  const found = sprites.get(key);
  if (found) return found;
  const zoom = devicePixelRatio * theme.scale;
  const side = 2 * Math.ceil((0.75 * size + outline.width + 1) * zoom);
  const canvas = new OffscreenCanvas(side, side);
  const pen = /** @type {OffscreenCanvasRenderingContext2D} */ (canvas.getContext("2d"));
  const open = symbol.endsWith("-open");
  const corners = SHAPES[symbol.replace("-open", "")];
  pen.setTransform(zoom, 0, 0, zoom, side / 2, side / 2);
  if (corners) for (const [x, y] of corners) pen.lineTo((x * size) / 2, (y * size) / 2);
  else pen.arc(0, 0, size / 2, 0, 2 * Math.PI);
  pen.closePath();
  Object.assign(pen, { fillStyle: colour(fill), strokeStyle: colour(open ? fill : outline.color), lineJoin: "round" });
  pen.lineWidth = outline.width * (open ? 1 : 1.6);
  if (outline.width) pen.stroke();
  if (!open) pen.fill();
  if (sprites.size > 3000) sprites.clear();
  const image = canvas.transferToImageBitmap();
  sprites.set(key, image);
  return image;
}

/** @param {Pen} pen @param {any} trace @param {Frame} frame */
function paintMarkers(pen, trace, frame) {
  const { color, symbol, size, line } = trace.marker;
  const pick = (/** @type {number} */ i) => sprite(each(symbol, i), each(color, i), Math.round(2 * Math.min(each(size, i) || 0, 200)) / 2, line);
  const same = [color, symbol, size].every((part) => typeof part !== "object") && pick(0);
  const ratio = devicePixelRatio;
  pen.imageSmoothingEnabled = false;
  walk(trace, frame, (x, y, i) => {
    if (Number.isNaN(x + y)) return;
    const image = same || pick(i);
    const [half, side] = [image.width / 2, image.width / ratio];
    pen.drawImage(image, Math.round(x * ratio - half) / ratio, Math.round(y * ratio - half) / ratio, side, side);
  });
}

/** @param {Pen} pen @param {Path2D} path @param {any} line */
function stroke(pen, path, { color, width, dash }) {
  if (!width) return;
  Object.assign(pen, { strokeStyle: colour(color), lineWidth: width * theme.scale, lineJoin: "miter", miterLimit: 2, lineCap: "round" });
  pen.setLineDash((DASHES[dash] ?? []).map((length) => length * Math.max(width, 1.4) * theme.scale));
  pen.stroke(path);
}

/** Adds a vertex. A straight run of a staircase stays one segment. @param {number[][]} piece @param {number} x @param {number} y */
function extend(piece, x, y) {
  const [before, last] = [piece[piece.length - 2], piece[piece.length - 1]];
  const onward = before && (x - last[0]) * (last[0] - before[0]) + (y - last[1]) * (last[1] - before[1]) >= 0;
  if (onward && ((before[0] === x && last[0] === x) || (before[1] === y && last[1] === y))) piece.pop();
  piece.push([x, y]);
}

/** @param {Pen} pen @param {any} trace @param {Frame} frame */
function paintLine(pen, trace, frame) {
  const path = new Path2D();
  const area = new Path2D();
  const zero = frame.y.pixel(0);
  /** @type {number[][]} */
  let piece = [];
  const finish = () => {
    piece.forEach(([x, y], i) => (i ? path.lineTo(x, y) : path.moveTo(x, y)));
    if (trace.fill && piece.length) {
      const under = trace.fill === "tozeroy" ? [[piece[piece.length - 1][0], zero], [piece[0][0], zero]] : [];
      [...piece, ...under].forEach(([x, y], i) => (i ? area.lineTo(x, y) : area.moveTo(x, y)));
    }
    if (trace.fill === "toself" && piece.length) path.closePath();
    if (trace.marker?.symbol === "arrow" && piece.length > 1) arrowHead(path, piece.slice(-2), trace.marker.size);
    piece = [];
  };
  walk(trace, frame, (x, y) => {
    if (Number.isNaN(x + y)) return finish();
    const last = piece[piece.length - 1];
    if (last && Math.abs(x - last[0]) + Math.abs(y - last[1]) < 0.3) return; // too near to see
    if (last && trace.line.shape === "hv") extend(piece, x, last[1]);
    if (last && trace.line.shape === "vh") extend(piece, last[0], y);
    extend(piece, x, y);
  });
  finish();
  if (trace.fill) Object.assign(pen, { fillStyle: colour(trace.fillcolor) }).fill(area);
  stroke(pen, path, trace.line);
}

/** @param {Path2D} path @param {number[][]} ends @param {number} size */
function arrowHead(path, [[x0, y0], [x, y]], size) {
  const [angle, length] = [Math.atan2(y - y0, x - x0), 0.8 * size * theme.scale];
  for (const turn of [-0.45, 0.45]) {
    path.moveTo(x, y);
    path.lineTo(x - length * Math.cos(angle + turn), y - length * Math.sin(angle + turn));
  }
}

/** @param {Pen} pen @param {any} trace @param {Frame} frame */
function paintText(pen, trace, frame) {
  const [vertical, horizontal] = trace.textposition.split(" ");
  const across = { left: -1, right: 1 }[/** @type {"left"} */ (horizontal)] ?? 0;
  const down = { top: -1, bottom: 1 }[/** @type {"top"} */ (vertical)] ?? 0;
  const { size, color } = trace.textfont;
  Object.assign(pen, { font: font(size, 500), textAlign: ["right", "center", "left"][across + 1], textBaseline: "middle" });
  walk(trace, frame, (x, y, i) => {
    pen.fillStyle = colour(each(color, i));
    pen.fillText(each(trace.text, i), x + 4 * across * theme.scale, y + down * (size / 2 + 3) * theme.scale);
  });
}

/** A bar's left, top, width and height in pixels. @param {any} trace @param {Frame} frame @param {number} i */
export function barBox(trace, frame, i) {
  const flat = trace.orientation === "h";
  const [place, length] = (flat ? [trace.y[i], trace.x[i]] : [trace.x[i], trace.y[i]]).map(look);
  const [base, half] = [each(trace.base ?? 0, i), each(trace.width, i) / 2];
  const [across, along] = [[place - half, place + half], [base, base + length]];
  const [xs, ys] = [(flat ? along : across).map(frame.x.pixel), (flat ? across : along).map(frame.y.pixel)];
  return [Math.min(...xs), Math.min(...ys), Math.abs(xs[1] - xs[0]), Math.abs(ys[1] - ys[0])];
}

/** @param {Pen} pen @param {any} trace @param {Frame} frame */
function paintBars(pen, trace, frame) {
  for (let i = 0; i < trace.x.length; i++) {
    const [left, top, width, height] = barBox(trace, frame, i);
    pen.fillStyle = colour(each(trace.marker.color, i));
    pen.fillRect(left, top, width, height);
  }
}

/** The pixel of a grid's first column and row, and the steps to the next. @param {any} trace @param {Frame} frame */
export function gridPlace({ x, y }, frame) {
  const along = (/** @type {any} */ values, /** @type {import("./axes.js").Scale} */ { pixel }) => {
    const [first, last] = [pixel(values[0]), pixel(values[values.length - 1])];
    return [first, values.length > 1 ? (last - first) / (values.length - 1) : pixel(values[0] + 1) - first];
  };
  const [[x0, dx], [y0, dy]] = [along(x, frame.x), along(y, frame.y)];
  return { x0, y0, dx, dy };
}

/** @param {Pen} pen @param {any} trace @param {Frame} frame */
function paintHeatmap(pen, trace, frame) {
  const { x0, y0, dx, dy } = gridPlace(trace, frame);
  pen.imageSmoothingEnabled = Boolean(trace.zsmooth) || Math.abs(dx) < 1;
  pen.transform(dx, 0, 0, dy, x0, y0);
  pen.drawImage(imageOf(trace), -0.5, -0.5);
}

/** @param {Pen} pen @param {any} trace @param {Frame} frame */
function paintContour(pen, trace, frame) {
  const { x0, y0, dx, dy } = gridPlace(trace, frame);
  const path = new Path2D();
  for (const line of contourLines(trace.z, look(trace.contours.start))) {
    line.forEach(([i, j], k) => (k ? path.lineTo(x0 + i * dx, y0 + j * dy) : path.moveTo(x0 + i * dx, y0 + j * dy)));
  }
  stroke(pen, path, trace.line);
}

/** @type {Record<string, (pen: Pen, trace: any, frame: Frame) => void>} */
const PAINTERS = {
  markers: paintMarkers, lines: paintLine, "lines+markers": paintLine, text: paintText,
  bar: paintBars, heatmap: paintHeatmap, contour: paintContour,
};

/** Marks and labels may overhang the frame a little. All else stops at it. @param {Pen} pen @param {any} trace @param {Frame} frame */
export function paintTrace(pen, trace, frame) {
  const kind = trace.mode ?? trace.type;
  const overhang = kind === "markers" || kind === "text" ? 7 * theme.scale : 0;
  const { left, right, top, bottom } = frame;
  pen.save();
  pen.beginPath();
  pen.rect(Math.round(left - overhang), Math.round(top - overhang), Math.round(right - left + 2 * overhang), Math.round(bottom - top + 2 * overhang));
  pen.clip();
  pen.globalAlpha = trace.opacity ?? 1;
  PAINTERS[kind](pen, trace, frame);
  pen.restore();
}
