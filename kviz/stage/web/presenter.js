// Steers the live classes that this browser has started: tells each room what is shown, and keeps its votes.
import { CLASS_PREFIX, ClassRecords } from "./class_records.js";
import { requestAnswer } from "./client.js";
import { send } from "./editing.js";
import { RoomLink } from "./room_link.js";
import { currentSession, showDialog, state, update } from "./state.js";
import { memoryStorage } from "./storage.js";

/** @import { ClassRecord } from "./class_records.js" */
/** @import { ClassChange, ClassState, FromRoom, Presenting, Shown } from "./protocol.js" */
/** @import { Settings } from "./types.js" */
/** @typedef {{link: RoomLink, lesson: string, joined: number, isEndingHere: boolean}} Steered */

export const taught = { records: new ClassRecords(memoryStorage(), () => {}) };
/** @type {Map<string, Steered>} by code */
const steered = new Map();
let lastSlide = ""; // so that a tab which only draws new votes does not take the class from another tab

/**
 * @param {ClassRecord} record
 * @returns {Shown}
 */
function shownIn({ lesson, place, phases }) {
  const source = currentSession().kept.get(`kept.lesson.${lesson}`);
  const start = { lesson, step: 1, open: "", choices: 0 };
  return { ...(place ?? start), phases, source: typeof source === "string" ? source : null };
}

/**
 * The code of the live class of this lecture, or "".
 * @param {unknown} lesson
 */
function codeFor(lesson) {
  const codes = [...steered].filter(([, one]) => one.lesson === lesson).map(([code]) => code);
  return codes.find((code) => taught.records.isLive(code)) ?? "";
}

/** @param {string} code */
function tellOfEnd(code) {
  const record = taught.records.get(code);
  const value = record && taught.records.resultsOf(record);
  const children = ["Download the votes"];
  showDialog([
    { kind: "heading", children: ["The class has ended"] },
    { kind: "text", children: ["My work keeps its votes until you delete them."] },
    { kind: "button", children, action: "class.votes", value, primary: true, disabled: false },
  ]);
}

/**
 * @param {string} code
 * @param {Steered} one
 * @param {FromRoom} news
 */
function hear(code, one, { joined, votes, has_ended: hasEnded }) {
  const { records } = taught;
  const presenting = state.reply.scene?.presenting;
  one.joined = joined ?? one.joined;
  if (votes) records.addVotes(code, votes);
  if (hasEnded) {
    records.change(code, { hasEnded });
    steered.delete(code);
    if (one.isEndingHere) tellOfEnd(code);
  } else if (!records.isLive(code)) {
    one.link.send({ ends: true });
  }
  const mayDrawVotes = presenting?.draws_votes || state.busy; // the slide that is on its way may draw them
  if (presenting && (hasEnded || (votes && mayDrawVotes))) requestAnswer();
}

function connectLiveClasses() {
  const { records } = taught;
  for (const record of records.list()) {
    const { code, key, lesson } = record;
    if (steered.has(code) || !records.isLive(code)) continue;
    const greeting = () => ({
      key,
      shown: shownIn(records.get(code) ?? record),
      votes: records.votesOf(code),
    });
    const link = new RoomLink(code, greeting, (news) => hear(code, one, news));
    /** @type {Steered} */
    const one = { link, lesson, joined: 0, isEndingHere: false };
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
  connectLiveClasses();
  addEventListener("storage", ({ key }) => key?.startsWith(CLASS_PREFIX) && connectLiveClasses());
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
 * Takes the class to the slide that has just come.
 * @param {Presenting | null | undefined} presenting
 */
export function followSlide(presenting) {
  const code = codeFor(presenting?.place.lesson);
  const record = code && taught.records.get(code);
  if (!presenting || !record) return void (lastSlide = "");
  const { place, ballot } = presenting;
  const slide = JSON.stringify([code, place, ballot, ballot && record.phases[ballot.id]]);
  if (slide === lastSlide) return;
  if (lastSlide) update({ isInviting: false });
  lastSlide = slide;
  const changes = {
    place,
    movedAt: Date.now(),
    ballots: { ...record.ballots, ...(ballot && { [ballot.id]: ballot }) },
  };
  taught.records.change(code, changes);
  steered.get(code)?.link.send({ shown: shownIn({ ...record, place }) });
}

/** The class of the slide on screen. */
export function classOnScreen() {
  const code = codeFor(state.reply.scene?.presenting?.place.lesson);
  const [record, one] = [taught.records.get(code), steered.get(code)];
  return record && one && { record, ...one };
}

/** @param {ClassRecord} record */
export const downloadVotes = (record) =>
  send({ action: "class.votes", value: taught.records.resultsOf(record) }, { isPassing: true });

/**
 * The room's last message may still bring votes, so the dialog that offers them waits for it.
 * @param {string} code
 */
function endClass(code) {
  const one = steered.get(code);
  taught.records.change(code, { hasEnded: true });
  if (!one?.link.isIn) return tellOfEnd(code);
  one.isEndingHere = true;
  one.link.send({ ends: true });
}

/** @param {string} code */
export function deleteClass(code) {
  taught.records.remove(code);
  steered.get(code)?.link.send({ ends: true });
}

/** @param {ClassChange} change */
export function changeClass({ starts, phases, command }) {
  if (starts && !codeFor(starts.lesson)) {
    taught.records.start(starts);
    connectLiveClasses();
    requestAnswer();
  }
  if (starts || command === "invite") update({ isInviting: true });
  const record = classOnScreen()?.record;
  if (!record) return;
  if (phases) taught.records.change(record.code, { phases: { ...record.phases, ...phases } });
  if (command === "download") downloadVotes(record);
  if (command === "end") endClass(record.code);
}
