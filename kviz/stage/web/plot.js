// A 2-D figure. What stands still is painted once, off the page; what follows τ or the pointer goes over a copy.
import { measure, paintAxes, paintBarMark } from "./axes.js";
import { BRUSH, isDraggable, listen } from "./gestures.js";
import { cellEdges } from "./hits.js";
import { barBox, each, followsTau, paintTrace, walk } from "./paint.js";
import { redraw, state } from "./state.js";
import { look, tau } from "./sweep.js";
import { named, theme } from "./theme.js";

const MANY_MARKS = 80; // from here on, copying a layer is quicker than painting its marks

export class Plot {
  /** @param {HTMLElement} element */
  constructor(element) {
    this.element = element;
    [this.below, this.above] = [0, 1].map(
      () => /** @type {CanvasRenderingContext2D} */ (document.createElement("canvas").getContext("2d", { alpha: false })),
    );
    /** @type {any} */
    this.figure = null;
    /** @type {import("./axes.js").Frame} */
    this.frame = /** @type {any} */ (null);
    /** @type {number[] | null} */
    this.pointer = null;
    this.byKeys = false;
    this.painted = { below: "", above: "" };
    /** @type {Map<string, any>} */
    this.layers = new Map();
    this.size = [0, 0];
    // Sizes are reported after layout and before the frame is shown, so a new panel is never seen blank.
    this.sizes = new ResizeObserver(([{ contentRect }]) => {
      this.size = [contentRect.width, contentRect.height];
      this.show(this.figure);
      redraw();
    });
    this.sizes.observe(element);
  }

  /** Gives the canvas whole device pixels, which spares the browser from resampling it. @param {CanvasRenderingContext2D} pen */
  fit(pen) {
    const [width, height] = this.size.map((side) => Math.floor(side * devicePixelRatio));
    if (pen.canvas.width !== width || pen.canvas.height !== height) {
      Object.assign(pen.canvas, { width, height });
      Object.assign(pen.canvas.style, { width: `${width / devicePixelRatio}px`, height: `${height / devicePixelRatio}px` });
    }
    pen.setTransform(devicePixelRatio, 0, 0, devicePixelRatio, 0, 0);
    return pen;
  }

  /** @param {CanvasRenderingContext2D} from @param {CanvasRenderingContext2D} to */
  copy({ canvas }, to) {
    to.drawImage(canvas, 0, 0, canvas.width / devicePixelRatio, canvas.height / devicePixelRatio);
  }

  /** @param {any} figure */
  show(figure) {
    const isNew = figure !== this.figure;
    this.figure = figure;
    const [width, height] = this.size;
    if (width < 40 || height < 20) return;
    const below = [this.size, theme.version].join();
    if (isNew || below !== this.painted.below) {
      if (!this.frame) {
        this.element.append(this.above.canvas);
        listen(this);
      }
      this.paintBelow(below);
      const { xaxis, yaxis } = figure.layout;
      this.element.dataset.frame = JSON.stringify({ ...this.frame, x: xaxis, y: yaxis });
      this.element.style.touchAction = isDraggable(this) ? "none" : "";
    }
    const above = [below, tau(), state.lit, (figure.layout.meta.brush || this.byKeys) && this.pointer].join();
    if (isNew || above !== this.painted.above) this.paintAbove();
    this.painted = { below, above };
  }

