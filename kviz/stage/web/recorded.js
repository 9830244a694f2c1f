// Answers requests from a recording. It only chooses among replies that Python made.
import { isOn } from "./address.js";
import { decodeBase64, inflate, unpack } from "./wire.js";

/** @import { GridAxis, Node, Panel, Place, Recording, Reply, Request, RecordedAnswer, Variant } from "./protocol.js" */
/** @import { Answer, HeldParts } from "./types.js" */

const NEEDS_APP = "You need the kviz app for that. This page holds only answers that were computed before.";
const MOST_KEPT = 200; // answers, as bytes
const MOST_PARTS = 2000;

/**
 * The position of the recorded value that is nearest to the given one.
 * @param {GridAxis} axis
 * @param {unknown} given
 */
function positionOn({ values, start }, given) {
  const atStart = values.indexOf(start);
  if (given === undefined) return atStart;
  if (typeof start === "boolean") return values.indexOf(isOn(given));
  if (typeof start === "string")
    return values.includes(String(given)) ? values.indexOf(String(given)) : atStart;
  const distances = values.map((value) => Math.abs(Number(value) - Number(given)));
  const nearest = distances.indexOf(Math.min(...distances));
  return nearest < 0 ? atStart : nearest;
}

/**
 * @param {Place} place
 * @param {number[]} positions
 */
const answerNumber = ({ axes, first_answer: first }, positions) =>
  first + positions.reduce((number, position, i) => number * axes[i].values.length + position, 0);

/**
 * @param {Variant} variant
 * @param {Record<string, boolean>} switches
 * @param {Request["data"]} data
 */
const fits = (variant, switches, data) =>
  Object.entries(variant.switches).every(([name, value]) => switches[name] === value) &&
  Object.entries(variant.slots).every(
    ([slot, value]) => JSON.stringify(data[slot]) === JSON.stringify(value),
  );

/**
 * @param {RecordedAnswer} recorded
 * @param {Place} place
 * @param {Request} request
 * @param {Record<string, string | number>} named the settings that name the place
 * @returns {Reply}
 */
function replyFrom(recorded, { axes }, { settings: given, data }, named) {
  const tau = Number.isNaN(Number(given.tau)) ? recorded.settings.tau : Number(given.tau);
  const shown = { present: isOn(given.present), reveal: isOn(given.reveal) };
  const switches = { ...shown, tau_moved: tau !== recorded.settings.tau };
  const { reply, panels, tools } =
    recorded.variants.findLast((one) => fits(one, switches, data)) ?? recorded.variants[0];
  const onGrid = axes.map((axis) => [axis.setting, axis.values[positionOn(axis, given[axis.setting])]]);
  const settings = { ...recorded.settings, ...Object.fromEntries(onGrid), ...named, ...shown, tau };
  const moved = axes
    .filter(({ setting, start }) => settings[setting] !== start)
    .map(({ setting }) => setting);
  const switchedOn = Object.entries({ ...shown, tau: switches.tau_moved }).filter(([, value]) => value);
  const keys = [...Object.keys(named), ...moved, ...switchedOn.map(([name]) => name)];
  const sliders = axes.filter(({ start }) => typeof start === "number");
  return {
    ...reply,
    scene: reply.scene && {
      ...reply.scene,
      panels: panels.map((at) => /** @type {Panel} */ (recorded.parts[at])),
    },
    tools: /** @type {Node[]} */ (recorded.parts[tools]),
    settings,
    stops: Object.fromEntries(sliders.map(({ setting, values }) => [setting, values.map(Number)])),
    link: { keys, fixed: {}, fragment: "", place: Object.values(named).join("/") },
  };
}

export class Player {
  /** @type {Map<number, Promise<ArrayBuffer>>} */
  #loaded = new Map();
  /** @type {HeldParts} */
  #held = new Map();

  /**
   * @param {Recording["places"]} places
   * @param {string | string[]} source the folder of the answers, or the answers themselves in base64
   */
  constructor(places, source) {
    this.places = places;
    this.source = source;
  }

  /**
   * @param {Request} request
   * @returns {Promise<Answer>}
   */
  async answer(request) {
    const { lesson, step = 1 } = request.settings;
    const { place, positions, isKnown } = this.#locate(request.settings);
    const bytes = await this.#bytesOf(answerNumber(place, positions));
    if (this.#held.size > MOST_PARTS) this.#held.clear();
    const { body: found } = unpack(bytes, this.#held);
    const recorded = /** @type {RecordedAnswer} */ (/** @type {unknown} */ (found));
    /** @type {Record<string, string | number>} */
    const named = isKnown ? { lesson: String(lesson), step: Number(step) } : {};
    const body = replyFrom(recorded, place, request, named);
    body.notices = request.events?.length ? [NEEDS_APP] : [];
    if (lesson && !isKnown && typeof this.source === "string") {
      body.notices.push(
        `This site has no step ${step} in a lesson called “${lesson}”. Choose one from the list.`,
      );
      body.rejected = ["lesson", "step"];
    }
    return { body };
  }

  /**
   * Fetches all that a control can lead to from here, the nearest first.
   * @param {string} setting
   * @param {Request["settings"]} settings
   */
  prepareFor(setting, settings) {
    const { place, positions } = this.#locate(settings);
    const axis = place.axes.findIndex((one) => one.setting === setting);
    if (axis < 0) return;
    /** @param {number} position */
    const distance = (position) => Math.abs(position - positions[axis]);
    for (const position of [...place.axes[axis].values.keys()].sort((a, b) => distance(a) - distance(b))) {
      const moved = positions.map((other, i) => (i === axis ? position : other));
      this.#bytesOf(answerNumber(place, moved)).catch(() => {}); // it is asked for again if it is needed
    }
  }

  /** @param {Request["settings"]} settings */
  #locate(settings) {
    const name = `${settings.lesson}/${settings.step ?? 1}`;
    const isKnown = Object.hasOwn(this.places, name);
    const place = this.places[isKnown ? name : ""];
    return { place, positions: place.axes.map((axis) => positionOn(axis, settings[axis.setting])), isKnown };
  }

  /** @param {number} number */
  #bytesOf(number) {
    const loading = this.#loaded.get(number) ?? this.#load(number);
    this.#loaded.delete(number);
    this.#loaded.set(number, loading);
    if (this.#loaded.size > MOST_KEPT) this.#loaded.delete(Number(this.#loaded.keys().next().value));
    return loading;
  }

  /** @param {number} number */
  async #load(number) {
    const { source } = this;
    try {
      const response =
        typeof source === "string"
          ? await fetch(`${source}/${number}.bin`)
          : new Response(decodeBase64(source[number]));
      if (!response.ok) throw new Error(response.statusText);
      return await inflate([new Uint8Array(await response.arrayBuffer())]);
    } catch (error) {
      this.#loaded.delete(number);
      throw error;
    }
  }
}
