// A second way to set a slider's setting: C = 1/(2λ) beside λ, or γ = 1/σ beside σ. Each moves the other.
import { h } from "./dom.js";
import { changeSetting } from "./editing.js";
import { significant } from "./format.js";
import { clamp } from "./numbers.js";
import { startDrag } from "./sliders.js";
import { complain, redraw, state } from "./state.js";

/** @import { Twin } from "./protocol.js" */

/** @param {Twin} twin */
function track({ setting, name, label, product, low, high }, /** @type {number} */ value) {
  const [min, max, place] = [low, high, value].map(Math.log10);
  return h("input", {
    type: "range",
    "data-setting": name,
    "aria-label": label,
    "aria-valuetext": significant(value, 4),
    min,
    max,
    step: 0.05,
    value: place,
    style: `--filled:${100 * clamp((place - min) / (max - min), 0, 1)}%`,
    onpointerdown: startDrag,
    oninput({ target }) {
      const dragged = clamp(Number((10 ** target.valueAsNumber).toPrecision(2)), low, high);
      changeSetting(setting, product / dragged);
    },
  });
}

/** @param {Twin} twin */
function numberBox({ setting, name, label, product, low, high }, /** @type {number} */ value) {
  return h("input", {
    type: "number",
    step: "any",
    "data-typed": name,
    "aria-label": `${label}, typed`,
    value: significant(value, 4),
    oninput({ target }) {
      target.typing = true;
    },
    onblur({ target }) {
      target.typing = false;
      redraw();
    },
    onchange({ target }) {
      target.typing = false;
      const typed = target.valueAsNumber;
      if (typed >= low && typed <= high) return changeSetting(setting, product / typed);
      complain(`${name} must be a number from ${significant(low)} to ${significant(high)}.`);
    },
  });
}

/** @param {Twin} twin */
export function twinControls(twin) {
  const value = twin.product / Number(state.settings[twin.setting]);
  return [twin.track && track(twin, value), numberBox(twin, value)];
}
