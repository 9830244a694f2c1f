// The browser's storage. Each tab has its own session; lessons and progress are shared, one key for each.
import { Session } from "./session.js";
import { toJson } from "./wire.js";

/** @import { Data, Rules, Work } from "./protocol.js" */
/** @import { KeptSlots, SessionRecord, Step } from "./session.js" */
/** @import { Settings } from "./types.js" */
/** @typedef {{address: string, openTabs: Record<string, string>}} Position where the user was */
/** @typedef {{settings: Settings, data: Data}} Bag */
/** @typedef {Position & Bag & {bench: string, shelf: Record<string, Bag | undefined>}} StoredVersion1 */

const KEY = "kviz";
const LAST_WORK_KEY = "kviz-last-work";
const KEPT_KEY = "kviz:"; // before the name of a slot
const MAX_STEP_CHARACTERS = 1_000_000; // for Undo, and as many for Redo: a browser stores about 5 million

/** @param {string | null} text */
function parsed(text) {
  try {
    return JSON.parse(text ?? "null");
  } catch {
    return null;
  }
}

/**
 * Reads afresh each time and writes one slot at a time, so a tab never erases what another has kept.
 * @param {Storage} storage
 * @param {() => void} onRefusal is told when the browser will not store a value, which then lasts only for now
 * @returns {KeptSlots}
 */
export function keptSlots(storage, onRefusal) {
  /** @type {Data} */
  const refused = {};
  return {
    all() {
      const keys = Object.keys(storage).filter((key) => key.startsWith(KEPT_KEY));
      const entries = keys.map((key) => [key.slice(KEPT_KEY.length), parsed(storage.getItem(key))]);
      return { ...Object.fromEntries(entries), ...refused };
    },
    set(slot, value) {
      delete refused[slot];
      if (value === undefined) return storage.removeItem(KEPT_KEY + slot);
      try {
        storage.setItem(KEPT_KEY + slot, toJson(value));
      } catch {
        refused[slot] = value;
        onRefusal();
      }
    },
  };
}

/**
 * Version 1 kept all lessons under one key, and all progress in one slot.
 * @param {Storage} storage
 * @param {KeptSlots} kept
 */
function migrateKept(storage, kept) {
  const { "kept.progress": marks = {}, ...lessons } = parsed(storage.getItem(KEY)) ?? {};
  const slots = Object.entries(marks).map(([step, mark]) => [`kept.mark.${step}`, mark]);
  const held = kept.all();
  storage.removeItem(KEY);
  for (const [slot, value] of [...slots, ...Object.entries(lessons)]) {
    if (!(slot in held)) kept.set(slot, value);
  }
}

/**
 * In version 1 every page but Lessons showed one experiment, so now every such tab starts from it.
 * @param {StoredVersion1} stored
 * @param {Rules} rules
 * @returns {Work}
 */
function workOfVersion1({ settings, data, bench, shelf }, rules) {
  /** @param {Bag | undefined} bag */
  function cleaned(bag) {
    const { hide = "", large = "", ...settings } = bag?.settings ?? {};
    delete settings.present;
    const slots = Object.entries(bag?.data ?? {}).filter(([slot]) => !slot.startsWith("kept."));
    return { settings, data: Object.fromEntries(slots), screen: { hide, large, detail: true } };
  }
  const bags = { ...shelf, [bench]: { settings, data } };
  const { screen, ...own } = cleaned(bags[""]);
  /** @type {Work["tabs"]} */
  const tabs = {};
  for (const [view, { score_lists: lists }] of Object.entries(rules.views)) {
    tabs[view] = { start: "mine", screen, settings: {}, data: {} };
    const list = lists?.names[String(own.settings[lists.setting])];
    if (list && "tau" in own.settings) own.settings[`tau@${list}`] = own.settings.tau;
  }
  tabs.lessons = { start: "given", ...cleaned(bags.lessons) };
  return { ...own, tabs };
}

/**
 * The session of this tab of the browser, and where the user was, if it has shown kviz before.
 * @param {Rules} rules
 * @param {{session: Storage, local: Storage}} storages
 * @param {() => void} onRefusal
 * @returns {{session: Session, position: (Position & {settings: Settings}) | null}}
 */
export function loadSession(rules, storages, onRefusal) {
  const kept = keptSlots(storages.local, onRefusal);
  migrateKept(storages.local, kept);
  const stored = parsed(storages.session.getItem(KEY));
  const session = new Session(rules, kept, stored?.record);
  if (stored && !stored.record) session.edit("playground", { work: workOfVersion1(stored, rules) }, null);
  return { session, position: stored };
}

/**
 * The latest steps, as many as there is room for.
 * @param {Step[]} steps
 */
function latest(steps) {
  let room = MAX_STEP_CHARACTERS;
  const firstTooOld = steps.findLastIndex((step) => (room -= toJson(step).length) < 0);
  return steps.slice(firstTooOld + 1);
}

/**
 * Throws if the browser refuses.
 * @param {Session} session
 * @param {Position & {settings: Settings}} position with the settings on screen
 * @param {Storage} storage
 */
export function storeSession(session, position, storage) {
  const { copies, undos, redos } = session.record();
  /** @type {SessionRecord} */
  const record = { copies, undos: latest(undos), redos: latest(redos) };
  storage.setItem(KEY, toJson({ ...position, record }));
}

/**
 * Leaves work that holds the user's own points or files for a later tab, in case this one is closed.
 * @param {Session} session
 * @param {Storage} storage
 */
export function leaveWork(session, storage) {
  const work = session.work();
  if (Object.keys(work.data).length > 0) storage.setItem(LAST_WORK_KEY, toJson(work));
}

/**
 * @param {Storage} storage
 * @returns {Work | null}
 */
export const lastWork = (storage) => parsed(storage.getItem(LAST_WORK_KEY));

/**
 * The browser's storage, or one that forgets on reload where the browser forbids it.
 * @param {"sessionStorage" | "localStorage"} name
 * @returns {Storage}
 */
export function storageNamed(name) {
  try {
    if (window[name]) return window[name];
  } catch {
    // The stand-in below serves.
  }
  return memoryStorage();
}

/** @returns {Storage} */
export function memoryStorage() {
  const storage = Object.create({
    getItem: (/** @type {string} */ key) => storage[key] ?? null,
    setItem: (/** @type {string} */ key, /** @type {string} */ text) => (storage[key] = text),
    removeItem: (/** @type {string} */ key) => delete storage[key],
  });
  return storage;
}
