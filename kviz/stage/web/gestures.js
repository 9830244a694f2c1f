// A figure's gestures, by mouse, touch or keys: move τ, drag a handle, stroke the plane, pick an id.
import { changeSetting, send } from "./editing.js";
import { hitAt, nearestMark } from "./hits.js";
import { clamp } from "./numbers.js";
import { endDrag, startDrag } from "./sliders.js";
import { highlight, redraw } from "./state.js";
import { nudge } from "./stepping.js";
import { currentSweep, draggedTau, rowOf, tauOfRow } from "./sweep.js";
import { theme } from "./theme.js";

/** @import { Mark } from "./hits.js" */
/** @import { Event as StageEvent, TraceMeta } from "./protocol.js" */
/** @import { FlatFigure, Frame, Point } from "./types.js" */
/**
 * What gestures need of a plot. Its figure and frame change with each answer, even during a drag.
 * @typedef {object} Surface
 * @property {HTMLElement} element
 * @property {FlatFigure} figure
 * @property {Frame} frame
 * @property {Point | null} pointer
 * @property {boolean} byKeys whether the arrow keys move the pointer
 */
/** @typedef {(at: Point, phase: StageEvent["phase"]) => void} Drag */

const SWIPE_PIXELS = 6;
export const BRUSH_RADIUS = 20;
/** @type {Record<string, Point>} */
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };
const TAU_CURSORS = { x: "ew-resize", y: "ns-resize" };

/**
 * @param {Surface} surface
 * @param {keyof TraceMeta} key
 */
const tracesWith = (surface, key) => surface.figure.data.filter((trace) => trace.meta[key]);

/**
 * @param {Surface} surface
 * @param {Point} at
 */
const handleAt = (surface, at) =>
  nearestMark(tracesWith(surface, "handle"), surface.frame, at, 18 * theme.scale);

/** @param {Surface} surface */
function movesTau(surface) {
  if (!currentSweep()) return false;
  return Boolean(surface.figure.layout.meta.tau) || tracesWith(surface, "taus").length > 0;
}

/**
 * @param {Frame} frame
 * @param {Point} at
 */
const keptInside = ({ left, right, top, bottom }, [x, y]) => [clamp(x, left, right), clamp(y, top, bottom)];

/**
 * A pixel's place in the figure's data units.
 * @param {Surface} surface
 * @param {Point} at
 */
function valuesAt({ frame }, at) {
  const [x, y] = keptInside(frame, at);
  return [frame.x.value(x), frame.y.value(y)];
}

/**
 * @param {Surface} surface
 * @returns {Drag}
 */
function tauDrag(surface) {
  return (at) => {
    const sweep = currentSweep();
    if (!sweep) return;
    const axis = surface.figure.layout.meta.tau;
    if (axis) {
      const [x, y] = valuesAt(surface, at);
      return changeSetting("tau", draggedTau(sweep, axis === "x" ? x : y));
    }
    const vertex = nearestMark(tracesWith(surface, "taus"), surface.frame, at, Infinity);
    const tau = vertex?.trace.meta.taus?.[vertex.index];
    if (tau !== undefined) changeSetting("tau", tauOfRow(sweep, rowOf(sweep, tau)));
  };
}

/**
 * @param {Surface} surface
 * @param {string} action
 * @param {Point} start
 * @returns {Drag}
 */
function strokeDrag(surface, action, start) {
  const reach = BRUSH_RADIUS * theme.scale;
  const spacing = reach / 2; // even, so that a stroke does the same at any speed
  let last = start;
  return (at, phase) => {
    const path = phase === "start" ? [valuesAt(surface, at)] : [];
    const distanceLeft = () => Math.hypot(at[0] - last[0], at[1] - last[1]);
    for (let distance = distanceLeft(); distance >= spacing; distance = distanceLeft()) {
      last = last.map((from, k) => from + ((at[k] - from) * spacing) / distance);
      path.push(valuesAt(surface, last));
    }
    const [x, y] = valuesAt(surface, at);
    const scales = [surface.frame.x, surface.frame.y];
    const radius = scales.map((scale, k) => Math.abs(scale.value(at[k] + reach) - scale.value(at[k])));
    send({ action, phase, x, y, path, radius });
  };
}

/**
 * @param {Surface} surface
 * @param {Mark} handle
 * @param {Point} start
 * @returns {Drag}
 */
function handleDrag(surface, handle, start) {
  const { meta } = handle.trace;
  const ids = [meta.ids?.[handle.index] ?? handle.index];
  const grip = [handle.x - start[0], handle.y - start[1]];
  let hasMoved = false; // a click that does not move the handle changes nothing
  return (at, phase) => {
    if (!hasMoved && (phase !== "move" || Math.hypot(at[0] - start[0], at[1] - start[1]) < 2)) return;
    const [x, y] = valuesAt(surface, [at[0] + grip[0], at[1] + grip[1]]);
    send({ action: meta.handle, phase: hasMoved ? phase : "start", x, y, ids, path: [] });
    hasMoved = true;
  };
}

/**
 * Picks what is at this place, or gives the drag that a press there begins.
 * @param {Surface} surface
 * @param {Point} start
 * @returns {Drag | null}
 */
