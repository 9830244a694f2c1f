// Paints the traces of kviz/stage/traces.py on a canvas.
import { barBox, forEachPoint, gridPlacement, textForMark } from "./geometry.js";
import { paintMarkers } from "./markers.js";
import { colourRange, contourLines, fillPixels } from "./raster.js";
import { valueAtTau } from "./sweep.js";
import { font, theme, themed } from "./theme.js";

/** @import { Line } from "./protocol.js" */
/** @import { BarTrace, ContourTrace, FlatTrace, Frame, HeatmapTrace } from "./types.js" */
/** @import { LineTrace, Pen, Point, TextTrace } from "./types.js" */

const DASHES = { solid: [], dash: [4, 3.5], dot: [0.5, 2.2], dashdot: [4, 2.5, 0.5, 2.5] };
/** @type {Record<string, number>} the way in which each word of a text position moves the text */
const SHIFTS = { left: -1, center: 0, right: 1, top: -1, middle: 0, bottom: 1 };
/** @type {Record<string, CanvasTextAlign>} text to the left of its point ends there */
const ALIGNMENTS = { left: "right", center: "center", right: "left" };

/**
 * @param {Pen} pen
 * @param {Path2D} path
 * @param {Line} line
 */
function stroke(pen, path, { color, width, dash = "solid" }) {
  if (!width) return;
  pen.strokeStyle = themed(color);
  pen.lineWidth = width * theme.scale;
  pen.lineJoin = "miter";
  pen.miterLimit = 2;
  pen.lineCap = "round";
  pen.setLineDash(DASHES[dash].map((length) => length * Math.max(width, 1.4) * theme.scale));
  pen.stroke(path);
}

/**
 * @param {Path2D} path
 * @param {Point[]} points
 */
function addPolyline(path, points) {
  points.forEach(([x, y], i) => {
    if (i === 0) path.moveTo(x, y);
    else path.lineTo(x, y);
  });
}

/**
 * A straight run of a staircase stays one segment.
 * @param {Point[]} piece
 * @param {number} x
 * @param {number} y
 */
function addVertex(piece, x, y) {
  if (piece.length >= 2) {
    const before = piece[piece.length - 2];
    const last = piece[piece.length - 1];
    const goesOnward = (x - last[0]) * (last[0] - before[0]) + (y - last[1]) * (last[1] - before[1]) >= 0;
    const isVertical = before[0] === x && last[0] === x;
    const isHorizontal = before[1] === y && last[1] === y;
    if (goesOnward && (isVertical || isHorizontal)) piece.pop();
  }
  piece.push([x, y]);
}

/**
 * The unbroken pieces of a line.
 * @param {LineTrace} trace
 * @param {Frame} frame
 */
function linePieces(trace, frame) {
  /** @type {Point[][]} */
  const pieces = [];
  /** @type {Point[] | null} */
  let piece = null;
  forEachPoint(trace, frame, (x, y) => {
    if (Number.isNaN(x + y)) {
      piece = null;
    } else if (!piece) {
      piece = [[x, y]];
      pieces.push(piece);
    } else {
      const last = piece[piece.length - 1];
      if (Math.abs(x - last[0]) + Math.abs(y - last[1]) < 0.3) return; // too near to see
      if (trace.line.shape === "hv") addVertex(piece, x, last[1]);
      if (trace.line.shape === "vh") addVertex(piece, last[0], y);
      addVertex(piece, x, y);
    }
  });
  return pieces;
}

/**
 * @param {Path2D} path
 * @param {Point[]} piece
 * @param {number} size
 */
function addArrowHead(path, piece, size) {
  const [[fromX, fromY], [x, y]] = piece.slice(-2);
  const angle = Math.atan2(y - fromY, x - fromX);
  const length = 0.8 * size * theme.scale;
  for (const turn of [-0.45, 0.45]) {
    path.moveTo(x, y);
    path.lineTo(x - length * Math.cos(angle + turn), y - length * Math.sin(angle + turn));
  }
}

/**
 * @param {Pen} pen
 * @param {LineTrace} trace
 * @param {Frame} frame
 */
