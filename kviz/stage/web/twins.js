// A second way to set a slider's setting: C = 1/(2λ) beside λ, or γ = 1/σ beside σ. Each moves the other.
import { changeSetting } from "./editing.js";
import { numberBox, settingBehaviour, track } from "./sliders.js";
import { state } from "./state.js";
import { nudge } from "./stepping.js";

/** @import { Slider, Twin } from "./protocol.js" */

/** @param {Twin} twin */
export function twinControls({ setting, name, label, product, low, high, track: hasTrack }) {
  /** @type {Slider} */
  const slider = {
    kind: "slider",
    children: [],
    setting: name,
    label,
    help: "",
    low,
    high,
    limits: [low, high],
    log: true,
    whole: false,
  };
  const behaviour = settingBehaviour(slider);
  behaviour.change = (value) => changeSetting(setting, product / value);
  behaviour.move = (steps, isFine) => nudge(setting, -steps, isFine);
  const value = product / Number(state.settings[setting]);
  const text = behaviour.toText(value);
  return [hasTrack && track(slider, behaviour, value, text), numberBox(slider, behaviour, text)];
}