  /** @param {string} style what decides how the figure looks, apart from the figure */
  paintBelow(style) {
    const { below: pen, figure } = this;
    const [width, height] = this.size;
    const [before, layers] = [this.layers, (this.layers = new Map())];
    const bar = figure.data.find((/** @type {any} */ trace) => trace.showscale);
    const setting = JSON.stringify([style, figure.layout.xaxis, figure.layout.yaxis, Boolean(bar)]);

    /** What comes twice running, as the axes and the points do while σ moves, is kept as an image. @type {(key: string, paint: (pen: any) => void) => void} */
    const layer = (key, paint) => {
      let kept = before.get(key);
      if (kept === null) paint(this.fit((kept = document.createElement("canvas").getContext("2d"))));
      layers.set(key, kept ?? null);
      if (kept) this.copy(kept, pen);
      else paint(pen);
    };

    const frame = (this.frame = measure(this.fit(pen), figure, width, height));
    Object.assign(pen, { fillStyle: named("paper") }).fillRect(0, 0, width, height);
    const scale = bar && JSON.stringify([bar.zmin, bar.zmax, bar.colorscale, bar.colorbar]);
    layer(`${setting} ${scale} ${figure.layout.meta.plane}`, (on) => paintAxes(on, figure, frame, height));
    for (const trace of figure.data.filter((/** @type {any} */ one) => !followsTau(one))) {
      const paint = (/** @type {any} */ on) => paintTrace(on, trace, frame);
      if (trace.mode !== "markers" || trace.x.length < MANY_MARKS) paint(pen);
      else layer(setting + JSON.stringify([trace.x, trace.y, trace.marker, trace.opacity], (_, part) => part?.id ?? part), paint);
    }
  }

  paintAbove() {
    const { above: pen, figure, frame } = this;
    this.copy(this.below, this.fit(pen));
    for (const trace of figure.data) {
      if (followsTau(trace)) paintTrace(pen, trace, frame);
      if (trace.showscale && trace.meta.mark !== undefined) paintBarMark(pen, trace, frame, look(trace.meta.mark));
    }
    const rings = state.lit.length ? this.litMarks() : [];
    this.element.dataset.lit = String(rings.length);
    if (this.pointer && figure.layout.meta.brush) rings.push([...this.pointer, BRUSH]);
    if (this.pointer && this.byKeys) rings.push([...this.pointer, 4]);
    for (const [name, width] of /** @type {const} */ ([["paper", 5], ["ink", 2.5]])) {
      Object.assign(pen, { strokeStyle: named(name), lineWidth: width * theme.scale });
      for (const [x, y, radius] of rings) {
        pen.beginPath();
        pen.arc(x, y, radius * theme.scale, 0, 2 * Math.PI);
        pen.stroke();
      }
    }
  }

  /** Outlines the lit bars, columns and rows. @returns {number[][]} the place and radius of each lit mark */
  litMarks() {
    const { above: pen, figure, frame } = this;
    /** @type {number[][]} */
    const rings = [];
    Object.assign(pen, { strokeStyle: named("ink"), fillStyle: named("ink"), lineWidth: 2 });
    for (const trace of figure.data.filter((/** @type {any} */ { meta }) => meta?.ids)) {
      walk(trace, frame, (x, y, i) => {
        if (!state.lit.includes(trace.meta.ids[i])) return;
        const [left, top, width, height] = trace.type === "bar" ? barBox(trace, frame, i) : [];
        if (trace.type === "bar") pen.strokeRect(left - 1, top - 1, width + 2, height + 2);
        else if (!Number.isNaN(x + y)) rings.push([x, y, each(trace.marker.size, i) / 2 + 7]);
      });
    }
    const { cells } = figure.layout.meta;
    pen.globalAlpha = 0.3;
    for (const id of cells ? state.lit : []) {
      const [column, row] = [cells.x.indexOf(id), cells.y.indexOf(id)];
      const [[left, right], [bottom, top]] = [cellEdges(cells, frame, "x", column), cellEdges(cells, frame, "y", row)];
      if (column >= 0) pen.fillRect(Math.min(left, right), frame.top, Math.max(Math.abs(right - left), 1.5), frame.bottom - frame.top);
      if (row >= 0) pen.fillRect(frame.left, Math.min(top, bottom), frame.right - frame.left, Math.max(Math.abs(bottom - top), 1.5));
    }
    pen.globalAlpha = 1;
    return rings;
  }

  close() {
    this.sizes.disconnect();
  }
}
