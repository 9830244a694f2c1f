// Reads a number as a student writes it. kviz/practice/inputs.py takes the same forms.
const DECIMAL = String.raw`[+-]?(?:\d+[.,]?\d*|[.,]\d+)`;
const NUMBER = new RegExp(`^(${DECIMAL})(?: */ *(${DECIMAL})| *(%))?$`);
const RUNS_TOGETHER = /[²³¹⁰-₟]|\d[¼-¾⅐-⅞]/; // normalising would make 32 of 3², and 11/2 of 1½

/**
 * The value of "5/6", "0.83", "0,83" or "83%". Anything else gives NaN.
 * @param {string} text
 */
export function typedNumber(text) {
  const found = NUMBER.exec(text.normalize("NFKC").replace(/[−–]/g, "-").replace("⁄", "/").trim());
  if (!found || RUNS_TOGETHER.test(text)) return NaN;
  const [, top, bottom, percent] = found;
  const value = Number(top.replace(",", ".")) / Number((bottom ?? (percent ? "100" : "1")).replace(",", "."));
  return Number.isFinite(value) ? value : NaN;
}
