// Whose state is it? The rules for settings and data. Nothing here touches the page or the network.
//
// The user has one experiment, which the Playground, Data and Compare show. Every other tab works on a copy.
// A copy holds only its differences from where it starts:
//   "example"  the tab's own example
//   "mine"     the user's experiment, as it is now
//   "given"    nothing, so that a link or a demonstration says everything
// A lesson's step can borrow a tab for a detour. The tab then shows another copy, until Lessons is opened again.
// Each value lies in a cell of its own. A step of Undo holds the earlier values of the cells that it changed.

/** @import { Data, Patch, Rules, Start, Work } from "./protocol.js" */
/** @import { Settings, StatePart } from "./types.js" */
/** @typedef {{settings: Record<string, unknown>, data: Data}} Copy null stands for "back to the default" */
/** @typedef {[place: string, part: StatePart, name: string]} Cell */
/** @typedef {{cell: Cell, value?: unknown, replacedBy?: unknown}} EarlierValue */
/** @typedef {{views: string[], gesture: string, earlier: EarlierValue[]}} Step made on the first of its views */
/** @typedef {{copies: Record<string, Copy>, undos: Step[], redos: Step[]}} SessionRecord */
/**
 * The slots that every tab of the browser shares: lesson progress and loaded lessons.
 * @typedef {{all: () => Data, set: (slot: string, value: unknown) => void}} KeptSlots
 */

const OWN = "own";
const SCREENS = "screens"; // how each tab is shown, whichever copy it shows
const DETOUR = "detour"; // which tab is borrowed, and by which step
const BORROWED = "~"; // after the name of a view, in the cells of its detour
const KEPT = "kept";
const KEPT_PREFIX = "kept.";
const SCREEN_SETTINGS = ["start", "hide", "large", "detail"];
const MAX_STEPS = 100;
/** @type {StatePart[]} */
const PARTS = ["settings", "data"];

/**
 * @param {unknown} a
 * @param {unknown} b
 */
const same = (a, b) => a === b || (typeof a === "object" && JSON.stringify(a) === JSON.stringify(b));

/** @param {Record<string, unknown>} values */
const withoutNulls = (values) =>
  Object.fromEntries(Object.entries(values).filter(([, value]) => value !== null));

export class Session {
  /** @type {Step | null} the step that changes go into */
  #step = null;

  /**
   * @param {Rules} rules
   * @param {KeptSlots} kept
   * @param {SessionRecord} record what `record` gave before a reload
   */
  constructor(rules, kept, record = { copies: {}, undos: [], redos: [] }) {
    this.rules = rules;
    this.kept = kept;
    this.copies = record.copies;
    this.undos = record.undos;
    this.redos = record.redos;
  }

  /** @returns {SessionRecord} */
  record() {
    return { copies: this.copies, undos: this.undos, redos: this.redos };
  }

