// Keeps the picture in step with the state. The latest state wins, and events are sent once each, in order.
//
// Usually one request is in flight. While a slider moves there are up to three, evenly spaced, so that the
// network's delay does not set the rate.
import { remember } from "./address.js";
import { changeWork, makeWaitingChanges } from "./changes.js";
import { performEffects } from "./effects.js";
import { findFileById, keepFiles } from "./files.js";
import { classStateFor, followSlide } from "./presenter.js";
import { askServer } from "./server.js";
import { buttonForKey } from "./shortcuts.js";
import { server } from "./socket.js";
import { complain, currentSession, redraw, showDelay, showSettings, state, update } from "./state.js";
import { toJson } from "./wire.js";
import { filtered, merged, patched, slotValues } from "./work.js";

/** @import { Patch, Reply, Request, Work } from "./protocol.js" */
/** @import { QueuedEvent, SentEvent } from "./types.js" */

const MOST_IN_FLIGHT = 3;
const MOST_EVENTS = 100; // in one request, which is all that the server takes
const PICTURE_MS = 33; // answers that came closer together than this would not all be drawn
const CROWDED_MS = 400; // answers that take longer are waiting in a queue, which more requests would lengthen
const RETRY_MS = 700;
const POLL_MS = 120;
const OVERDUE_MS = 70;
const SLOW_MS = 1000;

/** What the page around the client gives it. */
export const host = {
  ask: askServer,
  /** @type {(view: string, message?: string) => void} */
  open: () => {},
  /** @type {HTMLElement | null} */
  root: null,
};

/** @type {QueuedEvent[]} the events in flight */
let sending = [];
let answerWanted = false;
const traffic = { sent: 0, shown: 0, inFlight: 0, lastSentAt: 0 };
/** @type {Map<string, number>} for each setting, how many requests had been sent when the user last changed it */
const touchedAfter = new Map();
/** @type {(() => void)[]} */
const whenIdle = [];
let pollTimer = 0;
let overdueTimer = 0;
let refittingMove = 0; // the latest drag or run of Play that has changed more than τ

const isMoving = () => state.dragging || Boolean(state.playing);

/** Whether the answer will be replaced in a moment, so that it can do with less. */
const isPassing = () => isMoving() && refittingMove === state.moves;

/** @param {number} ms */
const sleep = (ms) => new Promise((resolve) => setTimeout(resolve, ms));

/**
 * Notes a change by the user, which the answers to earlier requests must not undo.
 * @param {string} name
 */
export function touch(name) {
  touchedAfter.set(name, traffic.sent);
  if (name !== "tau") refittingMove = state.moves;
}

/**
 * @template T
 * @param {Record<string, T>} settings
 * @param {number} number of a request
 */
function untouchedSince(settings, number) {
  return filtered(settings, (name) => (touchedAfter.get(name) ?? 0) < number);
}

/** Asks for an answer to the current state. */
export function requestAnswer() {
  answerWanted = true;
  update({ busy: true });
  host.root?.setAttribute("data-busy", "true");
  queueMicrotask(advance); // lets one gesture make all of its changes first
  if (!state.dragging) return redraw();
  // In a drag the answer is a moment away and brings its own redraw. Two redraws would slow it.
  if (overdueTimer) return;
  overdueTimer = setTimeout(() => {
    overdueTimer = 0;
    redraw();
  }, OVERDUE_MS);
}

/**
 * The moves of one drag merge while they wait: the last place wins, and a stroke keeps its whole path.
 * @param {QueuedEvent & {event: SentEvent}} queued
 */
export function queueEvent(queued) {
  const { event } = queued;
  const session = currentSession();
  const last = session.unsent.findLast((other) => !sending.includes(other));
  if (event.phase === "move" && last?.event?.phase === "move" && last.event.action === event.action) {
    last.event = { ...event, path: [...(last.event.path ?? []), ...(event.path ?? [])] };
  } else if (queued.replacesLast && last?.gesture === queued.gesture) {
    last.event = event;
  } else {
    session.unsent.push(queued);
  }
  session.storeUnsent();
  refittingMove = state.moves;
  requestAnswer();
}

/**
 * Makes a call once every event has been answered.
 * @param {() => void} call
 */
export function whenAnswered(call) {
  const isWaiting = state.busy && !("progress" in state.reply) && !state.reply.lost;
  if (isWaiting) whenIdle.push(call);
  else call();
}