function paintLine(pen, trace, frame) {
  const { fill, fillcolor, marker } = trace;
  const path = new Path2D();
  const area = new Path2D();
  const zero = frame.y.pixel(0);
  for (const piece of linePieces(trace, frame)) {
    addPolyline(path, piece);
    if (fill) addPolyline(area, piece);
    if (fill === "toself") path.closePath();
    if (fill === "tozeroy") {
      area.lineTo(piece[piece.length - 1][0], zero);
      area.lineTo(piece[0][0], zero);
    }
    if (marker?.symbol === "arrow" && piece.length > 1) addArrowHead(path, piece, Number(marker.size));
  }
  if (fill && fillcolor) {
    pen.fillStyle = themed(fillcolor);
    pen.fill(area);
  }
  stroke(pen, path, trace.line);
}

/**
 * @param {Pen} pen
 * @param {TextTrace} trace
 * @param {Frame} frame
 */
function paintText(pen, trace, frame) {
  const [vertical, horizontal] = trace.textposition.split(" ");
  const { size, color } = trace.textfont;
  const across = 4 * SHIFTS[horizontal] * theme.scale;
  const down = SHIFTS[vertical] * (size / 2 + 3) * theme.scale;
  pen.font = font(size, 500);
  pen.textAlign = ALIGNMENTS[horizontal];
  pen.textBaseline = "middle";
  forEachPoint(trace, frame, (x, y, index) => {
    pen.fillStyle = themed(textForMark(color, index));
    pen.fillText(textForMark(trace.text, index), x + across, y + down);
  });
}

/**
 * @param {Pen} pen
 * @param {BarTrace} trace
 * @param {Frame} frame
 */
function paintBars(pen, trace, frame) {
  for (let index = 0; index < trace.x.length; index++) {
    const { left, top, width, height } = barBox(trace, frame, index);
    pen.fillStyle = themed(textForMark(trace.marker.color, index));
    pen.fillRect(left, top, width, height);
  }
}

/** Holds one heatmap after another, at one pixel a value. */
const heatmapCanvas = document.createElement("canvas");

/**
 * @param {Pen} pen
 * @param {HeatmapTrace} trace
 * @param {Frame} frame
 */
function paintHeatmap(pen, trace, frame) {
  const [height, width] = trace.z.shape;
  const image = new ImageData(width, height);
  fillPixels(new Uint32Array(image.data.buffer), trace, colourRange(trace, valueAtTau(trace.meta.mark)));
  heatmapCanvas.width = width;
  heatmapCanvas.height = height;
  heatmapCanvas.getContext("2d", { willReadFrequently: true })?.putImageData(image, 0, 0);

  const { x0, y0, dx, dy } = gridPlacement(trace, frame);
  pen.imageSmoothingEnabled = Boolean(trace.zsmooth) || Math.abs(dx) < 1;
  pen.transform(dx, 0, 0, dy, x0, y0);
  pen.drawImage(heatmapCanvas, -0.5, -0.5);
}

/**
 * @param {Pen} pen
 * @param {ContourTrace} trace
 * @param {Frame} frame
 */
function paintContour(pen, trace, frame) {
  const { x0, y0, dx, dy } = gridPlacement(trace, frame);
  const path = new Path2D();
  for (const line of contourLines(trace.z, valueAtTau(trace.contours.start))) {
    const points = line.map(([column, row]) => [x0 + column * dx, y0 + row * dy]);
    addPolyline(path, points);
  }
  stroke(pen, path, trace.line);
}

/**
 * Marks and labels may overhang the frame a little. All else stops at it.
 * @param {Pen} pen
 * @param {FlatTrace} trace
 * @param {Frame} frame
 */
export function paintTrace(pen, trace, frame) {
  const overhang = trace.mode === "markers" || trace.mode === "text" ? 7 * theme.scale : 0;
  const { left, right, top, bottom } = frame;
  pen.save();
  pen.beginPath();
  pen.rect(
    Math.round(left - overhang),
    Math.round(top - overhang),
    Math.round(right - left + 2 * overhang),
    Math.round(bottom - top + 2 * overhang),
  );
  pen.clip();
  pen.globalAlpha = trace.opacity ?? 1;
  if (trace.type === "heatmap") paintHeatmap(pen, trace, frame);
  else if (trace.type === "contour") paintContour(pen, trace, frame);
  else if (trace.type === "bar") paintBars(pen, trace, frame);
  else if (trace.mode === "markers") paintMarkers(pen, trace, frame);
  else if (trace.mode === "text") paintText(pen, trace, frame);
  else paintLine(pen, trace, frame);
  pen.restore();
}
