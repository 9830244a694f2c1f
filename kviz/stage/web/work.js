// A piece of work as a record: what each tab shows of it, and how a patch changes it.
//
// Work holds the user's experiment, and a record for each tab. A tab shows that experiment, or a scratch copy
// of its own example. No function here changes its arguments, so Undo only has to keep earlier records.

/** @import { Data, Patch, Rules, Setup, Tab, Work } from "./protocol.js" */
/** @import { Settings } from "./types.js" */
/** @typedef {Patch["settings"]} Changes null returns a setting to its default */

const SCREEN_SETTINGS = ["hide", "large", "detail"];
const MODEL_LIST = "model";

/** @type {Setup} */
const EMPTY_SETUP = { settings: {}, data: {}, sources: {}, lists: {} };

/**
 * @template T
 * @param {Record<string, T>} record
 * @param {(name: string, value: T) => boolean} isKept
 */
export const filtered = (record, isKept) =>
  Object.fromEntries(Object.entries(record).filter(([name, value]) => isKept(name, value)));

/**
 * The record with these changes. A change to null removes its key.
 * @template T
 * @param {Record<string, T> | undefined} record
 * @param {Record<string, T | null>} changes
 */
export const merged = (record, changes) =>
  /** @type {Record<string, T>} */ (filtered({ ...record, ...changes }, (_, value) => value !== null));

/**
 * @param {Rules} rules
 * @param {string} view
 * @param {string} name of a setting
 */
export const belongsToTab = (rules, view, name) =>
  SCREEN_SETTINGS.includes(name) || rules.views[view].tab_settings.includes(name);

/**
 * The source of points and the list of scores that a view shows with these settings.
 * @param {Rules} rules
 * @param {string} view
 * @param {Settings} settings
 */
export function ownersOf(rules, view, settings) {
  const lists = rules.views[view].score_lists;
  return {
    source: String(settings.data ?? rules.default_source),
    list: String(lists?.names[String(settings[lists.setting])] ?? MODEL_LIST),
  };
}

/**
 * Gives each change to its owner: the tab, the source of points, the list of scores, or the rest of the set-up.
 * @param {Rules} rules
 * @param {string} view
 * @param {{tabSettings: Settings, setup: Setup}} before
 * @param {Changes} changes
 */
function withSettings(rules, view, { tabSettings, setup }, changes) {
  /** @param {string} name */
  function ownerOf(name) {
    if (belongsToTab(rules, view, name)) return "tab";
    if (rules.source_settings.includes(name)) return "source";
    return rules.list_settings.includes(name) ? "list" : "setup";
  }
  /** @param {ReturnType<typeof ownerOf>} owner */
  const changesOf = (owner) => filtered(changes, (name) => ownerOf(name) === owner);
  /**
   * @param {Setup["lists"]} all
   * @param {string} name
   * @param {Changes} own
   */
  const withOwn = (all, name, own) =>
    Object.keys(own).length ? { ...all, [name]: merged(all[name], own) } : all;

  const ofTab = merged(tabSettings, changesOf("tab"));
  const settings = merged(setup.settings, changesOf("setup"));
  const { source, list } = ownersOf(rules, view, { ...settings, ...ofTab });
  const sources = withOwn(setup.sources, source, changesOf("source"));
  const lists = withOwn(setup.lists, list, changesOf("list"));
  return { tabSettings: ofTab, setup: { settings, data: setup.data, sources, lists } };
}

/**
 * A view's example, divided between the tab and the set-up.
 * @param {Rules} rules
 * @param {string} view
 */
const exampleOf = (rules, view) =>
  withSettings(rules, view, { tabSettings: {}, setup: EMPTY_SETUP }, rules.views[view].example);

/**
 * The tab's record. Until the user changes it, that is the one it opens with.
 * @param {Rules} rules
 * @param {Work} work
 * @param {string} view
 * @returns {Tab}
 */
export function tabOf(rules, work, view) {
  const shows = rules.views[view].has_example ? "example" : "mine";
  return work.tabs[view] ?? { shows, settings: exampleOf(rules, view).tabSettings };
}

/**
 * @param {Rules} rules
 * @param {Work} work
 * @param {string} view
 * @returns {Setup}
 */
function setupOf(rules, work, view) {
  const tab = tabOf(rules, work, view);
  return tab.shows === "mine" ? work : (tab.example ?? exampleOf(rules, view).setup);
}

/**
 * Work in which every setting is at its default, as a link expects.
 * @param {string} view
 * @returns {Work}
 */
export const emptyWork = (view) => ({
  ...EMPTY_SETUP,
  name: "",
  view,
  tabs: { [view]: { shows: "mine", settings: {} } },
});

/**
 * The work of a first visit.
 * @param {Rules} rules
 * @returns {Work}
 */
export const firstWork = (rules) => ({
  ...exampleOf(rules, rules.first_view).setup,
  name: "",
  view: rules.first_view,
  tabs: {},
});

