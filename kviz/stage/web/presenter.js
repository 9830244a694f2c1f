// Steers the live classes that this browser has started: tells each room what is shown, and keeps its votes.
import { CLASS_PREFIX, ClassRecords } from "./class_records.js";
import { requestAnswer } from "./client.js";
import { send } from "./editing.js";
import { RoomLink } from "./room_link.js";
import { currentSession, showDialog, state, update } from "./state.js";
import { memoryStorage } from "./storage.js";

/** @import { ClassRecord } from "./class_records.js" */
/** @import { ClassChange, ClassState, FromRoom, Presenting, Reply, Shown } from "./protocol.js" */
/** @import { Settings } from "./types.js" */
/** @typedef {{link: RoomLink, joined: number}} Steered */

const ENDED_OFFLINE =
  "The connection is lost, so the last votes may be missing. They will arrive when it is back. Then download them from My work.";

export const taught = { records: new ClassRecords(memoryStorage(), () => {}) };
/** @type {Map<string, Steered>} by code */
const steered = new Map();
/** @type {Map<unknown, string>} by lecture, the code of its latest class */
const latestCodes = new Map();
/** @type {string | null} the slide that this tab showed last, "" for anything else, or null before its first reply */
let lastSlide = null;

/**
 * @param {ClassRecord} record
 * @returns {Shown}
 */
const shownIn = ({ place, phases, source }) => ({ ...place, phases, source });

/**
 * The code of the live class of this lecture, or "".
 * @param {unknown} lesson
 */
function codeFor(lesson) {
  const code = latestCodes.get(lesson) ?? "";
  return taught.records.isLive(code) ? code : "";
}

/**
 * @param {string} code
 * @param {Steered} one
 * @param {FromRoom} news
 * @param {boolean} isFirst of its connection, so the server may be a new one
 */
function hear(code, one, { joined, votes, has_ended: hasEnded }, isFirst) {
  const { records } = taught;
  const presenting = state.reply.scene?.presenting;
  one.joined = joined ?? one.joined;
  if (votes) records.addVotes(code, votes);
  if (hasEnded) {
    records.change(code, { hasEnded, isClosed: true, source: null });
    steered.delete(code);
  } else if (!records.isLive(code)) {
    one.link.send({ ends: true });
  }
  const mayDrawVotes = presenting?.draws_votes || state.busy; // the slide that is on its way may draw them
  if (presenting && ((isFirst && one.link.isIn) || hasEnded || (votes && mayDrawVotes))) requestAnswer();
}

/** A class that has ended is connected too, until its room has closed. */
function connectClasses() {
  const { records } = taught;
  for (const record of records.list().reverse()) {
    const { code, key, lesson } = record;
    latestCodes.set(lesson, code);
    if (steered.has(code) || record.isClosed || record.place.step === 0) continue;
    const greeting = () => ({
      key,
      shown: shownIn(records.get(code) ?? record),
      votes: records.votesOf(code),
    });
    const link = new RoomLink(code, greeting, (news, isFirst) => hear(code, one, news, isFirst));
    /** @type {Steered} */
    const one = { link, joined: 0 };
    steered.set(code, one);
  }
}

/**
 * Every tab of the browser keeps its live classes open, whatever page it shows.
 * @param {Storage} storage
 * @param {() => void} onRefusal
 */
export function resumeClasses(storage, onRefusal) {
  taught.records = new ClassRecords(storage, onRefusal);
  connectClasses();
  addEventListener("storage", ({ key }) => {
    if (!key?.startsWith(CLASS_PREFIX)) return;
    connectClasses();
    if (state.reply.scene?.presenting) requestAnswer();
  });
}

/**
 * The class's part of a request, if these settings present the lecture of a live class.
 * @param {Settings} settings
 * @returns {ClassState | undefined}
 */
export function classStateFor({ lesson, present }) {
  const code = present ? codeFor(lesson) : "";
  const record = code && taught.records.get(code);
  if (!record) return undefined;
  const page = location.origin + location.pathname;
  return { code, page, phases: record.phases, tallies: taught.records.talliesOf(code) };
}

/**
 * Stores a change to what is shown, and tells the room.
 * @param {ClassRecord} record
 * @param {Partial<ClassRecord>} changes
 */
