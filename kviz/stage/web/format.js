// Writes numbers exactly as kviz/stage/number_formats.py does, and reads them back.

const SUPERSCRIPT = "⁰¹²³⁴⁵⁶⁷⁸⁹";
const WHOLE_NUMBER = new Intl.NumberFormat("en", { maximumFractionDigits: 0 });
const MINUS_OF_ZERO = /^-(?=[0.]+%?$)/;
const DECIMAL = /^([+-]?(?:\d+\.?\d*|\.\d+))(?:e([+-]?\d+))?\s*(%?)$/i;
const THOUSANDS = /^[+-]?[1-9]\d{0,2}(,\d{3})+$/;
const POWER_OF_TEN = /^([+-]?)10(⁻?[⁰¹²³⁴⁵⁶⁷⁸⁹]+)$/;

/**
 * At most so many significant digits, with an exponent only when it is shorter.
 * @param {number} value
 */
export function significant(value, digits = 3) {
  const size = Math.abs(value);
  const rounded = Number(value.toPrecision(digits));
  const needsExponent = size > 0 && (size < 1e-3 || size >= 1e6);
  return needsExponent ? rounded.toExponential().replace("e+", "e") : String(rounded);
}

/**
 * A share that falls short of 1 gets the digits that show it.
 * @param {number} value
 * @param {number} digits
 * @param {number} scale 100 for a percentage, and otherwise 1
 * @returns {string}
 */
function fixed(value, digits, scale) {
  const text = (scale * value).toFixed(digits);
  const isFine = digits > (scale === 1 ? 1 : 0);
  const roundsUpToOne = value < 0.999995 && Number(text) === scale;
  return isFine && roundsUpToOne ? fixed(value, digits + 1, scale) : text;
}

/**
 * @param {number} value
 * @param {string} form
 */
function formatFinite(value, form) {
  const digits = Number(form.match(/\d+/)?.[0] ?? 0);
  if (form === "d") return WHOLE_NUMBER.format(value);
  if (form.endsWith("%") && Math.abs(value) < 1e7) return `${fixed(value, digits, 100)}%`;
  if (form.endsWith("f") && Math.abs(value) < 1e7) return fixed(value, digits, 1);
  return significant(value, digits || 3);
}

/**
 * @param {number | null | undefined} value
 * @param {string} form d, .3f, +.3f, .3g or .1%, as in Python
 * @returns {string}
 */
export function format(value, form = ".3g") {
  if (value === null || value === undefined || Number.isNaN(value)) return "undefined";
  if (form.startsWith("+")) return (value > 0 ? "+" : "") + format(value, form.slice(1));
  if (!Number.isFinite(value)) return value > 0 ? "∞" : "−∞";
  return formatFinite(value, form).replace(MINUS_OF_ZERO, "").replaceAll("-", "−");
}

/** @param {number} exponent */
export function powerOfTen(exponent) {
  if (exponent >= -2 && exponent <= 3) return significant(10 ** exponent);
  const raised = [...String(exponent)].map((digit) => SUPERSCRIPT[Number(digit)] ?? "⁻");
  return `10${raised.join("")}`;
}

/**
 * Reads a number in any form that kviz prints, or with a decimal comma. Any other text gives NaN.
 * So does "1,250" unless the number must be whole, because it could be 1250 or 1.25.
 * @param {string} typed
 */
export function readNumber(typed, { whole = false } = {}) {
  const text = typed.trim().replaceAll("−", "-");
  if (/^[+-]?∞$/.test(text)) return text.startsWith("-") ? -Infinity : Infinity;
  if (THOUSANDS.test(text)) return whole ? Number(text.replaceAll(",", "")) : NaN;
  const power = POWER_OF_TEN.exec(text);
  if (power) return readNumber(`${power[1]}1e${power[2].normalize("NFKC")}`);
  const parts = DECIMAL.exec(text.replace(",", "."));
  if (!parts) return NaN;
  const [, digits, exponent = "0", percent] = parts;
  const number = Number(`${digits}e${Number(exponent) - (percent ? 2 : 0)}`);
  return Number.isFinite(number) ? number : NaN;
}

/**
 * The day in this browser's time zone, such as "2026-03-04".
 * @param {number} time
 */
export function localDate(time) {
  const shifted = time - 60_000 * new Date(time).getTimezoneOffset();
  return new Date(shifted).toISOString().slice(0, "YYYY-MM-DD".length);
}