  /**
   * What a view works on.
   * @param {string} view
   * @returns {{settings: Settings, data: Data}}
   */
  read(view) {
    return {
      settings: this.#settingsOf(view),
      data: { ...this.#whole(this.#placeOf(view)).data, ...this.kept.all() },
    };
  }

  /** @param {string} view */
  #settingsOf(view) {
    const stored = this.#whole(this.#placeOf(view)).settings;
    const settings = Object.fromEntries(Object.entries(stored).filter(([name]) => !name.includes("@")));
    settings.tau = stored[this.#tauName(view, settings)];
    if (settings.tau === undefined) delete settings.tau;
    return /** @type {Settings} */ ({
      ...settings,
      detail: false,
      ...this.#screen(view),
      ...(this.copies[DETOUR] && { from_step: this.copies[DETOUR].settings.from_step }),
      start: this.#startOf(view),
    });
  }

  /**
   * Changes a view's copy. All the edits of one gesture make one step of Undo.
   * @param {string} from the view on which the user made it
   * @param {Partial<Patch>} patch
   * @param {string | null} gesture null for a correction that is not to be undone
   */
  edit(from, { settings = {}, data = {}, first = {}, suggested = {}, goto, own, replace, work }, gesture) {
    const view = goto || from;
    for (const [slot, value] of Object.entries(first)) {
      if (!(slot in this.kept.all())) this.kept.set(slot, value);
    }
    const { from_step: fromStep, ...changes } = settings;
    if (fromStep && goto) this.copies[DETOUR] = { settings: { view, from_step: fromStep }, data: {} };
    const shown = this.#shownAs(view);
    this.#inStep([from, view], gesture, () => {
      if (work) this.#openWork(work);
      const start = own ? "mine" : settings.start;
      if (start && start !== this.#startOf(view)) this.#put([SCREENS, "settings", `start@${shown}`], start);
      if (own) this.#showOwnScores(settings);
      const place = own ? OWN : this.#placeOf(view);
      if (replace) this.#clear(place);
      const { tau, ...others } = changes;
      for (const [name, value] of Object.entries(others)) {
        if (!SCREEN_SETTINGS.includes(name)) this.#write([place, "settings", name], value);
        else if (name !== "start") this.#put([SCREENS, "settings", `${name}@${shown}`], value ?? undefined);
      }
      // Last, because the other settings say which list of scores τ belongs to.
      const now = this.#settingsOf(view);
      const newTau = tau === undefined && !("tau" in now) ? suggested.tau : tau;
      if (newTau !== undefined) this.#write([place, "settings", this.#tauName(view, now)], newTau);
      for (const [slot, value] of Object.entries(data)) {
        if (slot.startsWith(KEPT_PREFIX)) this.#put([KEPT, "data", slot], value ?? undefined);
        else this.#write([place, "data", slot], value);
      }
    });
  }

  /**
   * A link says everything: whatever it leaves out is at its default. With no settings it opens the example.
   * @param {string} view
   * @param {Record<string, string> | null} query
   * @param {string} gesture
   */
  openLink(view, query, gesture) {
    const { own, settings: names, slots } = this.rules.views[view];
    this.endDetour();
    const isBare = query === null;
    const screen = { hide: null, large: null, detail: isBare ? null : "1" };
    if (!own) {
      const start = isBare ? "example" : "given";
      this.edit(view, { settings: { ...screen, ...query, start }, replace: true }, gesture);
    } else if (query) {
      /** @param {readonly string[]} keys */
      const emptied = (keys) => Object.fromEntries(keys.map((key) => [key, null]));
      const source = Object.entries(this.rules.source_slots).find(([name]) => name === query.data);
      const data = emptied([...slots, ...(source?.[1] ?? [])]);
      this.edit(view, { settings: { ...emptied(names), ...screen, ...query, start: "mine" }, data }, gesture);
    }
  }

  /** The borrowed tab shows what it showed before, and what was done on the detour is forgotten. */
  endDetour() {
    if (!this.copies[DETOUR]) return;
    delete this.copies[DETOUR];
    /** @param {Step} step */
    const matters = ({ earlier }) => earlier.some(({ cell }) => !`${cell[0]}${cell[2]}`.includes(BORROWED));
    this.undos = this.undos.filter(matters);
    this.redos = this.redos.filter(matters);
    for (const place in this.copies) {
      if (place.includes(BORROWED)) delete this.copies[place];
    }
  }

  /**
   * Empties every slot that holds such a value, for good.
   * @param {(value: unknown) => boolean} isLost
   */
  forgetValues(isLost) {
    for (const [place, { data }] of Object.entries(this.copies)) {
      for (const slot in data) {
        if (isLost(data[slot])) this.#put([place, "data", slot], undefined);
      }
    }
  }

  /**
   * Takes back the latest step that concerns this view.
   * @param {string} view
   */
  undo(view) {
    this.#revert(view, this.undos, this.redos);
  }

  /** @param {string} view */
  redo(view) {
    this.#revert(view, this.redos, this.undos);
  }

