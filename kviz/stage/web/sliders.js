// Sliders: dragged, typed, stepped by keys, and played.
import { h } from "./dom.js";
import { brief } from "./format.js";
import { ask, change } from "./link.js";
import { redraw, state, tell } from "./state.js";
import { currentSweep, nextTau, rowOf, shown, tau, tauOfRow, tidyTau, unshown } from "./sweep.js";

/** @type {Record<string, number>} */
const KEY_STEPS = { ArrowRight: 1, ArrowUp: 1, ArrowLeft: -1, ArrowDown: -1, PageUp: 5, PageDown: -5 };
const REDUCED_MOTION = matchMedia("(prefers-reduced-motion: reduce)"); // playing then shows one still a second

export function startDrag() {
  stop();
  state.dragging = true;
}

export function endDrag() {
  if (!state.dragging) return;
  state.dragging = false;
  ask();
}

/** The sliders of the open view, wherever they stand. @param {any} node @returns {any[]} */
function slidersIn(node) {
  if (Array.isArray(node)) return node.flatMap(slidersIn);
  return node?.kind === "slider" ? [node] : node?.children ? slidersIn(node.children) : [];
}

function sliders() {
  const { controls, tools, scene, hidden } = state.reply;
  return slidersIn([controls, hidden, tools, scene?.panels.map((/** @type {any} */ panel) => panel.body)]);
}

/** @param {any} spec @param {number} value */
function tidy({ low, high, log, whole, step }, value) {
  const unit = whole ? 1 : (step ?? 10 ** Math.floor(Math.log10((high - low) / 100 || 1)));
  const rounded = log ? Number(value.toPrecision(2)) : Number((Math.round(value / unit) * unit).toPrecision(12));
  return Math.max(low, Math.min(high, whole ? Math.round(rounded) : rounded));
}

/** Move a setting by so many steps. A `fine` step of τ passes exactly one score. @param {string} name @param {number} steps */
export function nudge(name, steps, fine = false) {
  if (name === "tau" && currentSweep()) {
    const { range: [low, high], thresholds } = currentSweep();
    const next = Math.max(low, Math.min(high, tidyTau(tau() + (steps * (high - low)) / 100)));
    return change("settings", "tau", fine || thresholds.length <= 30 ? nextTau(Math.sign(steps)) : next);
  }
  const spec = sliders().find(({ setting }) => setting === name);
  if (!spec) return;
  const value = Number(state.settings[name]);
  const step = spec.step ?? (spec.whole ? 1 : (spec.high - spec.low) / 100);
  let next = spec.log ? 10 ** (Math.round(10 * Math.log10(value) + steps) / 10) : value + steps * step;
  if (spec.whole && Math.abs(next - value) < 1) next = value + Math.sign(steps);
  change("settings", name, tidy(spec, next));
}

function stop() {
  if (!state.playing) return;
  state.playing = null;
  ask();
}

let run = 0;

/** Plays on from where the setting stands, or from the start if it is at the end. @param {string} name */
export function togglePlay(name = currentSweep() ? "tau" : sliders().find(({ play }) => play)?.setting) {
  const wasPlaying = state.playing === name;
  stop();
  if (wasPlaying || !name) return;
  const spec = sliders().find(({ setting }) => setting === name);
  const rows = spec ? 0 : currentSweep().thresholds.length;
  const [low, high, now] = spec ? [spec.low, spec.high, Number(state.settings[name])].map(spec.log ? Math.log10 : Number) : [0, rows, rowOf(tau())];
  const seconds = spec ? spec.play : Math.min(0.9 * rows, 9);
  const from = now >= high || (!spec && tau() === currentSweep().home) ? 0 : Math.max(0, (now - low) / (high - low));
  const [began, mine] = [performance.now(), ++run];
  state.playing = name;
  (function frame() {
    if (state.playing !== name || mine !== run) return;
    if (!spec && !currentSweep()) return stop();
    const elapsed = (performance.now() - began) / 1000;
    const share = Math.min(1, from + (REDUCED_MOTION.matches ? Math.floor(elapsed) : elapsed) / seconds);
    const place = low + share * (high - low);
    const value = spec ? tidy(spec, spec.log ? 10 ** place : place) : tauOfRow(Math.floor(share * currentSweep().thresholds.length));
    if (value !== state.settings[name]) change("settings", name, value);
    if (share < 1) requestAnimationFrame(frame);
    else stop();
  })();
  redraw();
}