function beginGesture(surface, start) {
  const handle = handleAt(surface, start);
  if (handle) return handleDrag(surface, handle, start);
  const { plane, pick } = surface.figure.layout.meta;
  const { ids } = hitAt(surface.figure, surface.frame, start);
  if (pick && ids.length) {
    send({ action: pick, ids });
    return null;
  }
  if (plane) return strokeDrag(surface, plane, start);
  return movesTau(surface) ? tauDrag(surface) : null;
}

/**
 * @param {Surface} surface
 * @param {Point} at
 * @param {number[]} ids those at that place
 */
function cursorAt(surface, at, ids) {
  const { plane, pick, tau } = surface.figure.layout.meta;
  if (handleAt(surface, at)) return "grab";
  if (pick && ids.length) return "pointer";
  if (plane) return "crosshair";
  if (!movesTau(surface)) return "";
  return tau ? TAU_CURSORS[tau] : "pointer";
}

/**
 * The keys take the pointer to the most central handle at first, or else to the centre.
 * @param {Surface} surface
 * @returns {Point}
 */
function keyPointer(surface) {
  if (surface.byKeys && surface.pointer) return surface.pointer;
  const { left, right, top, bottom } = surface.frame;
  const centre = [(left + right) / 2, (top + bottom) / 2];
  const handle = nearestMark(tracesWith(surface, "handle"), surface.frame, centre, Infinity);
  return handle ? [handle.x, handle.y] : centre;
}

/**
 * A finger on a handle, or with a brush, drags at once. Any other may be the start of a scroll.
 * @param {Surface} surface
 * @param {Point} at
 */
const holdsFinger = (surface, at) => Boolean(surface.figure.layout.meta.brush || handleAt(surface, at));

/** @param {Surface} surface */
export function listenForGestures(surface) {
  const { element } = surface;
  /** @type {Drag | null} */
  let drag = null;
  /** @type {Point | null} where a finger came down that may yet scroll the page */
  let waitingTouch = null;

  /** @param {Point} at */
  function move(at) {
    surface.pointer = at;
    redraw();
    if (drag) return drag(at, "move");
    const { ids, text } = hitAt(surface.figure, surface.frame, at);
    const { left, top } = element.getBoundingClientRect();
    highlight(ids, text ? { x: left + at[0], y: top + at[1], text } : null);
    element.style.cursor = cursorAt(surface, at, ids);
  }

  /** @param {Point} at */
  function press(at) {
    move(at);
    drag = beginGesture(surface, at);
    if (!drag) return;
    highlight([]);
    startDrag();
    drag(at, "start");
  }

  function pressWaitingTouch() {
    if (waitingTouch) press(waitingTouch);
    waitingTouch = null;
  }

  function release() {
    if (!drag || !surface.pointer) return;
    drag(surface.pointer, "end");
    drag = null;
    endDrag();
  }

  function leave() {
    release();
    surface.pointer = null;
    surface.byKeys = false;
    highlight([]);
    redraw();
  }

  /**
   * Takes the pointer over from the keys, and gives its place.
   * @param {PointerEvent} event
   */
  function followPointer(event) {
    const { left, top } = element.getBoundingClientRect();
    surface.byKeys = false;
    return [event.clientX - left, event.clientY - top];
  }

  element.onpointerdown = (event) => {
    if (event.button !== 0 || drag) return;
    element.setPointerCapture(event.pointerId);
    const at = followPointer(event);
    if (event.pointerType === "touch" && !holdsFinger(surface, at)) waitingTouch = at;
    else press(at);
  };
  element.onpointermove = (event) => {
    const at = followPointer(event);
    if (waitingTouch) {
      const across = Math.abs(at[0] - waitingTouch[0]);
      if (across < SWIPE_PIXELS || across < Math.abs(at[1] - waitingTouch[1])) return;
      pressWaitingTouch();
    }
    move(at);
  };
  element.onpointerup = () => {
    pressWaitingTouch();
    release();
  };
  element.onpointercancel = () => {
    waitingTouch = null;
    leave();
  };
  element.addEventListener(
    "touchstart",
    (event) => {
      if (drag) event.preventDefault(); // or the browser would take a vertical drag for scrolling
    },
    { passive: false },
  );
  element.onpointerleave = (event) => {
    if (event.pointerType !== "touch") leave();
  };
  element.onblur = () => {
    if (surface.byKeys) leave();
  };
  element.onkeydown = (event) => {
    const arrow = ARROWS[event.key];
    if (!arrow && event.key !== "Enter") return;
    // After a click the keys stay the page's, so that a lecturer can go on to move σ.
    if (!surface.byKeys && !element.matches(":focus-visible")) return;
    event.preventDefault();
    if (arrow && movesTau(surface) && !tracesWith(surface, "handle").length) {
      return nudge("tau", arrow[0] - arrow[1], event.shiftKey);
    }
    const at = keyPointer(surface);
    surface.byKeys = true;
    if (arrow) {
      const step = event.shiftKey ? 2 : 12;
      move(keptInside(surface.frame, [at[0] + arrow[0] * step, at[1] + arrow[1] * step]));
    } else if (drag) {
      release();
    } else {
      press(at);
      if (!handleAt(surface, at)) release();
    }
  };
}