/**
 * @param {Patch} patch
 * @param {string} view on which it was made
 * @param {(view: string, patch: Patch) => string} edit makes the change
 */
export function applyPatch(patch, view, edit) {
  performEffects(changeWork(patch, view, edit), (call) => whenIdle.push(call), host.open);
}

/**
 * Moves old marks, drops the settings that the server could not use, draws a student's own variant, and brings
 * out the uploads that a link wants.
 * @param {Reply} reply
 * @param {string} view
 * @param {number} number of its request
 * @returns {Promise<boolean>} whether the reply is out of date, because a file was found or a number drawn
 */
async function correctState({ rejected = [], awaited = {}, migration, scene }, view, number) {
  if (migration) currentSession().edit(view, migration, null);
  const emptied = Object.fromEntries(rejected.map((name) => [name, null]));
  const session = currentSession();
  const opened = session.timesOpened;
  if (rejected.length) session.edit(view, { settings: untouchedSince(emptied, number) }, null);
  let found = false;
  for (const [slot, count] of Object.entries(scene?.draws ?? {})) {
    if (slot in session.read(view).data) continue;
    session.edit(view, { first: { [slot]: Math.floor(Math.random() * count) } }, null);
    found ||= slot in session.read(view).data;
  }
  for (const [slot, id] of Object.entries(awaited)) {
    const stored = session.workspaces.list().flatMap(({ work }) => slotValues(work));
    const value = stored.find((one) => Object(one).id === id) ?? (await findFileById(id));
    if (value && session.timesOpened === opened) session.edit(view, { data: { [slot]: value } }, null);
    found ||= Boolean(value);
  }
  return found;
}

/**
 * Parts that a reply lacks stay as they were, and so do the controls while work is in progress.
 * @param {Reply} reply
 * @param {number} number of its request
 */
function acceptReply(reply, number) {
  traffic.shown = number;
  showSettings(untouchedSince(reply.settings ?? {}, number));
  update({ data: currentSession().read(state.view).data });
  for (const { change } of currentSession().unsent) {
    update({
      settings: merged(state.settings, change?.settings ?? {}),
      data: merged(state.data, change?.data ?? {}),
    });
  }
  const { scene, controls, tools, toolbar, link, question, reading, lectures, invitation } = state.reply;
  const whole = { scene, controls, tools, toolbar, link, question, reading, lectures, invitation, ...reply };
  if (reply.scene || reply.problem) update({ reply: whole, answers: state.answers + 1 });
  else update({ reply: { ...whole, controls: controls ?? reply.controls } });
  if (reply.scene) followSlide(reply);
}

/**
 * Whether the server, which knows only the view's own state, could not foresee a patch's result.
 * @param {Patch} patch
 */
const leavesView = ({ own, goto, replace }) => own || Boolean(goto) || replace;

/**
 * Other pages do without a student's answers, so that a class makes equal requests. During a drag they also do
 * without the lessons' texts, which may be long.
 * @param {string} view
 * @param {SentEvent[]} events
 * @param {Work} [work] if not the present one
 * @returns {Request}
 */
function requestFor(view, events, work) {
  const session = currentSession();
  const { settings, data } = session.read(view, work);
  const stop = session.trail.at(-1);
  const needless = isPassing() ? /^kept\.(answer|lesson)\./ : /^kept\.answer\./;
  const needsAll = view === "lessons" || view === "practice" || events.length > 0;
  const shown = { ...settings, present: state.settings.present ?? false };
  return {
    view,
    settings: shown,
    data: filtered(data, (slot) => needsAll || !needless.test(slot)),
    events,
    settled: !isPassing(),
    embedded: state.isEmbedded,
    live_class: classStateFor(shown),
    ...(stop && { way_back: { name: stop.name, step: stop.step ?? null } }),
  };
}

/**
 * Whether a patch was worked out from a kept slot that has changed since, as it may in another tab.
 * @param {Patch} patch
 * @param {Record<string, unknown>} keptBefore
 */
function overwrites({ data }, keptBefore) {
  const { kept } = currentSession();
  return Object.keys(data).some((slot) => toJson(kept.get(slot)) !== toJson(keptBefore[slot]));
}

/**
 * One request and its reply. An event leaves the queue in the same moment in which its patch is stored.
 * @param {QueuedEvent[]} queued the events of one gesture, or none
 * @returns {Promise<boolean>} whether some of them must be sent again
 */