/** @param {string} name @param {string} label @param {number} forward the direction in which playing goes */
function transport(name, label, forward) {
  const playing = state.playing === name;
  const step = (/** @type {number} */ direction, /** @type {string} */ glyph, /** @type {string} */ words) =>
    h("button", { "data-step": direction, "aria-label": `${words} ${label}`, title: `${words} ${label}`, onclick: () => (stop(), nudge(name, direction, true)) }, glyph);
  const play = { "data-play": name, "aria-label": `${playing ? "Pause" : "Play"} ${label}`, onclick: () => togglePlay(name) };
  const [lower, raise] = forward > 0 ? ["Step back", "Step on"] : ["Lower", "Raise"];
  return h("div", { class: "transport" }, step(-1, "‹", lower), h("button", play, playing ? "❚❚ Pause" : "▶\ufe0e Play"), step(1, "›", raise));
}

/** @param {any} spec @param {any} label @param {any} note */
export function slider(spec, label, note) {
  const isTau = spec.kind === "threshold";
  const name = spec.setting;
  const value = Number(state.settings[name] ?? NaN);
  const [low, high] = isTau ? (currentSweep()?.range ?? [-1, 1]) : [spec.low, spec.high];
  const [least, most] = !isTau ? spec.limits : currentSweep()?.sigmoid ? [0, 1] : [-Infinity, Infinity];
  const position = spec.log ? Math.log10 : Number;
  const share = Math.max(0, Math.min(1, (position(value) - position(low)) / (position(high) - position(low)))) || 0;
  const words = !Number.isFinite(value) ? "" : spec.whole ? String(value) : brief(isTau ? shown(value) : value, 4);
  const disabled = isTau && !currentSweep();

  const onkeydown = (/** @type {any} */ event) => {
    const steps = KEY_STEPS[event.key];
    if (!steps || (event.target.type === "number" && /Left|Right/.test(event.key))) return;
    event.preventDefault();
    event.target.typing = false;
    stop();
    nudge(name, steps, event.shiftKey);
  };
  const track = h("input", {
    type: "range", "data-setting": name, "aria-label": spec.label, "aria-valuetext": words, disabled, onkeydown,
    min: position(low), max: position(high), step: spec.log || isTau ? "any" : spec.whole ? 1 : (spec.step ?? "any"),
    style: `--filled:${100 * share}%`, ...(Number.isFinite(value) && { value: position(value) }),
    onpointerdown: startDrag,
    oninput({ target }) {
      const dragged = spec.log ? 10 ** target.valueAsNumber : target.valueAsNumber;
      const next = isTau ? tidyTau(dragged) : tidy(spec, dragged);
      if (next !== value) change("settings", name, next);
    },
  });
  const box = h("input", {
    type: "number", step: "any", "data-typed": name, "aria-label": `${spec.label}, typed`, value: words, disabled, onkeydown,
    oninput: ({ target }) => (target.typing = true),
    onblur: ({ target }) => ((target.typing = false), redraw()),
    onchange({ target }) {
      const typed = target.valueAsNumber;
      target.typing = false;
      stop();
      if (typed >= least && typed <= most && (!spec.whole || Number.isInteger(typed))) {
        return change("settings", name, isTau ? unshown(typed) : typed);
      }
      const bounds = Number.isFinite(most) ? ` from ${brief(least)} to ${brief(most)}` : "";
      tell(`${spec.label} must be a ${spec.whole ? "whole " : ""}number${bounds}. It stays at ${words}.`, true);
    },
  });
  const buttons = (isTau ? !disabled : spec.play) && transport(name, spec.label, isTau ? -1 : 1);
  return [label, track, box, buttons, note];
}
