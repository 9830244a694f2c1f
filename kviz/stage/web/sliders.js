// A slider's track, the box in which its value is typed, and its Play buttons.
import { classDots } from "./class_line.js";
import { requestAnswer } from "./client.js";
import { changeSetting } from "./editing.js";
import { h } from "./dom.js";
import { readNumber, significant } from "./format.js";
import { clamp } from "./numbers.js";
import { buttonForKey } from "./shortcuts.js";
import { announce, complain, redraw, state, update } from "./state.js";
import { nudge, snap, stopPlaying, togglePlay } from "./stepping.js";
import { currentSweep, draggedTau, tauFromText, tauText } from "./sweep.js";

/** @import { Slider, Threshold } from "./protocol.js" */
/** @import { Child, OnInput } from "./types.js" */
/**
 * All that differs between the slider of τ, that of a setting, and a twin.
 * @typedef {object} Behaviour
 * @property {number[]} range of the track
 * @property {number[]} limits of a typed value
 * @property {boolean} log
 * @property {boolean} whole
 * @property {number | "any"} step
 * @property {boolean} disabled
 * @property {string[] | null} stepLabels of the buttons on either side of Play, if it has them
 * @property {(value: number) => string} toText
 * @property {(typed: string) => number} fromTyped NaN if it is not allowed
 * @property {(dragged: number) => number} fromDragged
 * @property {(value: number) => void} change
 * @property {(steps: number, isFine: boolean) => void} move by some steps
 */

/** @type {Record<string, number>} */
const KEY_STEPS = { ArrowRight: 1, ArrowUp: 1, ArrowLeft: -1, ArrowDown: -1, PageUp: 5, PageDown: -5 };

export function startDrag() {
  stopPlaying();
  update({ dragging: true, moves: state.moves + 1 });
}

export function endDrag() {
  if (!state.dragging) return;
  update({ dragging: false });
  requestAnswer();
}

/**
 * @param {string} setting
 * @returns {Pick<Behaviour, "change" | "move">}
 */
const acting = (setting) => ({
  change: (value) => changeSetting(setting, value),
  move: (steps, isFine) => nudge(setting, steps, isFine),
});

/**
 * @param {Slider} slider
 * @returns {Behaviour}
 */
export function settingBehaviour(slider) {
  const { low, high, limits, log, whole, percent } = slider;
  const evenStep = whole ? 1 : slider.step;
  return {
    range: [low, high],
    limits,
    log,
    whole,
    step: log ? "any" : (evenStep ?? "any"),
    disabled: false,
    stepLabels: slider.play ? ["Step back", "Step on"] : null,
    toText(value) {
      if (percent) return `${Number((100 * value).toPrecision(4))}%`;
      return whole ? String(value) : significant(value, 4);
    },
    fromTyped(typed) {
      const value = readNumber(percent && !typed.includes("%") ? `${typed}%` : typed, { whole });
      const isAllowed = value >= limits[0] && value <= limits[1] && (!whole || Number.isInteger(value));
      return isAllowed ? value : NaN;
    },
    fromDragged: (dragged) => snap(slider, dragged),
    ...acting(slider.setting),
  };
}

/** @returns {Behaviour} */
function tauBehaviour() {
  const sweep = currentSweep();
  return {
    range: sweep?.range ?? [-1, 1],
    limits: sweep?.sigmoid ? [0, 1] : [-Infinity, Infinity],
    log: sweep?.log ?? false,
    whole: false,
    step: "any",
    disabled: !sweep,
    stepLabels: sweep ? ["Lower", "Raise"] : null,
    toText: (tau) => tauText(tau).replaceAll("−", "-"),
    fromTyped: tauFromText,
    fromDragged: (dragged) => (sweep ? draggedTau(sweep, dragged) : dragged),
    ...acting("tau"),
  };
}

/**
 * @param {Slider | Threshold} node
 * @param {string[]} stepLabels
 */
function playButtons({ setting, label }, [down, up]) {
  /**
   * @param {number} direction
   * @param {string} glyph
   * @param {string} verb
   */
  function stepButton(direction, glyph, verb) {
    const title = `${verb} ${label}`;
    function onclick() {
      stopPlaying();
      nudge(setting, direction, true);
    }
    return h("button", { "data-step": direction, "aria-label": title, title, onclick }, glyph);
  }
  const [glyph, verb] = state.playing === setting ? ["❚❚", "Pause"] : ["▶\ufe0e", "Play"];
  const props = {
    "data-play": setting,
    "aria-label": `${verb} ${label}`,
    onclick: () => togglePlay(setting),
  };
  const playButton = h("button", props, `${glyph} ${verb}`);
  return h("div", { class: "transport" }, stepButton(-1, "‹", down), playButton, stepButton(1, "›", up));
}

