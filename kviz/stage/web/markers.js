// Paints marks. Each kind is drawn once, as a small image, and then copied.
import { forEachPoint, textForMark, valueForMark } from "./geometry.js";
import { theme, themed } from "./theme.js";

/** @import { Line } from "./protocol.js" */
/** @import { Frame, MarkerTrace, Pen, Point } from "./types.js" */

/**
 * @param {number} corners
 * @param {...number} radii which the corners take in turn
 */
function polygon(corners, ...radii) {
  return Array.from({ length: corners }, (_, i) => {
    const angle = (2 * Math.PI * i) / corners;
    const radius = radii[i % radii.length];
    return [radius * Math.sin(angle), -radius * Math.cos(angle)];
  });
}

/** @type {Record<string, Point[]>} corners, for a mark of radius 1 */
const SHAPES = {
  "triangle-up": polygon(3, 1.35),
  diamond: polygon(4, 1.3),
  star: polygon(10, 1.45, 0.6),
  square: [
    [-1, -1],
    [1, -1],
    [1, 1],
    [-1, 1],
  ],
  x: polygon(8, 0.3, 1.5),
};

/**
 * @param {string} symbol
 * @param {string} fill
 * @param {number} size
 * @param {Line} outline
 */
function drawSprite(symbol, fill, size, outline) {
  const zoom = theme.pixelRatio * theme.scale;
  const side = 2 * Math.ceil((0.75 * size + outline.width + 1) * zoom);
  const canvas = new OffscreenCanvas(side, side);
  const pen = /** @type {OffscreenCanvasRenderingContext2D} */ (canvas.getContext("2d"));
  const isOpen = symbol.endsWith("-open");
  const corners = SHAPES[symbol.replace("-open", "")];
  pen.setTransform(zoom, 0, 0, zoom, side / 2, side / 2);
  if (corners) {
    for (const [x, y] of corners) pen.lineTo((x * size) / 2, (y * size) / 2);
  } else {
    pen.arc(0, 0, size / 2, 0, 2 * Math.PI);
  }
  pen.closePath();
  pen.fillStyle = themed(fill);
  pen.strokeStyle = themed(isOpen ? fill : outline.color);
  pen.lineJoin = "round";
  pen.lineWidth = outline.width * (isOpen ? 1 : 1.6);
  if (outline.width) pen.stroke();
  if (!isOpen) pen.fill();
  return canvas.transferToImageBitmap();
}

/** @type {Map<string, ImageBitmap>} */
const sprites = new Map();

/**
 * @param {MarkerTrace["marker"]} marker
 * @param {number} index
 */
function spriteOf(marker, index) {
  const symbol = textForMark(marker.symbol, index);
  const fill = textForMark(marker.color, index);
  const size = Math.round(2 * Math.min(valueForMark(marker.size, index) || 0, 200)) / 2;
  const key = [symbol, fill, size, marker.line.color, marker.line.width, theme.version].join();
  let sprite = sprites.get(key);
  if (!sprite) {
    if (sprites.size > 3000) sprites.clear();
    sprite = drawSprite(symbol, fill, size, marker.line);
    sprites.set(key, sprite);
  }
  return sprite;
}

/**
 * @param {Pen} pen
 * @param {MarkerTrace} trace
 * @param {Frame} frame
 */
export function paintMarkers(pen, trace, frame) {
  const { marker } = trace;
  const allAlike = [marker.color, marker.symbol, marker.size].every((part) => typeof part !== "object");
  const shared = allAlike ? spriteOf(marker, 0) : null;
  const ratio = theme.pixelRatio;
  pen.imageSmoothingEnabled = false;
  forEachPoint(trace, frame, (x, y, index) => {
    if (Number.isNaN(x + y)) return;
    const sprite = shared ?? spriteOf(marker, index);
    const left = Math.round(x * ratio - sprite.width / 2) / ratio;
    const top = Math.round(y * ratio - sprite.width / 2) / ratio;
    const side = sprite.width / ratio;
    if (ratio === 1) pen.drawImage(sprite, left, top);
    else pen.drawImage(sprite, left, top, side, side);
  });
}
