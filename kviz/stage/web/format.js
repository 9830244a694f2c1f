// Numbers as text.

const SUPERSCRIPT = "⁰¹²³⁴⁵⁶⁷⁸⁹";
const whole = new Intl.NumberFormat("en", { maximumFractionDigits: 0 });

/** At most so many significant digits, with an exponent only when it is shorter. @param {number} value */
export function brief(value, digits = 3) {
  const size = Math.abs(value);
  const rounded = Number(value.toPrecision(digits));
  return size && (size < 1e-3 || size >= 1e6) ? rounded.toExponential().replace("e+", "e") : String(rounded);
}

/** A share that falls short of 1 gets the digits that show it. @param {number} value @param {number} digits */
function fixed(value, digits) {
  const text = value.toFixed(digits);
  return digits > 1 && value < 0.999995 && Number(text) === 1 ? fixed(value, digits + 1) : text;
}

/** @param {number|null|undefined} value @param {string} form d, .3f, +.3f, .3g or .1%, as in Python @returns {string} */
export function format(value, form = ".3g") {
  if (value === null || value === undefined || Number.isNaN(value)) return "undefined";
  if (form.startsWith("+")) return (value > 0 ? "+" : "") + format(value, form.slice(1));
  if (!Number.isFinite(value)) return value > 0 ? "∞" : "−∞";
  const digits = Number(form.match(/\d+/)?.[0] ?? 0);
  let text = brief(value, digits || 3);
  if (form === "d") text = whole.format(value);
  else if (form.endsWith("%")) text = `${(100 * value).toFixed(digits)}%`;
  else if (form.endsWith("f") && Math.abs(value) < 1e7) text = fixed(value, digits);
  return text.replace(/^-(?=[0.]+%?$)/, "").replaceAll("-", "−");
}

/** @param {number} exponent */
export function powerOfTen(exponent) {
  if (exponent >= -2 && exponent <= 3) return brief(10 ** exponent);
  return `10${[...String(exponent)].map((digit) => SUPERSCRIPT[Number(digit)] ?? "⁻").join("")}`;
}