  /**
   * The position of the latest of these steps that concerns a view, or −1. The views that show the user's
   * experiment share their steps, so nothing is undone out of sight.
   * @param {Step[]} steps
   * @param {string} view
   */
  latestFor(steps, view) {
    const { own } = this.rules.views[view];
    return steps.findLastIndex(
      ({ views, earlier }) => views.includes(view) || (own && earlier.some(({ cell }) => cell[0] === OWN)),
    );
  }

  /**
   * All that is in use, in a form that does not depend on this release's examples.
   * @returns {Work}
   */
  work() {
    /** @type {Record<string, unknown>} */
    const tabs = {};
    for (const view in this.rules.views) {
      const place = this.#placeOf(view);
      const screen = this.#screen(view);
      const copy = place === OWN ? undefined : this.copies[place];
      const start = this.#startOf(view);
      if (start === "mine") tabs[view] = { settings: {}, data: {}, ...copy, start, screen };
      else if (copy || start === "given") tabs[view] = { ...this.#whole(place), start: "given", screen };
      else tabs[view] = { settings: {}, data: {}, start, screen };
    }
    return /** @type {Work} */ ({ ...this.#whole(OWN), tabs });
  }

  /**
   * Scores that the user brings replace the examples of every tab that can show them.
   * @param {Patch["settings"]} changes to the user's own experiment
   */
  #showOwnScores(changes) {
    for (const [view, { own, score_lists: lists }] of Object.entries(this.rules.views)) {
      if (!own && lists && lists.setting in changes)
        this.#put([SCREENS, "settings", `start@${view}`], "mine");
    }
  }

  /** @param {Work} work */
  #openWork(work) {
    this.endDetour();
    const emptied = Object.keys(this.#base(OWN).settings).map((name) => [name, null]);
    this.#fill(OWN, { settings: { ...Object.fromEntries(emptied), ...work.settings }, data: work.data });
    this.#clear(SCREENS);
    for (const [view, tab] of Object.entries(work.tabs)) {
      for (const [name, value] of Object.entries({ ...tab.screen, start: tab.start })) {
        this.#put([SCREENS, "settings", `${name}@${view}`], value);
      }
      if (this.#placeOf(view) !== OWN) this.#fill(this.#placeOf(view), tab);
    }
  }

  /**
   * @param {string} view
   * @returns {Start}
   */
  #startOf(view) {
    const chosen = /** @type {Start | undefined} */ (
      this.#get([SCREENS, "settings", `start@${this.#shownAs(view)}`])
    );
    return chosen ?? (this.rules.views[view].own ? "mine" : "example");
  }

  /**
   * The name under which a view's copies and screen are kept just now.
   * @param {string} view
   */
  #shownAs(view) {
    return this.copies[DETOUR]?.settings.view === view ? view + BORROWED : view;
  }

  /** @param {string} view */
  #screen(view) {
    const values = SCREEN_SETTINGS.map((name) => [
      name,
      this.#get([SCREENS, "settings", `${name}@${this.#shownAs(view)}`]),
    ]);
    return Object.fromEntries(values.filter(([name, value]) => name !== "start" && value !== undefined));
  }