/**
 * @param {Behaviour} behaviour
 * @param {OnInput<KeyboardEvent>} event
 */
function stepByKey({ move }, event) {
  const steps = KEY_STEPS[event.key];
  const movesCaret = event.target.type !== "range" && /Left|Right/.test(event.key);
  if (!steps || movesCaret || buttonForKey(event.key)) return;
  event.preventDefault();
  event.target.typing = false;
  stopPlaying();
  move(steps, event.shiftKey);
}

/**
 * @param {Behaviour} behaviour
 * @param {number} value
 */
const positionOf = ({ range, log }, value) => (log ? Math.log10(Math.max(value, range[0])) : value);

/**
 * How far along the track a value lies, from 0 to 1.
 * @param {Behaviour} behaviour
 * @param {number} value
 */
function shareOf(behaviour, value) {
  const [min, max, position] = [...behaviour.range, value].map((place) => positionOf(behaviour, place));
  return clamp((position - min) / (max - min), 0, 1) || 0;
}

/**
 * @param {Slider | Threshold} node
 * @param {Behaviour} behaviour
 * @param {number} value
 * @param {string} text
 */
export function track({ setting, label }, behaviour, value, text) {
  const { range, log, step, disabled, fromDragged, change } = behaviour;
  const [min, max] = range.map((end) => positionOf(behaviour, end));
  return h("input", {
    type: "range",
    "data-setting": setting,
    "aria-label": label,
    "aria-valuetext": text,
    disabled,
    min,
    max,
    step,
    style: `--filled:${100 * shareOf(behaviour, value)}%`,
    ...(Number.isFinite(value) && { value: positionOf(behaviour, value) }),
    onkeydown: (event) => stepByKey(behaviour, event),
    onpointerdown: startDrag,
    oninput({ target }) {
      const next = fromDragged(log ? 10 ** target.valueAsNumber : target.valueAsNumber);
      if (next !== value) change(next);
    },
  });
}

/**
 * Says why typed text was refused.
 * @param {string} label
 * @param {Behaviour} behaviour
 * @param {string} typed
 */
function refusal(label, { limits: [least, most], whole, toText }, typed) {
  const asThousands = readNumber(typed, { whole: true });
  if (!whole && Number.isNaN(readNumber(typed)) && !Number.isNaN(asThousands)) {
    return `${label} cannot be “${typed.trim()}”, because a comma has two meanings. Type it without a comma.`;
  }
  const bounds = Number.isFinite(most) ? ` from ${toText(least)} to ${toText(most)}` : "";
  return `${label} must be a ${whole ? "whole number" : "number"}${bounds}.`;
}

/**
 * @param {Slider | Threshold} node
 * @param {Behaviour} behaviour
 * @param {string} text
 */
export function numberBox({ setting, label }, behaviour, text) {
  const { limits, disabled, fromTyped, change } = behaviour;
  const isMoving = state.dragging || state.playing; // the track must then keep its length
  return h("input", {
    type: "text", // a number input silently drops what it does not know, such as the minus of "−1.2"
    inputmode: limits[0] >= 0 && "decimal", // a phone's decimal keypad has no minus
    autocomplete: "off",
    spellcheck: "false",
    style: `--characters:${isMoving ? 0 : text.length}`,
    "data-typed": setting,
    "aria-label": `${label}, typed`,
    value: text,
    disabled,
    onkeydown: (event) => stepByKey(behaviour, event),
    oninput({ target }) {
      target.typing = true;
    },
    onblur({ target }) {
      target.typing = false;
      redraw();
    },
    onchange({ target }) {
      const typed = fromTyped(target.value);
      target.typing = false;
      stopPlaying();
      if (Number.isNaN(typed)) {
        return complain(`${refusal(label, behaviour, target.value)} It was left at ${text}.`);
      }
      change(typed);
      if (state.reply.stops?.[setting]?.includes(typed) === false) {
        announce(`This page holds only some values of ${label}, so it shows the nearest one.`);
      }
    },
  });
}

/**
 * @param {Slider | Threshold} node
 * @returns {Child}
 */
export function slider(node) {
  const behaviour = node.kind === "threshold" ? tauBehaviour() : settingBehaviour(node);
  const value = Number(state.settings[node.setting] ?? NaN);
  const text = Number.isNaN(value) ? "" : behaviour.toText(value);
  return [
    track(node, behaviour, value, text),
    numberBox(node, behaviour, text),
    classDots(node.setting, (sent) => shareOf(behaviour, sent)),
    behaviour.stepLabels && playButtons(node, behaviour.stepLabels),
  ];
}
