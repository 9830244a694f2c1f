// Looks up what Python worked out for every threshold. Nothing here computes a statistic.
import { format, readNumber } from "./format.js";
import { state } from "./state.js";

/** @import { Live, Sweep } from "./protocol.js" */

const LEAST_TAU_DIGITS = 4;
const ALL_DIGITS = 17; // enough to tell any two numbers apart
const MOST_PROBABILITY_DIGITS = 12; // the digits after these depend on the machine's exp and log

export const currentSweep = () => state.reply.scene?.sweep;

/** The τ on screen. One whose row the browser lacks waits for the server's answer. */
export function currentTau() {
  const tau = Number(state.settings.tau) || 0;
  const sweep = currentSweep();
  return sweep?.gaps && isInGap(sweep, tau) ? sweep.gaps.tau : tau;
}

/**
 * The number of thresholds that are predicted positive at `tau`, which is its row.
 * @param {Sweep} sweep
 * @param {number} tau
 */
export function rowOf({ thresholds, sign }, tau) {
  let low = 0;
  let high = thresholds.length;
  while (low < high) {
    const middle = (low + high) >> 1;
    if (sign * thresholds[middle] >= sign * tau) low = middle + 1;
    else high = middle;
  }
  return low;
}

/**
 * The highest score that a row predicts negative, or the lowest if low scores are positive.
 * @param {Sweep} sweep
 * @param {number} row
 * @returns {number | undefined}
 */
const nextScore = ({ thresholds, gaps }, row) => (gaps?.next_scores ?? thresholds)[row];

/**
 * Whether the row of this τ was left out of a long sweep.
 * @param {Sweep} sweep
 * @param {number} tau
 */
function isInGap(sweep, tau) {
  return sweep.sign * (nextScore(sweep, rowOf(sweep, tau)) ?? NaN) >= sweep.sign * tau;
}

/**
 * τ as the screen gives it.
 * @param {number} tau
 */
export function shownFromTau(tau) {
  const [a, b] = currentSweep()?.sigmoid ?? [0, 0];
  return a ? 1 / (1 + Math.exp(-a * tau - b)) : tau;
}

/**
 * The τ that the screen gives as `shown`.
 * @param {number} shown
 */
export function tauFromShown(shown) {
  const [a, b] = currentSweep()?.sigmoid ?? [0, 0];
  return a ? (Math.log(shown / (1 - shown)) - b) / a : shown;
}

/**
 * `shown` in the fewest digits that `read` takes back to τ's row, or null if there are none.
 * Rounding does not put τ on a score.
 * @param {Sweep} sweep
 * @param {number} tau
 * @param {{shown: number, read: (shown: number) => number, mostDigits: number}} scale
 */
function textInRow(sweep, tau, { shown, read, mostDigits }) {
  const row = rowOf(sweep, tau);
  for (let digits = LEAST_TAU_DIGITS; digits <= mostDigits; digits++) {
    const typed = read(Number(shown.toPrecision(digits)));
    const staysInRow =
      typed !== sweep.thresholds[row - 1] &&
      rowOf(sweep, typed) === row &&
      !isInGap(sweep, typed) &&
      !isInGap(sweep, tau);
    if (typed === tau || staysInRow) return format(shown, `.${digits}g`);
  }
  return null;
}

/**
 * τ as every part of the screen gives it. Typed back, it gives the same counts.
 * Where probabilities are too close to 0 or 1 to tell rows apart, it is given as a score, and says so.
 * @param {number} tau
 */
export function tauText(tau) {
  const sweep = currentSweep();
  if (!sweep) return format(tau, `.${LEAST_TAU_DIGITS}g`);
  const score = textInRow(sweep, tau, { shown: tau, read: Number, mostDigits: ALL_DIGITS }) ?? "";
  if (!sweep.sigmoid?.[0]) return score;
  const scale = { shown: shownFromTau(tau), read: tauFromShown, mostDigits: MOST_PROBABILITY_DIGITS };
  return textInRow(sweep, tau, scale) ?? `${score} (score)`;
}

/**
 * The τ that `tauText` gives as this text, or NaN.
 * @param {string} text
 */
export function tauFromText(text) {
  const score = text.replace(/\(?score\)?\s*$/, "");
  return score === text ? tauFromShown(readNumber(text)) : readNumber(score);
}

/**
 * @param {unknown} value
 * @returns {value is Live}
 */