async function exchange(queued) {
  const session = currentSession();
  const view = queued[0]?.view ?? state.view;
  const [number, opened, scope] = [++traffic.sent, session.timesOpened, session.scopeOf(view)];
  const request = requestFor(
    view,
    queued.flatMap(({ event }) => event ?? []),
  );
  const keptBefore = queued.length ? session.kept.all() : {};
  const answer = await host.ask(request);
  const { patches = [], postponed = 0, notices = [] } = answer.body;
  for (const { data, work } of patches) await keepFiles([data, work]);
  if (number < traffic.shown) return false;
  if (session.timesOpened !== opened) {
    answerWanted = true;
    return false;
  }
  if (patches.some((patch) => overwrites(patch, keptBefore))) return true;
  const answered = queued.slice(0, queued.length - postponed);
  session.unsent = session.unsent.filter((one) => !answered.includes(one));
  if (answered.length) session.storeUnsent();
  for (const patch of patches) {
    const gesture = queued[0].isCorrection ? null : queued[0].gesture;
    const settings = session.unsent.some(({ change }) => change)
      ? patch.settings
      : untouchedSince(patch.settings, number);
    applyPatch({ ...patch, settings }, view, (on, change) => session.edit(on, change, gesture));
  }
  const hasMoved = view !== state.view || scope !== session.scopeOf(view) || patches.some(leavesView);
  const hasFilledSlot = session.timesOpened === opened && (await correctState(answer.body, view, number));
  if (answer.isStale || hasMoved || hasFilledSlot) {
    answerWanted = true;
  } else {
    acceptReply(answer.body, number);
  }
  for (const notice of notices) complain(notice);
  return postponed > 0;
}

async function sendNext() {
  makeWaitingChanges();
  const { unsent } = currentSession();
  const others = unsent.findIndex(({ event, gesture }) => !event || gesture !== unsent[0].gesture);
  const events = (sending = unsent.slice(0, Math.min(others < 0 ? Infinity : others, MOST_EVENTS)));
  let isPostponed = events.length > 0;
  answerWanted = false;
  Object.assign(traffic, { inFlight: traffic.inFlight + 1, lastSentAt: performance.now() });
  const slowTimer = setTimeout(() => showDelay(state.delay || "Working…"), SLOW_MS);
  try {
    isPostponed = await exchange(events);
    update({ reply: { ...state.reply, lost: false } });
  } catch {
    update({ reply: { ...state.reply, lost: true } });
    answerWanted = true;
    remember();
  }
  if (sending === events) sending = [];
  clearTimeout(slowTimer);
  if (!isPostponed) update({ delay: "" });
  clearTimeout(overdueTimer);
  overdueTimer = 0;
  redraw();
  if (state.reply.lost) await sleep(RETRY_MS);
  else if (isPostponed) await sleep(POLL_MS);
  answerWanted ||= currentSession().unsent.length > 0;
  traffic.inFlight--;
  advance();
}

/** Whether another request may leave before those in flight are answered. */
function mayOverlap() {
  const { inFlight, lastSentAt } = traffic;
  const { roundTripMs } = server;
  const isPlainMove = isMoving() && currentSession().unsent.length === 0 && !state.reply.lost;
  const useful =
    roundTripMs < CROWDED_MS ? Math.min(Math.round(roundTripMs / PICTURE_MS), MOST_IN_FLIGHT) : 1;
  return isPlainMove && inFlight < useful && performance.now() - lastSentAt >= roundTripMs / (useful + 1);
}

function advance() {
  clearTimeout(pollTimer);
  if (answerWanted && (traffic.inFlight === 0 || mayOverlap())) sendNext();
  if (answerWanted || traffic.inFlight > 0) return;
  if (!isMoving()) remember();
  while (!answerWanted && whenIdle.length) whenIdle.shift()?.();
  if ("progress" in state.reply) pollTimer = setTimeout(requestAnswer, POLL_MS);
  else update({ busy: answerWanted });
  if (!state.busy && !isMoving()) prepareNextStep();
}

/** Asks for the next step of a lesson while the present one is on screen. */
function prepareNextStep() {
  const { patch, disabled } = buttonForKey("PageDown") ?? {};
  if (!patch || disabled || patch.goto || patch.goes_back || patch.to_class) return;
  const { rules, work } = currentSession();
  const next = patched(rules, work, state.view, { settings: patch.settings, replace: patch.replace });
  host.ask({ ...requestFor(state.view, [], next), ahead: true }).catch(() => {});
}
