// Looks up what Python worked out for every threshold. Nothing here computes a statistic.
import { state } from "./state.js";

export const currentSweep = () => state.reply.scene?.sweep;
export const tau = () => Number(state.settings.tau) || 0;

/** The number of thresholds at or above `value`, which is its row. @param {number} value */
export function rowOf(value) {
  const { thresholds } = currentSweep();
  let [low, high] = [0, thresholds.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (thresholds[middle] >= value) low = middle + 1;
    else high = middle;
  }
  return low;
}

/** τ as the screen gives it. @param {number} value */
export function shown(value) {
  const [a, b] = currentSweep()?.sigmoid ?? [];
  return a ? 1 / (1 + Math.exp(-a * value - b)) : value;
}

/** The τ that the screen gives as `value`. @param {number} value */
export function unshown(value) {
  const [a, b] = currentSweep()?.sigmoid ?? [];
  return a ? (Math.log(value / (1 - value)) - b) / a : value;
}

/** @param {any} value */
export const isLive = (value) => typeof value?.$ === "string";

/** A plain value as it is, and a column's name as its value at τ. @param {any} value */
export function look(value) {
  if (!isLive(value)) return value;
  if (value.$ === "tau") return tau();
  if (value.$ === "tau_shown") return shown(tau());
  return currentSweep()?.columns[value.$]?.[rowOf(tau())] ?? NaN;
}

/** The τ with the fewest digits that selects this row. @param {number} row */
export function tauOfRow(row) {
  const { thresholds, range } = currentSweep();
  const pad = (range[1] - range[0]) / 50;
  let [high, low] = [thresholds[row - 1] ?? Infinity, thresholds[row] ?? -Infinity];
  if (high === low) return high;
  if (high === Infinity) high = Math.max(range[1], low + pad);
  if (low === -Infinity) low = Math.min(range[0], high - pad);
  for (let digits = 1; digits <= 17; digits++) {
    const rounded = Number(((low + high) / 2).toPrecision(digits));
    if (rounded > low && rounded <= high) return rounded;
  }
  return high;
}

/** The next τ, up (1) or down (−1), at which the counts on screen change. @param {number} direction */
export function nextTau(direction) {
  const { thresholds, columns } = currentSweep();
  const predicted = (/** @type {number} */ row) => (columns.tp ? columns.tp[row] + columns.fp[row] : row);
  const start = rowOf(tau());
  for (let row = start; row >= 0 && row <= thresholds.length; row -= direction) {
    if (predicted(row) !== predicted(start)) return tauOfRow(row);
  }
  return tau();
}

/** A dragged τ, rounded to about a thousandth of its range. @param {number} value */
export function tidyTau(value) {
  const [low, high] = currentSweep().range;
  const unit = 10 ** Math.floor(Math.log10((high - low) / 500));
  return Number((Math.round(value / unit) * unit).toPrecision(14));
}
