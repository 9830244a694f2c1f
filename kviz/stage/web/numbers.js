// Arithmetic that several modules need.

/**
 * The nearest number to `value` from `low` to `high`. NaN stays NaN.
 * @param {number} value
 * @param {number} low
 * @param {number} high
 */
export const clamp = (value, low, high) => Math.max(low, Math.min(high, value));

/**
 * @param {number[]} values
 * @param {number} wanted
 */
export const nearestOf = (values, wanted) =>
  values.reduce((best, value) => (Math.abs(value - wanted) < Math.abs(best - wanted) ? value : best));
