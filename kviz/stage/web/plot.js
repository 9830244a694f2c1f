// A 2-D figure. What stands still is painted once, off the page; what follows τ or the pointer goes over a copy.
// Shading that follows τ goes between two such copies: the axes, and the other traces.
// While another slider moves, each figure is seen only once, so it is painted straight onto the page.
import { colourBarTrace, measureFrame, paintAxes, paintColourBar } from "./axes.js";
import { barBox, cellEdges, followsTau, forEachPoint, litOutcomes, valueForMark } from "./geometry.js";
import { BRUSH_RADIUS, listenForGestures } from "./gestures.js";
import { paintTrace } from "./paint.js";
import { redraw, state } from "./state.js";
import { currentSweep, currentTau } from "./sweep.js";
import { paletteColour, theme } from "./theme.js";

/** @import { Surface } from "./gestures.js" */
/** @import { Cells } from "./protocol.js" */
/** @import { FlatFigure, FlatTrace, Frame, Pen } from "./types.js" */
/** @typedef {{x: number, y: number, radius: number}} Ring */

const MANY_MARKS = 80; // from here on, copying a layer is quicker than painting its marks
const VEIL_OPACITY = 0.78;

/** @param {FlatTrace} trace */
const isMovingShading = (trace) => trace.type === "heatmap" && followsTau(trace);

/** @param {FlatTrace} trace */
const hasManyMarks = (trace) => trace.mode === "markers" && trace.x.length >= MANY_MARKS;

/**
 * Each trace alone, except that neighbours with many marks go together, to share one layer.
 * @param {FlatTrace[]} traces
 */
function runsOfMarks(traces) {
  /** @type {FlatTrace[][]} */
  const runs = [];
  for (const trace of traces) {
    const last = runs.at(-1);
    if (last && hasManyMarks(last[0]) && hasManyMarks(trace)) last.push(trace);
    else runs.push([trace]);
  }
  return runs;
}

/**
 * A canvas that is not on the page.
 * @param {CanvasRenderingContext2DSettings} [options]
 */
const newPen = (options) => /** @type {Pen} */ (document.createElement("canvas").getContext("2d", options));

/**
 * @param {Pen} from
 * @param {Pen} to
 */
function copyCanvas({ canvas }, to) {
  to.drawImage(canvas, 0, 0, canvas.width / theme.pixelRatio, canvas.height / theme.pixelRatio);
}

/**
 * Equal for marks that look the same. An array is known by its id.
 * @param {FlatTrace} trace
 */
function marksKey({ x, y, marker, opacity }) {
  return JSON.stringify([x, y, marker, opacity], (_, part) => part?.id ?? part);
}

/**
 * Outlines the lit bars.
 * @param {Pen} pen
 * @param {FlatFigure} figure
 * @param {Frame} frame
 * @returns {Ring[]} one for each other lit mark
 */
function outlineLitBars(pen, figure, frame) {
  /** @type {Ring[]} */
  const rings = [];
  pen.strokeStyle = paletteColour("ink");
  pen.lineWidth = 2;
  for (const trace of figure.data) {
    const { ids } = trace.meta;
    if (!ids) continue;
    forEachPoint(trace, frame, (x, y, index) => {
      if (!state.lit.includes(ids[index])) return;
      if (trace.type === "bar") {
        const { left, top, width, height } = barBox(trace, frame, index);
        pen.strokeRect(left - 1, top - 1, width + 2, height + 2);
      } else if (trace.mode === "markers" && !Number.isNaN(x + y)) {
        rings.push({ x, y, radius: valueForMark(trace.marker.size, index) / 2 + 7 });
      }
    });
  }
  return rings;
}

/**
 * Shades the column and the row of each lit id.
 * @param {Pen} pen
 * @param {Cells} cells
 * @param {Frame} frame
 */
function shadeLitCells(pen, cells, frame) {
  /**
   * @param {"x" | "y"} axis
   * @param {number} index
   */
  function band(axis, index) {
    const [from, to] = cellEdges(cells, frame, axis, index);
    return [Math.min(from, to), Math.max(Math.abs(to - from), 1.5)];
  }
  pen.fillStyle = paletteColour("ink");
  pen.globalAlpha = 0.3;
  for (const id of state.lit) {
    if (typeof id !== "number") continue;
    const column = cells.x.indexOf(id);
    if (column >= 0) {
      const [left, width] = band("x", column);
      pen.fillRect(left, frame.top, width, frame.bottom - frame.top);
    }
    const row = cells.y.indexOf(id);
    if (row >= 0) {
      const [top, height] = band("y", row);
      pen.fillRect(frame.left, top, frame.right - frame.left, height);
    }
  }
  pen.globalAlpha = 1;
}

