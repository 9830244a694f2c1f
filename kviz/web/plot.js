// A 2-D figure on two canvases: what stands still below, and what follows τ or the pointer above.
import { measure, paintAxes, paintBarMark } from "./axes.js";
import { BRUSH, isDraggable, listen } from "./gestures.js";
import { cellEdges } from "./hits.js";
import { barBox, each, followsTau, paintTrace, walk } from "./paint.js";
import { redraw, state } from "./state.js";
import { look, tau } from "./sweep.js";
import { named, theme } from "./theme.js";

export class Plot {
  /** @param {HTMLElement} element */
  constructor(element) {
    this.element = element;
    [this.below, this.above] = [0, 1].map(
      () => /** @type {CanvasRenderingContext2D} */ (element.appendChild(document.createElement("canvas")).getContext("2d")),
    );
    /** @type {any} */
    this.figure = null;
    /** @type {import("./axes.js").Frame} */
    this.frame = /** @type {any} */ (null);
    /** @type {number[] | null} */
    this.pointer = null;
    this.byKeys = false;
    this.painted = { below: "", above: "" };
    this.size = [0, 0];
    // Sizes are reported after layout and before the frame is shown, so a new panel is never seen blank.
    this.sizes = new ResizeObserver(([{ contentRect }]) => {
      this.size = [contentRect.width, contentRect.height];
      this.show(this.figure);
      redraw();
    });
    this.sizes.observe(element);
  }

  /** @param {CanvasRenderingContext2D} pen */
  clear(pen) {
    const [width, height] = this.size.map((side) => Math.round(side * devicePixelRatio));
    if (pen.canvas.width !== width || pen.canvas.height !== height) Object.assign(pen.canvas, { width, height });
    pen.setTransform(devicePixelRatio, 0, 0, devicePixelRatio, 0, 0);
    pen.clearRect(0, 0, width, height);
  }

  /** @param {any} figure */
  show(figure) {
    const isNew = figure !== this.figure;
    this.figure = figure;
    const [width, height] = this.size;
    if (width < 40 || height < 20) return;
    const below = [this.size, theme.version].join();
    if (isNew || below !== this.painted.below) {
      if (!this.frame) listen(this);
      this.clear(this.below);
      const frame = (this.frame = measure(this.below, figure, width, height));
      paintAxes(this.below, figure, frame, height);
      for (const trace of figure.data) if (!followsTau(trace)) paintTrace(this.below, trace, frame);
      const { xaxis, yaxis } = figure.layout;
      this.element.dataset.frame = JSON.stringify({ ...frame, x: xaxis, y: yaxis });
      this.element.style.touchAction = isDraggable(this) ? "none" : "";
    }
    const above = [below, tau(), state.lit, (figure.layout.meta.brush || this.byKeys) && this.pointer].join();
    if (isNew || above !== this.painted.above) this.paintAbove();
    this.painted = { below, above };
  }

  paintAbove() {
    const { above: pen, figure, frame } = this;
    this.clear(pen);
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