export function isLive(value) {
  return typeof value === "object" && value !== null && "$" in value && typeof value.$ === "string";
}

/**
 * A plain value as it is, and a column's name as its value at the current τ.
 * @template {number | null | undefined} Plain
 * @param {Plain | Live} value
 * @returns {Plain | number}
 */
export function valueAtTau(value) {
  if (!isLive(value)) return value;
  const tau = currentTau();
  if (value.$ === "tau") return tau;
  if (value.$ === "tau_shown") return shownFromTau(tau);
  const sweep = currentSweep();
  return sweep?.columns[value.$]?.[rowOf(sweep, tau)] ?? NaN;
}

/**
 * A short τ that selects this row. It equals a score only if no number lies between the row's two scores.
 * @param {Sweep} sweep
 * @param {number} row
 */
export function tauOfRow(sweep, row) {
  const { thresholds, range, sign, log } = sweep;
  const size = Math.max(Math.abs(range[0]), Math.abs(range[1]));
  const pad = Math.max((range[1] - range[0]) / 50, 4 * Number.EPSILON * size);
  const last = thresholds[row - 1] ?? sign * Infinity;
  const next = nextScore(sweep, row) ?? -sign * Infinity;
  if (last === next) return last;
  let high = Math.max(last, next);
  let low = Math.min(last, next);
  if (log && low === -Infinity && range[0] < high) low = range[0];
  if (high === Infinity) high = Math.max(range[1], low + pad);
  if (low === -Infinity) low = Math.min(range[0], high - pad);
  for (let digits = 1; digits <= ALL_DIGITS; digits++) {
    const rounded = Number((low / 2 + high / 2).toPrecision(digits));
    if (rounded > low && rounded < high) return rounded;
  }
  return sign > 0 ? high : low;
}

/**
 * The next τ at which the counts on screen change. It stops before a gap, and the server then sends more rows.
 * @param {Sweep} sweep
 * @param {number} tau
 * @param {number} direction 1 for up, −1 for down
 */
export function nextTau(sweep, tau, direction) {
  const { tp, fp } = sweep.columns;
  /** @param {number} row */
  const predictedPositive = (row) => (tp ? tp[row] + fp[row] : row);
  const start = rowOf(sweep, tau);
  for (let row = start; row >= 0 && row <= sweep.thresholds.length; row -= direction * sweep.sign) {
    if (predictedPositive(row) === predictedPositive(start)) continue;
    const previous = row + direction * sweep.sign;
    const upper = Math.min(row, previous);
    const isAcrossGap = nextScore(sweep, upper) !== sweep.thresholds[upper];
    if (!isAcrossGap) return tauOfRow(sweep, row);
    return previous === start ? tau : tauOfRow(sweep, previous);
  }
  return tau;
}

/**
 * A τ, rounded to about a thousandth of its range. If that is a score, τ goes just past it.
 * @param {Sweep} sweep
 * @param {number} tau
 */
export function roundTau(sweep, tau) {
  const [low, high] = sweep.range;
  const length = sweep.log ? tau * Math.log(high / low) : high - low; // of the axis, at its scale near τ
  const unit = 10 ** Math.floor(Math.log10(length / 500));
  /** @param {number} value */
  const tidy = (value) => Number(value.toPrecision(14));
  const canRound = unit > 1e-12 * Math.abs(tau);
  const rounded = canRound ? tidy(Math.round(tau / unit) * unit) : tau;
  const row = rowOf(sweep, rounded);
  if (sweep.thresholds[row - 1] !== rounded) return rounded;
  const justPast = tidy(rounded - (sweep.sign * unit) / 10);
  const staysInRow = rowOf(sweep, justPast) === row && !isInGap(sweep, justPast);
  return justPast !== rounded && staysInRow ? justPast : tauOfRow(sweep, row);
}

/**
 * A dragged τ. It is rounded, and goes from a gap to the nearer row, so that it never waits for the server.
 * @param {Sweep} sweep
 * @param {number} tau
 */
export function draggedTau(sweep, tau) {
  const rounded = roundTau(sweep, tau);
  if (!isInGap(sweep, rounded)) return rounded;
  const row = rowOf(sweep, rounded);
  const [toStart, toEnd] = [nextScore(sweep, row), sweep.thresholds[row]].map((edge) =>
    Math.abs(Number(edge) - tau),
  );
  return tauOfRow(sweep, toStart <= toEnd ? row : row + 1);
}
