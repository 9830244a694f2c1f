// A figure's gestures, by mouse, touch or keys: move τ, drag a handle, stroke the plane, pick an id.
import { describe, nearest } from "./hits.js";
import { change, send } from "./link.js";
import { nudge, startDrag, endDrag } from "./sliders.js";
import { light, redraw, state } from "./state.js";
import { currentSweep, rowOf, tauOfRow, tidyTau } from "./sweep.js";
import { theme } from "./theme.js";

export const BRUSH = 20;
/** @type {Record<string, number[]>} */
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

/** @typedef {import("./plot.js").Plot} Plot @typedef {(at: number[], phase: string) => void} Drag */

/** @param {Plot} plot @param {string} key */
const tracesWith = (plot, key) => plot.figure.data.filter((/** @type {any} */ trace) => trace.meta?.[key]);

/** @param {Plot} plot @param {number[]} at */
const handleAt = (plot, at) => nearest(tracesWith(plot, "handle"), plot.frame, at, 18 * theme.scale);

/** @param {Plot} plot */
export const movesTau = (plot) => Boolean(currentSweep() && (plot.figure.layout.meta.tau || tracesWith(plot, "taus").length));

/** @param {Plot} plot */
export const isDraggable = (plot) => movesTau(plot) || Boolean(plot.figure.layout.meta.plane || tracesWith(plot, "handle").length);

/** @param {Plot} plot @param {number[]} at */
function inside({ frame: { left, right, top, bottom } }, [x, y]) {
  return [Math.max(left, Math.min(right, x)), Math.max(top, Math.min(bottom, y))];
}

/** @param {Plot} plot @param {number[]} at */
function valuesAt(plot, at) {
  const [x, y] = inside(plot, at);
  return [plot.frame.x.value(x), plot.frame.y.value(y)];
}

/** @param {Plot} plot @returns {Drag} */
function tauDrag(plot) {
  return (at) => {
    const key = plot.figure.layout.meta.tau;
    if (key) return change("settings", "tau", tidyTau(valuesAt(plot, at)[Number(key === "y")]));
    const vertex = nearest(tracesWith(plot, "taus"), plot.frame, at, Infinity);
    if (vertex) change("settings", "tau", tauOfRow(rowOf(vertex.trace.meta.taus[vertex.index])));
  };
}

/** @param {Plot} plot @param {string} action @param {number[]} start @returns {Drag} */
function strokeDrag(plot, action, start) {
  const reach = BRUSH * theme.scale;
  let last = start;
  return (at, phase) => {
    const path = phase === "start" ? [valuesAt(plot, at)] : [];
    // Evenly spaced, so that a stroke does the same at any speed.
    for (let far; (far = Math.hypot(at[0] - last[0], at[1] - last[1])) >= reach / 2; path.push(valuesAt(plot, last))) {
      last = [0, 1].map((k) => last[k] + ((at[k] - last[k]) * reach) / 2 / far);
    }
    const [x, y] = valuesAt(plot, at);
    const radius = [plot.frame.x, plot.frame.y].map(({ value }, k) => Math.abs(value(at[k] + reach) - value(at[k])));
    send({ action, phase, x, y, path, radius });
  };
}

/** What a press at this place begins, if anything. @param {Plot} plot @param {number[]} start @returns {Drag | null} */
function dragFrom(plot, start) {
  const { plane, pick } = plot.figure.layout.meta;
  const handle = !state.offline && handleAt(plot, start);
  if (handle) {
    const { meta } = handle.trace;
    const ids = [meta.ids?.[handle.index] ?? handle.index];
    const grip = [handle.x - start[0], handle.y - start[1]];
    return (at, phase) => {
      const [x, y] = valuesAt(plot, [at[0] + grip[0], at[1] + grip[1]]);
      send({ action: meta.handle, phase, x, y, ids, path: [] });
    };
  }
  const { ids } = describe(plot.figure, plot.frame, start);
  if (pick && ids.length && !state.offline) return (send({ action: pick, ids }), null);
  if (plane && !state.offline) return strokeDrag(plot, plane, start);
  return movesTau(plot) ? tauDrag(plot) : null;
}

/** @param {Plot} plot */
export function listen(plot) {
  const { element } = plot;
  /** @type {Drag | null} */
  let drag = null;

  /** @param {number[]} at */
  function move(at) {
    plot.pointer = at;
    redraw();
    if (drag) return drag(at, "move");
    const { ids, text } = describe(plot.figure, plot.frame, at);
    const { left, top } = element.getBoundingClientRect();
    const { plane, pick, tau } = plot.figure.layout.meta;
    light(ids, text ? { x: left + at[0], y: top + at[1], text } : null);
    const alongTau = { x: "ew-resize", y: "ns-resize" }[/** @type {"x"} */ (tau)] ?? "pointer";
    const otherwise = plane ? "crosshair" : movesTau(plot) ? alongTau : "";
    element.style.cursor = handleAt(plot, at) ? "grab" : pick && ids.length ? "pointer" : otherwise;
  }

  /** @param {number[]} at */
  function press(at) {
    move(at);
    drag = dragFrom(plot, at);
    if (!drag) return;
    light([]);
    startDrag();
    drag(at, "start");
  }

  function release() {
    if (!drag || !plot.pointer) return;
    drag(plot.pointer, "end");
    drag = null;
    endDrag();
  }

  function leave() {
    release();
    plot.pointer = null;
    plot.byKeys = false;
    light([]);
    redraw();
  }

  /** @param {PointerEvent} event */
  function place(event) {
    const { left, top } = element.getBoundingClientRect();
    plot.byKeys = false;
    return [event.clientX - left, event.clientY - top];
  }

  element.onpointerdown = (event) => {
    if (event.button !== 0 || drag) return;
    element.setPointerCapture(event.pointerId);
    press(place(event));
  };
  element.onpointermove = (event) => move(place(event));
  element.onpointerup = element.onpointercancel = release;
  element.onpointerleave = (event) => event.pointerType === "touch" || leave();
  element.onblur = () => plot.byKeys && leave();
  element.onkeydown = (event) => {
    const arrow = ARROWS[event.key];
    if (!arrow && event.key !== "Enter") return;
    const handles = tracesWith(plot, "handle");
    // After a click the keys stay the page's, so that a lecturer can go on to move σ.
    if (!plot.byKeys && !element.matches(":focus-visible")) return;
    event.preventDefault();
    if (arrow && movesTau(plot) && !handles.length) return nudge("tau", arrow[0] - arrow[1], event.shiftKey);
    const { left, right, top, bottom } = plot.frame;
    const centre = [(left + right) / 2, (top + bottom) / 2];
    const first = nearest(handles, plot.frame, centre, Infinity);
    const at = (plot.byKeys && plot.pointer) || (first ? [first.x, first.y] : centre);
    plot.byKeys = true;
    if (arrow) return move(inside(plot, at.map((value, k) => value + arrow[k] * (event.shiftKey ? 2 : 12))));
    if (drag) return release();
    press(at);
    if (!handleAt(plot, at)) release();
  };
}