/**
 * @param {Pen} pen
 * @param {Ring[]} rings
 * @param {string} colourName
 * @param {number} width
 */
function strokeRings(pen, rings, colourName, width) {
  pen.strokeStyle = paletteColour(colourName);
  pen.lineWidth = width * theme.scale;
  for (const { x, y, radius } of rings) {
    pen.beginPath();
    pen.arc(x, y, radius * theme.scale, 0, 2 * Math.PI);
    pen.stroke();
  }
}

/**
 * Fades all that is painted, and paints these traces over it.
 * @param {Pen} pen
 * @param {FlatTrace[]} traces
 * @param {Frame} frame
 * @returns {number} how many items stand out
 */
function spotlight(pen, traces, frame) {
  pen.fillStyle = paletteColour("paper");
  pen.globalAlpha = VEIL_OPACITY;
  pen.fillRect(frame.left, frame.top, frame.right - frame.left, frame.bottom - frame.top);
  pen.globalAlpha = 1;
  let count = 0;
  for (const trace of traces) {
    paintTrace(pen, trace, frame);
    if (!trace.meta.ids) continue;
    forEachPoint(trace, frame, (x, y) => {
      if (!Number.isNaN(x + y)) count++;
    });
  }
  return count;
}

export class Plot {
  /** @param {HTMLElement} element */
  constructor(element) {
    this.element = element;
    this.below = newPen({ alpha: false });
    this.overShading = newPen();
    this.above = newPen({ alpha: false });
    /** @type {FlatFigure | null} */
    this.figure = null;
    this.sweep = currentSweep();
    /** @type {Surface | null} what is painted, once something is */
    this.surface = null;
    /** Each canvas is painted again when its key changes. */
    this.paintedKeys = { below: "", above: "" };
    /** All that decides where the axes stand. */
    this.frameKey = "";
    /**
     * @type {Map<string, Pen | null>} the layers of the last painting; null for one that has come only once
     */
    this.layers = new Map();
    this.size = [0, 0];
    // Sizes are reported after layout and before the frame is shown, so a new panel is never seen blank.
    this.sizeObserver = new ResizeObserver(([{ contentRect }]) => {
      this.size = [contentRect.width, contentRect.height];
      if (this.figure) this.show(this.figure);
      redraw();
    });
    this.sizeObserver.observe(element);
  }

  /**
   * Gives the canvas whole device pixels, which spares the browser from resampling it.
   * @param {Pen} pen
   */
  fitCanvas(pen) {
    const { canvas } = pen;
    const [width, height] = this.size.map((side) => Math.floor(side * theme.pixelRatio));
    if (canvas.width !== width || canvas.height !== height) {
      canvas.width = width;
      canvas.height = height;
      canvas.style.width = `${width / theme.pixelRatio}px`;
      canvas.style.height = `${height / theme.pixelRatio}px`;
    }
    pen.setTransform(theme.pixelRatio, 0, 0, theme.pixelRatio, 0, 0);
  }

  /** @param {FlatFigure} figure */
  show(figure) {
    const isNew = figure !== this.figure;
    const isNewSweep = currentSweep() !== this.sweep && figure.data.some(followsTau);
    this.figure = figure;
    this.sweep = currentSweep();
    const [width, height] = this.size;
    if (width < 40 || height < 20) return;
    const below = [this.size, theme.version].join();
    const showsPointer = figure.layout.meta.brush || this.surface?.byKeys;
    const above = [below, currentTau(), state.lit, showsPointer && this.surface?.pointer].join();
    if (!isNew && !isNewSweep && above === this.paintedKeys.above) return;
    const isDirect = isNew && (state.dragging || Boolean(state.playing));
    let { surface } = this;
    if (!surface || isNew || below !== this.paintedKeys.below) {
      surface = this.updateSurface(figure, this.paintBelow(figure, below, isDirect));
    }
    if (!isDirect) this.copyBelow(surface);
    this.paintAbove(surface);
    this.paintedKeys = { below: isDirect ? "" : below, above };
  }

