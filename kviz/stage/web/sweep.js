// Looks up what Python worked out for every threshold. Nothing here computes a statistic.
import { state } from "./state.js";

/** @import { Live, Sweep } from "./protocol.js" */

export const currentSweep = () => state.reply.scene?.sweep;
export const currentTau = () => Number(state.settings.tau) || 0;

/**
 * The number of thresholds at or above `tau`, which is its row.
 * @param {Sweep} sweep
 * @param {number} tau
 */
export function rowOf({ thresholds }, tau) {
  let low = 0;
  let high = thresholds.length;
  while (low < high) {
    const middle = (low + high) >> 1;
    if (thresholds[middle] >= tau) low = middle + 1;
    else high = middle;
  }
  return low;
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
 * The τ with the fewest digits that selects this row.
 * @param {Sweep} sweep
 * @param {number} row
 */
export function tauOfRow({ thresholds, range }, row) {
  const pad = (range[1] - range[0]) / 50;
  let high = thresholds[row - 1] ?? Infinity;
  let low = thresholds[row] ?? -Infinity;
  if (high === low) return high;
  if (high === Infinity) high = Math.max(range[1], low + pad);
  if (low === -Infinity) low = Math.min(range[0], high - pad);
  for (let digits = 1; digits <= 17; digits++) {
    const rounded = Number(((low + high) / 2).toPrecision(digits));
    if (rounded > low && rounded <= high) return rounded;
  }
  return high;
}

/**
 * The next τ at which the counts on screen change.
 * @param {Sweep} sweep
 * @param {number} tau
 * @param {number} direction 1 for up, −1 for down
 */
export function nextTau(sweep, tau, direction) {
  const { tp, fp } = sweep.columns;
  /** @param {number} row */
  const predictedPositive = (row) => (tp ? tp[row] + fp[row] : row);
  const start = rowOf(sweep, tau);
  for (let row = start; row >= 0 && row <= sweep.thresholds.length; row -= direction) {
    if (predictedPositive(row) !== predictedPositive(start)) return tauOfRow(sweep, row);
  }
  return tau;
}

/**
 * A dragged τ, rounded to about a thousandth of its range.
 * @param {Sweep} sweep
 * @param {number} tau
 */
export function roundTau({ range: [low, high] }, tau) {
  const unit = 10 ** Math.floor(Math.log10((high - low) / 500));
  return Number((Math.round(tau / unit) * unit).toPrecision(14));
}