  /** @param {string} view */
  #placeOf(view) {
    const start = this.#startOf(view);
    return start === "mine" && this.rules.views[view].own ? OWN : `${this.#shownAs(view)} ${start}`;
  }

  /**
   * τ belongs to a list of scores. A model's τ is kept as "tau", and any other list's as "tau@" and its name.
   * @param {string} view
   * @param {Record<string, unknown>} settings
   */
  #tauName(view, settings) {
    const lists = this.rules.views[view].score_lists;
    const list = lists?.names[String(settings[lists.setting])];
    return list ? `tau@${list}` : "tau";
  }

  /**
   * Where a copy starts.
   * @param {string} place
   * @returns {Copy}
   */
  #base(place) {
    if (place === OWN) return { settings: this.rules.first_experiment, data: {} };
    const [view, start] = place.replace(BORROWED, "").split(" ");
    if (start === "mine") return this.#whole(OWN);
    if (start !== "example") return { settings: {}, data: {} };
    const { tau, ...settings } = this.rules.views[view].example;
    if (tau !== undefined) settings[this.#tauName(view, settings)] = tau;
    return { settings, data: {} };
  }

  /**
   * @param {string} place
   * @returns {Copy}
   */
  #whole(place) {
    const base = this.#base(place);
    const copy = this.copies[place];
    return {
      settings: withoutNulls({ ...base.settings, ...copy?.settings }),
      data: withoutNulls({ ...base.data, ...copy?.data }),
    };
  }

  /**
   * Keeps a value if it differs from where the copy starts. The latest choice wins: a change to the user's
   * experiment shows in the copies that start from it, even where they had chosen otherwise.
   * @param {Cell} cell
   * @param {unknown} value
   */
  #write([place, part, name], value) {
    const differs = !same(value, this.#base(place)[part][name] ?? null);
    this.#put([place, part, name], differs ? value : undefined);
    if (place !== OWN) return;
    for (const other in this.copies) {
      if (other.endsWith(" mine")) this.#put([other, part, name], undefined);
    }
  }

  /** @param {string} place */
  #clear(place) {
    for (const part of PARTS) {
      for (const name in this.copies[place]?.[part]) this.#put([place, part, name], undefined);
    }
  }

  /**
   * @param {string} place
   * @param {Copy} copy
   */
  #fill(place, copy) {
    this.#clear(place);
    for (const part of PARTS) {
      for (const [name, value] of Object.entries(copy[part])) this.#write([place, part, name], value);
    }
  }

  /** @param {Cell} cell */
  #get([place, part, name]) {
    return place === KEPT ? this.kept.all()[name] : this.copies[place]?.[part][name];
  }

  /**
   * The one way in which a cell changes.
   * @param {Cell} cell
   * @param {unknown} value undefined empties it
   */
  #put(cell, value) {
    const [place, part, name] = cell;
    const before = this.#get(cell);
    if (same(before, value)) return;
    let noted = this.#step?.earlier.find((other) => same(other.cell, cell));
    if (!noted) {
      noted = { cell, value: before };
      this.#step?.earlier.push(noted);
    }
    if (place === KEPT) {
      noted.replacedBy = value;
      return this.kept.set(name, value);
    }
    const copy = (this.copies[place] ??= { settings: {}, data: {} });
    if (value === undefined) delete copy[part][name];
    else copy[part][name] = value;
    if (PARTS.every((key) => Object.keys(copy[key]).length === 0)) delete this.copies[place];
  }

  /**
   * @param {string[]} views
   * @param {string | null} gesture
   * @param {() => void} makeChanges
   */
  #inStep(views, gesture, makeChanges) {
    if (gesture === null) return makeChanges();
    const last = this.undos.at(-1);
    const continues = last?.gesture === gesture && this.redos.length === 0;
    const step = continues ? last : { views, gesture, earlier: [] };
    this.#step = step;
    makeChanges();
    this.#step = null;
    if (continues || step.earlier.length === 0) return;
    this.undos = [...this.undos.slice(1 - MAX_STEPS), step];
    this.redos = [];
  }

  /**
   * @param {string} view
   * @param {Step[]} source
   * @param {Step[]} target receives the step that would bring the changes back
   */
  #revert(view, source, target) {
    const position = this.latestFor(source, view);
    if (position < 0) return;
    const [step] = source.splice(position, 1);
    const laterValues = source.slice(position).flatMap(({ earlier }) => earlier);
    this.#step = { views: [...new Set([...step.views, view])], gesture: "", earlier: [] };
    for (const { cell, value, replacedBy } of step.earlier) {
      // What has been changed again since, by a later step or by another tab of the browser, stays.
      const later = laterValues.find((other) => same(other.cell, cell));
      if (later) later.value = value;
      else if (cell[0] !== KEPT || same(this.#get(cell), replacedBy)) this.#put(cell, value);
    }
    target.push(this.#step);
    this.#step = null;
  }
}