function steer(record, changes) {
  const changed = { ...record, ...changes };
  if (JSON.stringify(changed) === JSON.stringify(record)) return;
  taught.records.change(record.code, { ...changes, movedAt: Date.now() });
  steered.get(record.code)?.link.send({ shown: shownIn(changed) });
  connectClasses();
}

/**
 * The changes that take a class to this slide.
 * @param {Presenting} presenting
 * @param {ClassRecord} record
 */
function movingTo({ place, ballot }, { ballots }) {
  const source = currentSession().kept.get(`kept.lesson.${place.lesson}`);
  return {
    place,
    source: typeof source === "string" ? source : null,
    ballots: ballot ? { ...ballots, [ballot.id]: ballot } : ballots,
  };
}

/** Whether the user has opened this page's address, and the browser has not just loaded it again. */
function isNewlyOpened() {
  const [loading] = /** @type {PerformanceNavigationTiming[]} */ (performance.getEntriesByType("navigation"));
  return loading?.type === "navigate";
}

/**
 * Takes a class to the slide that has just come, if the user has moved to it. A tab that only draws its slide
 * again, for a vote, an edit or a reload, may be a forgotten one.
 * @param {Reply} reply
 */
export function followSlide({ scene, settings }) {
  const slide = settings?.present ? `${settings.lesson}/${settings.step}` : "";
  const hasMoved = lastSlide === null ? isNewlyOpened() : slide !== lastSlide;
  lastSlide = slide;
  if (hasMoved) update({ isInviting: false });
  const presenting = scene?.presenting;
  const record = presenting && taught.records.get(codeFor(presenting.place.lesson));
  if (record && (hasMoved || record.place.step === 0)) steer(record, movingTo(presenting, record));
}

/**
 * Whether the phones show this slide, with its question as it is now.
 * @param {ClassRecord} record
 * @param {Presenting} presenting
 */
export const isShownTo = ({ place, ballots }, presenting) =>
  place.step === presenting.place.step &&
  JSON.stringify(ballots[place.ballot] ?? null) === JSON.stringify(presenting.ballot);

/** The class of the slide on screen. */
export function classOnScreen() {
  const code = codeFor(state.reply.scene?.presenting?.place.lesson);
  const [record, one] = [taught.records.get(code), steered.get(code)];
  return record && one && { record, ...one };
}

/** @param {string} code */
export function resultsOf(code) {
  const record = taught.records.get(code);
  return record && taught.records.resultsOf(record);
}

/** @param {string} code */
export const downloadVotes = (code) =>
  send({ action: "class.votes", value: resultsOf(code) }, { isPassing: true });

/** @param {string} code */
function endClass(code) {
  const link = steered.get(code)?.link;
  taught.records.change(code, { hasEnded: true });
  link?.send({ ends: true });
  const isUnstored = taught.records.isOnlyInMemory(code);
  const children = ["Download the votes"];
  showDialog([
    { kind: "heading", children: ["The class has ended"] },
    isUnstored
      ? {
          kind: "text",
          tone: "bad",
          children: ["Download its votes before you leave. This browser could not store them."],
        }
      : { kind: "text", children: ["My work keeps its votes until you delete them."] },
    link?.isIn
      ? {
          kind: "button",
          children,
          action: "class.votes",
          value: code,
          sends: "votes",
          primary: true,
          disabled: false,
        }
      : { kind: "text", tone: "warn", children: [ENDED_OFFLINE] },
  ]);
}

/** @param {string} code */
export function deleteClass(code) {
  taught.records.remove(code);
  steered.get(code)?.link.send({ ends: true });
}

/**
 * If the phones show another slide, a change of `phases` only brings them to this one.
 * @param {ClassChange} change
 */
export function changeClass({ starts, phases, command }) {
  if (starts && !codeFor(starts.lesson)) {
    taught.records.start(starts);
    connectClasses();
    requestAnswer();
  }
  update({ isInviting: Boolean(starts) || command === "invite" });
  const [record, presenting] = [classOnScreen()?.record, state.reply.scene?.presenting];
  if (!record || !presenting) return;
  if (phases) {
    const changed = isShownTo(record, presenting) ? phases : {};
    steer(record, { ...movingTo(presenting, record), phases: { ...record.phases, ...changed } });
  }
  if (command === "download") downloadVotes(record.code);
  if (command === "end") endClass(record.code);
}
