// Moves a slider's setting without the pointer: by steps, or by playing it across its range.
import { requestAnswer } from "./client.js";
import { changeSetting } from "./editing.js";
import { clamp } from "./numbers.js";
import { redraw, state, update } from "./state.js";
import { currentSweep, currentTau, draggedTau, nextTau, rowOf, tauOfRow } from "./sweep.js";

/** @import { Node, Slider, Sweep } from "./protocol.js" */
/**
 * The way that Play takes.
 * @typedef {object} Course
 * @property {number} start the share of the way at which it starts
 * @property {number} seconds for the whole way
 * @property {(share: number) => number | null} valueAt null if there is no longer anything to play
 */

const REDUCED_MOTION = matchMedia("(prefers-reduced-motion: reduce)"); // playing then shows one still a second
const FEW_THRESHOLDS = 30; // with no more than these, every step of τ is a fine one

/**
 * @param {Node | undefined} node
 * @returns {Slider[]}
 */
function slidersIn(node) {
  if (!node || typeof node !== "object") return [];
  if (Array.isArray(node)) return node.flatMap(slidersIn);
  return node.kind === "slider" ? [node] : slidersIn(node.children);
}

/** The sliders of the open view, wherever they stand. */
function allSliders() {
  const { controls, tools, scene, hidden } = state.reply;
  return [controls, hidden, tools, scene?.panels.map((panel) => panel.body)].flatMap(slidersIn);
}

/** @param {string} name */
const sliderOf = (name) => allSliders().find(({ setting }) => setting === name);

/**
 * The nearest value at which a slider stops.
 * @param {Slider} slider
 * @param {number} value
 */
export function snap({ low, high, log, whole, step }, value) {
  const unit = whole ? 1 : (step ?? 10 ** Math.floor(Math.log10((high - low) / 100 || 1)));
  const rounded = Number(log ? value.toPrecision(2) : (Math.round(value / unit) * unit).toPrecision(12));
  return clamp(whole ? Math.round(rounded) : rounded, low, high);
}

/**
 * @param {Sweep} sweep
 * @param {number} steps
 * @param {boolean} fine
 */
function steppedTau(sweep, steps, fine) {
  const hasFewScores = !sweep.gaps && sweep.thresholds.length <= FEW_THRESHOLDS;
  if (fine || hasFewScores) return nextTau(sweep, currentTau(), Math.sign(steps));
  const tau = Number(state.settings.tau) || 0; // which may still be waiting for its row
  const [low, high] = sweep.range;
  const moved = sweep.log ? tau * (high / low) ** (steps / 100) : tau + (steps * (high - low)) / 100;
  const next = draggedTau(sweep, clamp(moved, low, high));
  return next === tau ? nextTau(sweep, currentTau(), Math.sign(steps)) : next;
}

/**
 * @param {Slider} slider
 * @param {number} steps
 */
function steppedValue(slider, steps) {
  const value = Number(state.settings[slider.setting]);
  const stops = state.reply.stops?.[slider.setting];
  if (stops) return stops[clamp(stops.indexOf(value) + steps, 0, stops.length - 1)];
  const step = slider.step ?? (slider.whole ? 1 : (slider.high - slider.low) / 100);
  let next = slider.log ? 10 ** (Math.round(10 * Math.log10(value) + steps) / 10) : value + steps * step;
  if (slider.whole && Math.abs(next - value) < 1) next = value + Math.sign(steps);
  return snap(slider, next);
}

/**
 * Moves a setting by so many steps. A `fine` step of τ passes exactly one score.
 * @param {string} name
 * @param {number} steps
 */
export function nudge(name, steps, fine = false) {
  const sweep = currentSweep();
  if (name === "tau" && sweep) return changeSetting("tau", steppedTau(sweep, steps, fine));
  const slider = sliderOf(name);
  if (slider) changeSetting(name, steppedValue(slider, steps));
}

export function stopPlaying() {
  if (!state.playing) return;
  update({ playing: null });
  requestAnswer();
}

/**
 * @param {Slider} slider
 * @returns {Course}
 */
function sliderCourse(slider) {
  const position = slider.log ? Math.log10 : Number;
  const low = position(slider.low);
  const high = position(slider.high);
  const now = position(Number(state.settings[slider.setting]));
  return {
    start: now >= high ? 0 : Math.max(0, (now - low) / (high - low)),
    seconds: slider.play ?? NaN,
    valueAt(share) {
      const place = low + share * (high - low);
      return snap(slider, slider.log ? 10 ** place : place);
    },
  };
}

/**
 * τ moves through the rows of the sweep, which may be replaced on the way.
 * @param {Sweep} sweep
 * @returns {Course}
 */
function tauCourse(sweep) {
  const rows = sweep.thresholds.length;
  const row = rowOf(sweep, currentTau());
  return {
    start: row >= rows || currentTau() === sweep.home ? 0 : row / rows,
    seconds: Math.min(0.9 * rows, 9),
    valueAt(share) {
      const latest = currentSweep();
      return latest ? tauOfRow(latest, Math.floor(share * latest.thresholds.length)) : null;
    },
  };
}

/** @type {Course | null} */
let latestCourse = null;

/**
 * @param {string} name
 * @param {Course} course
 */
function play(name, course) {
  const began = performance.now();
  latestCourse = course;
  update({ playing: name, moves: state.moves + 1 });
  function advance() {
    if (state.playing !== name || latestCourse !== course) return;
    const elapsed = (performance.now() - began) / 1000;
    const seconds = REDUCED_MOTION.matches ? Math.floor(elapsed) : elapsed;
    const share = Math.min(1, course.start + seconds / course.seconds);
    const value = course.valueAt(share);
    if (value === null) return stopPlaying();
    if (value !== state.settings[name]) changeSetting(name, value);
    if (share < 1) requestAnimationFrame(advance);
    else stopPlaying();
  }
  advance();
  redraw();
}

/** The setting that the space bar plays. */
function mainSetting() {
  return currentSweep() ? "tau" : allSliders().find((slider) => slider.play)?.setting;
}

/** Plays on from where the setting stands, or from the start if it is at the end. */
export function togglePlay(name = mainSetting()) {
  const wasPlaying = state.playing === name;
  stopPlaying();
  if (wasPlaying || !name) return;
  const slider = sliderOf(name);
  const sweep = currentSweep();
  if (slider) play(name, sliderCourse(slider));
  else if (sweep) play(name, tauCourse(sweep));
}
