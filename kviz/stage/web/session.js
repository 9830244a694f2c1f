// One tab of the browser: the workspace that it has open, its Undo, and its way back.
// Nothing here touches the page or the network.
import { keptSlots, memoryStorage } from "./storage.js";
import { UndoList } from "./undo.js";
import { toJson } from "./wire.js";
import * as works from "./work.js";
import { contentKey, Workspaces } from "./workspaces.js";

/** @import { FromStep, Patch, Rules, Work } from "./protocol.js" */
/** @import { JsonStore } from "./storage.js" */
/** @import { QueuedEvent } from "./types.js" */
/** @import { Step, Steps } from "./undo.js" */
/**
 * A place to go back to. It has its own copy of work that holds only settings, since that may be pruned.
 * @typedef {{id: string, name: string, view: string, step?: FromStep | null, work?: Work}} Stop
 */
/** @typedef {{id: string, work: Work, isStored: boolean, trail: Stop[], steps?: Steps}} SessionRecord */

const KEPT_PREFIX = "kept.";
const ONE_VIEW_PREFIX = "kept.only."; // then the name of the one view that gets the slot
const LONGEST_TRAIL = 10;

export class Session {
  /** the id under which the work is stored, or "" until it is */
  id = "";
  /** @type {QueuedEvent[]} the gestures that the server has not answered yet, in order */
  unsent = [];
  /** @type {Stop[]} */
  trail = [];
  timesOpened = 0;
  undoList = new UndoList();
  /** @type {Map<string, {undoList: UndoList, key: string}>} of the workspaces that this tab has left */
  #leftBehind = new Map();
  #isDirty = false;

  /**
   * @param {Rules} rules
   * @param {Workspaces} workspaces
   * @param {JsonStore} kept the slots that every tab of the browser shares: lectures and answers
   */
  constructor(rules, workspaces, kept) {
    this.rules = rules;
    this.workspaces = workspaces;
    this.kept = kept;
    this.work = works.firstWork(rules);
  }

  /**
   * What a view works on.
   * @param {string} view
   * @param {Work} work
   */
  read(view, work = this.work) {
    const { settings, data } = works.shownBy(this.rules, work, view);
    /** @param {string} slot */
    const isFor = (slot) =>
      !slot.startsWith(ONE_VIEW_PREFIX) || slot.startsWith(`${ONE_VIEW_PREFIX}${view}.`);
    return { settings, data: { ...data, ...works.filtered(this.kept.all(), isFor) } };
  }

  /**
   * Changes whenever a view turns to other work, another source of points or another list of scores.
   * @param {string} view
   */
  scopeOf(view) {
    const { settings } = works.shownBy(this.rules, this.work, view);
    return toJson([this.timesOpened, settings.start, works.ownersOf(this.rules, view, settings)]);
  }

  /**
   * Applies a patch, and stores the result. All the edits of one gesture make one step of Undo.
   * @param {string} from the view on which the user made it
   * @param {Partial<Patch>} patch
   * @param {string | null} gesture null for a correction that is not to be undone
   * @returns {string} the name under which earlier work was set aside, or ""
   */
  edit(from, patch, gesture) {
    const { data = {}, first = {}, goto, replace, from_step: step } = patch;
    const view = goto || from;
    const kept = this.#editKept(data, first);
    const change = { ...patch, data: works.filtered(data, (slot) => !slot.startsWith(KEPT_PREFIX)) };
    if (step || (replace && !this.rules.views[view].has_example)) {
      const picture = { ...change, replace: false, own: true };
      this.open(works.patched(this.rules, works.emptyWork(view), view, picture), { from, step });
      return "";
    }
    const before = this.work;
    const after = works.patched(this.rules, before, view, change);
    const continues = this.undoList.continues(gesture);
    const isChanged =
      continues || contentKey(after) !== contentKey(works.patched(this.rules, before, view, {}));
    if (gesture !== null && (isChanged || Object.keys(kept).length)) {
      this.undoList.add({ view: from, gesture, work: before, kept });
    }
    if (!isChanged) return "";
    const setAside = patch.keeps_earlier ? this.#setAside(before, after) : "";
    this.work = after;
    this.#isDirty = true;
    if (!continues || Object.keys(change.data).length) this.store(); // a slider's drag is stored when it ends
    return setAside;
  }