  /**
   * Tells the gestures what has been painted.
   * @param {FlatFigure} figure
   * @param {Frame} frame
   */
  updateSurface(figure, frame) {
    const { element } = this;
    const isNewFrame = frame !== this.surface?.frame;
    if (!this.surface) {
      this.surface = { element, figure, frame, pointer: null, byKeys: false };
      element.append(this.above.canvas);
      listenForGestures(this.surface);
    }
    this.surface.figure = figure;
    this.surface.frame = frame;
    if (isNewFrame) {
      element.dataset.frame = JSON.stringify({ ...frame, x: figure.layout.xaxis, y: figure.layout.yaxis });
    }
    return this.surface;
  }

  /**
   * @param {FlatFigure} figure
   * @param {string} styleKey what decides how the figure looks, apart from the figure
   * @param {boolean} isDirect whether it goes straight onto the page
   */
  paintBelow(figure, styleKey, isDirect) {
    let pen = isDirect ? this.above : this.below;
    const [width, height] = this.size;
    const earlierLayers = this.layers;
    this.layers = new Map();

    /**
     * What comes twice running, as the axes and the points do while σ moves, is kept as an image.
     * @param {string} key
     * @param {(pen: Pen) => void} paint
     */
    const paintLayer = (key, paint) => {
      let image = earlierLayers.get(key);
      if (image === null) {
        image = newPen();
        this.fitCanvas(image);
        paint(image);
      }
      this.layers.set(key, image ?? null);
      if (image) copyCanvas(image, pen);
      else paint(pen);
    };

    this.fitCanvas(pen);
    pen.fillStyle = paletteColour("paper");
    pen.fillRect(0, 0, width, height);

    const { xaxis, yaxis, meta } = figure.layout;
    const bar = colourBarTrace(figure);
    const frameKey = JSON.stringify([styleKey, xaxis, yaxis, Boolean(bar)]);
    const standing = frameKey === this.frameKey && this.surface?.frame;
    const frame = standing || measureFrame(pen, figure, width, height);
    this.frameKey = frameKey;
    const barKey = bar && JSON.stringify([bar.zmin, bar.zmax, bar.colorbar]);
    paintLayer(`${frameKey} ${barKey} ${meta.plane}`, (layer) => paintAxes(layer, figure, frame, height));
    if (isDirect) {
      for (const trace of figure.data.filter(isMovingShading)) paintTrace(pen, trace, frame);
    } else if (figure.data.some(isMovingShading)) {
      pen = this.overShading;
      this.fitCanvas(pen);
      pen.clearRect(0, 0, width, height);
    }
    for (const run of runsOfMarks(figure.data.filter((trace) => !followsTau(trace)))) {
      /** @param {Pen} target */
      const paint = (target) => run.forEach((trace) => paintTrace(target, trace, frame));
      if (hasManyMarks(run[0])) paintLayer(frameKey + run.map(marksKey), paint);
      else paint(pen);
    }
    return frame;
  }

  /** @param {Surface} surface */
  copyBelow({ figure, frame }) {
    const pen = this.above;
    this.fitCanvas(pen);
    copyCanvas(this.below, pen);
    const shadings = figure.data.filter(isMovingShading);
    for (const trace of shadings) paintTrace(pen, trace, frame);
    if (shadings.length) copyCanvas(this.overShading, pen);
  }

  /** @param {Surface} surface */
  paintAbove({ figure, frame, pointer, byKeys }) {
    const pen = this.above;
    const { cells, brush } = figure.layout.meta;
    const bar = colourBarTrace(figure);
    if (bar) paintColourBar(pen, bar, frame);

    const litTraces = figure.data.flatMap((trace) => litOutcomes(trace, state.lit) ?? []);
    const litCount = litTraces.length ? spotlight(pen, litTraces, frame) : 0;
    for (const trace of figure.data) {
      const isDone = isMovingShading(trace) || (litTraces.length > 0 && trace.meta.outcomes);
      if (followsTau(trace) && !isDone) paintTrace(pen, trace, frame);
    }
    const rings = state.lit.length ? outlineLitBars(pen, figure, frame) : [];
    if (cells) shadeLitCells(pen, cells, frame);
    this.element.dataset.lit = String(rings.length + litCount);
    if (pointer) {
      const [x, y] = pointer;
      if (brush) rings.push({ x, y, radius: BRUSH_RADIUS });
      if (byKeys) rings.push({ x, y, radius: 4 });
    }
    strokeRings(pen, rings, "paper", 5);
    strokeRings(pen, rings, "ink", 2.5);
  }

  close() {
    this.sizeObserver.disconnect();
  }
}
