// Connects the session to this browser: what a reload gets back, and what happens when work is deleted.
import { known, openTabs } from "./address.js";
import { requestAnswer } from "./client.js";
import { fileStorage, forgetFiles } from "./files.js";
import { migrateShared, worksOfSession } from "./migrations.js";
import { deleteClass, taught } from "./presenter.js";
import { Session } from "./session.js";
import { announce, complain, currentSession, redraw, state, update } from "./state.js";
import { clearStorage, jsonStore, keptSlots, storageNamed } from "./storage.js";
import { toJson } from "./wire.js";
import { contentsOf } from "./work.js";
import { RENEWAL_MS, WORKSPACE_PREFIX, Workspaces, WRITER_PREFIX } from "./workspaces.js";

/** @import { Rules } from "./protocol.js" */
/** @import { SessionRecord } from "./session.js" */
/** @import { Settings } from "./types.js" */
/**
 * Where the user was. Earlier releases stored their own records in place of `session`.
 * @typedef {{address: string, openTabs: Record<string, string>, settings: Settings, session?: SessionRecord}} Position
 */

const POSITION = "kviz";
const DELETED_EVERYTHING = "kviz-deleted";
const ofThisTab = jsonStore(storageNamed("sessionStorage"), "", () => {}); // the workspace has its own key too
let isDeleting = false;
let hasAskedToPersist = false;

export function warnOfStorage() {
  if (state.isStorageRefused) return;
  update({ isStorageRefused: true });
  complain(
    "This browser's storage is full or blocked, so new work may be lost when you leave. Save it to a file.",
  );
}

/**
 * Starts the session with what this tab of the browser showed before, if anything.
 * @param {Rules} rules
 * @param {(position: Position) => string} viewAt
 * @returns {Position | undefined}
 */
export function startSession(rules, viewAt) {
  const local = storageNamed("localStorage");
  const [kept, workspaces] = [keptSlots(local, warnOfStorage), new Workspaces(local, warnOfStorage)];
  const session = new Session(rules, workspaces, kept);
  update({ session });
  fileStorage.onRefusal = warnOfStorage;
  migrateShared(rules, local, { kept, workspaces });
  const position = /** @type {Position | undefined} */ (ofThisTab.get(POSITION));
  if (position?.session) {
    session.resume(position.session);
  } else if (position) {
    session.bring(worksOfSession(rules, Object(position), viewAt(position)));
  }
  session.prune();
  setInterval(() => workspaces.renew(session.id), RENEWAL_MS);
  addEventListener("pagehide", leave);
  addEventListener("pageshow", ({ persisted }) => persisted && location.reload()); // it must claim its work again
  addEventListener("storage", followOtherTab);
  return position;
}

/** Stores the work and the user's position. Undo is stored only when the page goes away, because it is large. */
export function storePosition({ withUndo = false } = {}) {
  if (isDeleting) return;
  const session = currentSession();
  session.store();
  const record = { ...session.record(), ...(withUndo && { steps: session.undoList.latest() }) };
  ofThisTab.set(POSITION, { address: known.address, openTabs, settings: state.settings, session: record });
  if (!hasAskedToPersist && (contentsOf(session.work).length || state.reply.lectures?.length)) {
    hasAskedToPersist = true;
    navigator.storage?.persist?.().catch(() => {}); // without it, a browser may clear its storage to make room
  }
}

function leave() {
  storePosition({ withUndo: true });
  if (ofThisTab.isRefused(POSITION)) storePosition();
  if (!isDeleting) currentSession().close();
}

/** @param {StorageEvent} event */
function followOtherTab({ key, newValue }) {
  const session = currentSession();
  if (key === DELETED_EVERYTHING && newValue) return startAfresh();
  if (key === WORKSPACE_PREFIX + session.id && newValue === null) {
    if (contentsOf(session.work).length === 0) return; // it may only have been pruned
    session.delete(session.id);
    announce("The work that was open here has been deleted in another tab.");
    requestAnswer();
  } else if (key?.startsWith(WRITER_PREFIX) && newValue === null) {
    session.adoptTyping();
    if (session.unsent.length) requestAnswer();
  } else if (
    key?.startsWith("kviz:") &&
    (session.rules.views[state.view]?.shows_work === false || state.isMyWorkOpen)
  ) {
    requestAnswer();
  }
  if (state.isMyWorkOpen) redraw();
}

/**
 * Deletes the uploads that no workspace, kept slot, unanswered gesture or step of this tab's Undo uses.
 * @param {number} sparedMs uploads that are younger than this stay, because another tab's Undo may use them
 */
export function forgetUnusedFiles(sparedMs = 0) {
  const { workspaces, kept, work, unsent, undoList } = currentSession();
  const stored = workspaces.list().map((workspace) => [workspace, workspaces.unsent(workspace.id)]);
  const inUse = toJson([stored, kept.all(), work, unsent, undoList.steps]);
  return forgetFiles((token) => inUse.includes(token), sparedMs);
}

/** Loads the page again with nothing in its memory, its address or its own storage. */
function startAfresh() {
  isDeleting = true;
  clearStorage(storageNamed("sessionStorage"));
  history.replaceState(null, "", location.pathname);
  location.reload();
}

export async function deleteEverything() {
  isDeleting = true;
  for (const { code } of taught.records.list()) deleteClass(code);
  await forgetFiles(null);
  const local = storageNamed("localStorage");
  clearStorage(local);
  const signal = jsonStore(local, DELETED_EVERYTHING, () => {}); // tells the other tabs
  signal.set("", true);
  signal.set("", undefined);
  startAfresh();
}