  /**
   * @param {Patch["data"]} data
   * @param {Patch["first"]} first
   */
  #editKept(data, first) {
    for (const [slot, value] of Object.entries(first)) {
      if (this.kept.get(slot) === undefined) this.kept.set(slot, value);
    }
    /** @type {Step["kept"]} */
    const changes = {};
    for (const [slot, value] of Object.entries(data)) {
      if (!slot.startsWith(KEPT_PREFIX)) continue;
      const change = { before: this.kept.get(slot), after: value ?? undefined };
      if (toJson(change.before) === toJson(change.after)) continue;
      changes[slot] = change;
      this.kept.set(slot, change.after);
    }
    return changes;
  }

  /**
   * Keeps the work as a workspace of its own, if the change takes anything of the user's out of it.
   * @param {Work} before
   * @param {Work} after
   */
  #setAside(before, after) {
    /** @param {unknown} value an upload is known by the digest of its content */
    const identityOf = (value) => Object(value).id ?? value;
    const staying = works.slotValues(after).map(identityOf);
    const lost = works.slotValues(before).filter((value) => !staying.includes(identityOf(value)));
    if (!lost.some(works.nameOfValue)) return "";
    this.workspaces.add(before);
    return works.nameOf(this.rules, before);
  }

  /** Writes the work to its key. If that belongs to another tab, the work becomes a copy under a new key. */
  store() {
    if (!this.#isDirty) return;
    this.#isDirty = false;
    if (this.workspaces.isMine(this.id)) {
      this.workspaces.put(this.id, this.work);
    } else {
      this.id = this.workspaces.add(this.work);
      this.workspaces.claim(this.id);
      this.storeUnsent();
    }
  }

  /** Writes the unanswered gestures, so that they are sent even after a reload. */
  storeUnsent() {
    const lasting = this.unsent.filter(({ isPassing }) => !isPassing);
    if (this.workspaces.isMine(this.id)) this.workspaces.putUnsent(this.id, lasting);
    else if (lasting.length) this.#replace(this.work);
  }

  /** @param {Work} work */
  #replace(work) {
    this.work = work;
    this.#isDirty = true;
    this.store();
  }

  /**
   * @param {keyof Steps} direction
   * @returns {string} the view on which the step was made, or "" if there is no step
   */
  travel(direction) {
    const waiting = this.unsent.findLast(({ isPassing, isCorrection }) => !isPassing && !isCorrection);
    if (waiting) {
      // Without a connection, the latest gesture has not become a step yet.
      if (direction === "undo") {
        const isLatest = (/** @type {{gesture?: string}} */ { gesture }) => gesture === waiting.gesture;
        const earlier = this.unsent.slice(0, this.unsent.indexOf(waiting));
        const start = earlier.findLastIndex((queued) => !isLatest(queued) && !queued.isPassing) + 1;
        this.unsent = this.unsent.filter((queued, index) => index < start || !isLatest(queued));
      }
      this.storeUnsent();
      return waiting.view;
    }
    const step = this.undoList.take(direction, this.work, this.kept);
    if (step) this.#replace({ ...step.work, name: this.work.name });
    return step?.view ?? "";
  }

  /**
   * Empties every slot that holds such a value.
   * @param {(value: unknown) => boolean} isLost
   */
  forgetValues(isLost) {
    if (works.slotValues(this.work).some(isLost)) this.#replace(works.withoutValues(this.work, isLost));
    for (const [slot, value] of Object.entries(this.kept.all())) {
      if (isLost(value)) this.kept.set(slot, undefined);
    }
  }

  /**
   * Opens work as a new workspace. It is stored when it is first changed, or at once if it `isBrought`.
   * @param {Work} work
   * @param {{from?: string, step?: FromStep | null, isBrought?: boolean}} how `from` is the view to go back to
   */
  open(work, { from, step, isBrought = false }) {
    const name = this.id && works.nameOf(this.rules, this.work);
    const copy = works.contentsOf(this.work).length ? undefined : this.work;
    this.#leave();
    // A picture that was only looked at is no place to go back to, unless there is no other.
    if (from && (this.id || step || this.trail.length === 0)) {
      this.trail = [
        ...this.trail.slice(1 - LONGEST_TRAIL),
        { id: this.id, name, view: from, step, work: copy },
      ];
    }
    this.#enter("", work);
    if (isBrought) this.#replace(work);
  }

  /**
   * Stores each piece of work as a new workspace, and opens the first.
   * @param {Work[]} brought
   * @param {string} [from] the view to go back to
   */
  bring([first, ...others], from) {
    for (const work of others) this.workspaces.add(work);
    this.open(first, { from, isBrought: true });
  }

  /** Prunes the workspaces, apart from the open one and those on the way back. */
  prune() {
    this.workspaces.prune([this.id, ...this.trail.map(({ id }) => id)]);
  }

  /**
   * A link says everything: whatever it leaves out is at its default. A lesson's step needs no new workspace.
   * @param {string} view
   * @param {Record<string, string>} query
   * @param {{from?: string, gesture: string}} how
   */
  openLink(view, query, { from, gesture }) {
    const settings = { hide: null, large: null, detail: "1", ...query };
    if (!this.rules.views[view].shows_work) return void this.edit(view, { settings, replace: true }, gesture);
    const work = works.patched(this.rules, works.emptyWork(view), view, { settings, own: true });
    this.bring([work], this.id ? from : undefined);
  }

  /**
   * Opens a stored workspace, or the work of a first visit if there is none with this id.
   * @param {string} id
   */
  openStored(id) {
    this.#leave();
    const stored = this.workspaces.get(id);
    this.trail = [];
    this.#enter(stored ? id : "", stored?.work ?? works.firstWork(this.rules));
    if (stored) this.#claim();
  }

  /** @returns {string} the view to show, or "" if there is no way back */
  goBack() {
    const [stop, earlier] = [this.trail.at(-1), this.trail.slice(0, -1)];
    if (!stop) return "";
    if (stop.step?.for_editor) {
      // Cancel also takes back an Update step that is still unanswered.
      this.unsent = this.unsent.filter(({ event }) => !event || event.phase || event.ids || event.file);
      this.storeUnsent();
    }
    if (stop.work && !this.workspaces.get(stop.id)) this.open(stop.work, {});
    else this.openStored(stop.id);
    this.trail = earlier;
    return stop.view;
  }

  #leave() {
    this.store();
    this.#leftBehind.set(this.id, { undoList: this.undoList, key: contentKey(this.work) });
    this.workspaces.release(this.id);
  }

  /**
   * @param {string} id
   * @param {Work} work
   */
  #enter(id, work) {
    const left = id ? this.#leftBehind.get(id) : undefined;
    this.undoList = left?.key === contentKey(work) ? left.undoList : new UndoList();
    this.id = id;
    this.work = work;
    this.unsent = [];
    this.timesOpened++;
  }

  /** Becomes the workspace's writer if it has none, and takes over the gestures that its last one left. */
  #claim() {
    this.workspaces.claim(this.id);
    if (this.workspaces.isMine(this.id)) this.unsent = this.workspaces.unsent(this.id);
  }

  /** Takes over what closed tabs typed into a lecture without a connection, before newer text can be typed. */
  adoptTyping() {
    for (const { id } of this.workspaces.list()) {
      const events = this.workspaces.isFree(id) ? this.workspaces.unsent(id) : [];
      if (!events.some(({ replacesLast }) => replacesLast)) continue;
      this.unsent.push(...events.filter(({ replacesLast }) => replacesLast));
      this.storeUnsent();
      this.workspaces.putUnsent(
        id,
        events.filter(({ replacesLast }) => !replacesLast),
      );
    }
  }

  /**
   * Renames a workspace, unless another tab of the browser is writing to it.
   * @param {string} id
   * @param {string} name
   */
  rename(id, name) {
    const stored = this.workspaces.get(id);
    if (id === this.id) this.#replace({ ...this.work, name });
    else if (stored && this.workspaces.isFree(id)) this.workspaces.put(id, { ...stored.work, name });
  }

  /** @param {string} id */
  delete(id) {
    if (id === this.id) {
      this.#isDirty = false;
      this.openStored("");
    }
    this.workspaces.remove(id);
    this.#leftBehind.delete(id);
    this.trail = this.trail.filter((stop) => stop.id !== id);
  }

  /**
   * What a reload needs.
   * @returns {SessionRecord}
   */
  record() {
    return { id: this.id, work: this.work, isStored: this.workspaces.isStored(this.id), trail: this.trail };
  }

  /** Lets go of the workspace, because the page is going away. */
  close() {
    this.store();
    this.workspaces.release(this.id);
  }

  /**
   * Shows exactly what the tab showed before. If another tab has written to it since, this one works on a copy.
   * @param {SessionRecord} record
   */
  resume({ id, work, isStored, trail, steps }) {
    const stored = this.workspaces.get(id);
    if (isStored && !stored) return this.openStored(""); // the user has deleted it
    this.#enter(id, work);
    this.trail = trail;
    this.undoList = new UndoList(steps);
    if (stored && contentKey(stored.work) === contentKey(work)) this.#claim();
  }
}

/**
 * For a page that neither reads nor writes the browser's work.
 * @param {Rules} rules
 */
export function unstoredSession(rules) {
  const forget = () => {};
  return new Session(rules, new Workspaces(memoryStorage(), forget), keptSlots(memoryStorage(), forget));
}
