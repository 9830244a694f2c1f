// Answers requests from a recording. It only chooses among replies that Python made.
import { isOn } from "./address.js";
import { decodeBase64, inflate, unpack } from "./wire.js";

/** @import { GridAxis, Node, Panel, Place, Recording, Reply, Request, RecordedAnswer, Variant } from "./protocol.js" */
/** @import { Answer, HeldParts } from "./types.js" */

const NEEDS_APP = "You need the kviz app for that. This page holds only answers that were computed before.";
const MOST_KEPT = 100; // files of answers
const LENGTH_BYTES = 4;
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

/**
 * The compressed answers in a file that kviz/recording/answer_files.py made.
 * @param {ArrayBuffer} file
 */
function answersIn(file) {
  const answers = [];
  let offset = 0;
  while (offset < file.byteLength) {
    const length = new DataView(file).getUint32(offset, true);
    answers.push(new Uint8Array(file, offset + LENGTH_BYTES, length));
    offset += LENGTH_BYTES + length;
  }
  return answers;
}

export class Player {
  /** @type {Map<number, Promise<Uint8Array<ArrayBuffer>[]>>} the least recently used file first */
  #loaded = new Map();
  /** @type {HeldParts} */
  #held = new Map();

  /**
   * @param {Recording} recording
   * @param {URL | string[]} source the folder of the files of answers, or the files themselves in base64
   */
  constructor({ places, file_starts: fileStarts }, source) {
    this.places = places;
    this.fileStarts = fileStarts;
    this.source = source;
  }

  /**
   * @param {Request} request
   * @returns {Promise<Answer>}
   */
  async answer(request) {
    const { lesson, step = 1 } = request.settings;
    const { place, positions, isKnown } = this.#locate(request.settings, request.data);
    const bytes = await inflate([await this.#compressed(answerNumber(place, positions))]);
    if (this.#held.size > MOST_PARTS) this.#held.clear();
    const { body: found } = unpack(bytes, this.#held);
    const recorded = /** @type {RecordedAnswer} */ (/** @type {unknown} */ (found));
    /** @type {Record<string, string | number>} */
    const named = isKnown ? { lesson: String(lesson), step: Number(step) } : {};
    const body = replyFrom(recorded, place, request, named);
    body.notices = request.events?.length ? [NEEDS_APP] : [];
    if (lesson && !isKnown && this.source instanceof URL) {
      body.notices.push(
        `This site has no step ${step} in a lesson called “${lesson}”. Choose one from the list.`,
      );
      body.rejected = ["lesson", "step"];
    }
    return { body };
  }

  /**
   * Fetches all that a control can lead to from here. The nearest file comes first, and has the network to itself.
   * @param {string} setting
   * @param {Request["settings"]} settings
   */
  async prepareFor(setting, settings) {
    const { place, positions } = this.#locate(settings);
    const axis = place.axes.findIndex((one) => one.setting === setting);
    if (axis < 0) return;
    /** @param {number} position */
    const distance = (position) => Math.abs(position - positions[axis]);
    for (const position of [...place.axes[axis].values.keys()].sort((a, b) => distance(a) - distance(b))) {
      const moved = positions.map((other, i) => (i === axis ? position : other));
      await this.#compressed(answerNumber(place, moved));
    }
  }

  /**
   * @param {Request["settings"]} settings
   * @param {Request["data"]} [data]
   */
  #locate(settings, data = {}) {
    const name = `${settings.lesson}/${settings.step ?? 1}`;
    const isKnown = Object.hasOwn(this.places, name);
    const place = this.places[isKnown ? name : ""];
    return {
      place,
      positions: place.axes.map((axis) =>
        positionOn(axis, axis.slot ? data[axis.slot] : settings[axis.setting]),
      ),
      isKnown,
    };
  }

  /** @param {number} number of an answer */
  async #compressed(number) {
    const file = this.fileStarts.findLastIndex((first) => first <= number);
    const loading = this.#loaded.get(file) ?? this.#load(file);
    this.#loaded.delete(file);
    this.#loaded.set(file, loading);
    if (this.#loaded.size > MOST_KEPT) this.#loaded.delete(Number(this.#loaded.keys().next().value));
    return (await loading)[number - this.fileStarts[file]];
  }

  /** @param {number} file */
  async #load(file) {
    const { source } = this;
    try {
      const response =
        source instanceof URL
          ? await fetch(`${source}${file}.bin`)
          : new Response(decodeBase64(source[file]));
      if (!response.ok) throw new Error(response.statusText);
      return answersIn(await response.arrayBuffer());
    } catch (error) {
      this.#loaded.delete(file);
      throw error;
    }
  }
}