/**
 * The settings and data that a view works on.
 * @param {Rules} rules
 * @param {Work} work
 * @param {string} view
 * @returns {{settings: Settings, data: Data}}
 */
export function shownBy(rules, work, view) {
  const tab = tabOf(rules, work, view);
  const setup = setupOf(rules, work, view);
  const { source, list } = ownersOf(rules, view, { ...setup.settings, ...tab.settings });
  const shared = filtered(setup.settings, (name) => !belongsToTab(rules, view, name));
  const owned = { ...setup.sources[source], ...setup.lists[list] };
  return {
    settings: { ...shared, ...owned, detail: false, ...tab.settings, start: tab.shows },
    data: setup.data,
  };
}

/**
 * A table of scores that the user brings is shown on every tab that can show it.
 * @param {Rules} rules
 * @param {Work} work
 * @param {Changes} changes to the user's experiment
 * @returns {Work}
 */
function showingUsersScores(rules, work, changes) {
  const tabs = { ...work.tabs };
  for (const [view, { score_lists: lists }] of Object.entries(rules.views)) {
    if (lists?.users.includes(String(changes[lists.setting]))) {
      tabs[view] = { ...tabOf(rules, work, view), shows: "mine" };
    }
  }
  return { ...work, tabs };
}

/**
 * @param {Rules} rules
 * @param {Work} work
 * @param {string} view
 * @param {Partial<Patch>} patch
 * @returns {Work}
 */
export function patched(rules, work, view, { settings = {}, data = {}, suggested = {}, own, replace }) {
  const { start, ...changes } = settings;
  let tab = tabOf(rules, work, view);
  if (replace) {
    const screen = filtered(tab.settings, (name) => SCREEN_SETTINGS.includes(name));
    tab = { shows: "example", settings: screen, example: EMPTY_SETUP };
  } else if (own || (start && rules.views[view].has_example)) {
    tab = { ...tab, shows: own || start === "mine" ? "mine" : "example" };
  }
  const before = setupOf(rules, { ...work, tabs: { [view]: tab } }, view);
  const after = withSettings(rules, view, { tabSettings: tab.settings, setup: before }, changes);
  const setup = { ...after.setup, data: merged(before.data, data) };
  const isMine = tab.shows === "mine";
  tab = { ...tab, settings: after.tabSettings, ...(!isMine && { example: setup }) };
  const result = { ...work, ...(isMine && setup), view, tabs: { ...work.tabs, [view]: tab } };

  const shown = shownBy(rules, result, view).settings;
  const missing = filtered(suggested, (name) => !(name in shown));
  const whole = Object.keys(missing).length ? patched(rules, result, view, { settings: missing }) : result;
  return own ? showingUsersScores(rules, whole, changes) : whole;
}

/**
 * Every value in a data slot: those of the experiment first, then those of the tabs' examples.
 * @param {Work} work
 * @returns {unknown[]}
 */
export const slotValues = (work) =>
  [work, ...Object.values(work.tabs).map(({ example }) => example ?? EMPTY_SETUP)].flatMap(({ data }) =>
    Object.values(data),
  );

/**
 * The work with every slot emptied that holds such a value.
 * @param {Work} work
 * @param {(value: unknown) => boolean} isLost
 * @returns {Work}
 */
export function withoutValues(work, isLost) {
  /** @param {Setup} setup */
  const dataOf = ({ data }) => filtered(data, (_, value) => !isLost(value));
  const tabs = Object.entries(work.tabs).map(([view, tab]) => [
    view,
    tab.example ? { ...tab, example: { ...tab.example, data: dataOf(tab.example) } } : tab,
  ]);
  return { ...work, data: dataOf(work), tabs: Object.fromEntries(tabs) };
}

/**
 * What to call the value of a slot, or "" if it is nothing that the user made.
 * @param {unknown} value
 */
export function nameOfValue(value) {
  if (typeof value === "string") return value.trim() && "Typed text";
  const { $file: token, name, rows, supplied } = Object(value);
  if (token !== undefined) return String(name);
  if (!Array.isArray(rows)) return "Edits";
  return supplied || rows.length === 0
    ? ""
    : `Drawing of ${rows.length} point${rows.length === 1 ? "" : "s"}`;
}

/**
 * The names of what the user has uploaded, drawn, typed or edited. The points in use come first.
 * @param {Work} work
 */
export function contentsOf(work) {
  const inUse = work.data[work.settings.data === "drawn" ? "points" : "file"] ?? "";
  return [...new Set([inUse, ...slotValues(work)].map(nameOfValue))].filter(Boolean);
}

/**
 * The name that the user gave it, or else that of its data.
 * @param {Rules} rules
 * @param {Work} work
 */
export function nameOf(rules, work) {
  const source = String(work.settings.data ?? rules.default_source);
  const title = Object.hasOwn(rules.source_titles, source) ? rules.source_titles[source] : source;
  return work.name || contentsOf(work).join(", ") || title;
}
