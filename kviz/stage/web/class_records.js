// The classes that this browser has started, and their votes. This copy outlasts the server's.
import { localDate } from "./format.js";
import { jsonStore } from "./storage.js";

/** @import { Ballot, ClassKeys, ClassPlace, ClassResults, Phase, Tally, Votes } from "./protocol.js" */
/**
 * @typedef {object} Steering
 * @property {number} startedAt
 * @property {number} movedAt when the presenter last changed what is shown
 * @property {boolean} hasEnded
 * @property {boolean} isClosed the room has confirmed the end, and so has sent its last votes
 * @property {ClassPlace} place its step is 0 until the first slide has come
 * @property {string | null} source the lecture's text when the class came to that place, unless it is built in
 * @property {Record<string, Ballot>} ballots
 * @property {Record<string, Phase>} phases
 */
/** @typedef {ClassKeys & Steering} ClassRecord */

export const CLASS_PREFIX = "kviz-class:";
const VOTES_PREFIX = "kviz-votes:"; // every open tab writes these, so they have a key of their own

/**
 * @param {Record<string, number>} votes by seat
 * @returns {Tally}
 */
function tally(votes) {
  /** @type {Map<number, number>} */
  const counts = new Map();
  for (const answer of Object.values(votes)) counts.set(answer, (counts.get(answer) ?? 0) + 1);
  return [...counts].sort(([a], [b]) => a - b);
}

export class ClassRecords {
  /**
   * @param {Storage} storage
   * @param {() => void} onRefusal
   */
  constructor(storage, onRefusal) {
    this.records = jsonStore(storage, CLASS_PREFIX, onRefusal);
    this.votes = jsonStore(storage, VOTES_PREFIX, onRefusal);
  }

  /** @param {ClassKeys} keys */
  start(keys) {
    const now = Date.now();
    /** @type {Steering} */
    const steering = {
      startedAt: now,
      movedAt: now,
      hasEnded: false,
      isClosed: false,
      place: { lesson: keys.lesson, step: 0, ballot: "", choices: 0 },
      source: null,
      ballots: {},
      phases: {},
    };
    this.records.set(keys.code, { ...keys, ...steering });
  }

  /** @param {string} code */
  get(code) {
    return /** @type {ClassRecord | undefined} */ (this.records.get(code));
  }

  /** The latest is first. */
  list() {
    const all = /** @type {ClassRecord[]} */ (Object.values(this.records.all()).filter(Boolean));
    return all.sort((a, b) => b.startedAt - a.startedAt);
  }

  /** @param {string} code */
  isLive(code) {
    const record = this.get(code);
    return Boolean(record && !record.hasEnded && Date.now() - record.movedAt < 1000 * record.idle_seconds);
  }

  /**
   * @param {string} code
   * @param {Partial<ClassRecord>} changes
   */
  change(code, changes) {
    const record = this.get(code);
    if (record) this.records.set(code, { ...record, ...changes });
  }

  /** @param {string} code */
  votesOf(code) {
    return /** @type {Votes} */ (this.votes.get(code) ?? {});
  }

  /**
   * A seat's vote takes the place of its earlier one, and no vote is dropped.
   * @param {string} code
   * @param {Votes} arrived
   */
  addVotes(code, arrived) {
    if (!this.get(code)) return;
    const all = this.votesOf(code);
    for (const [round, votes] of Object.entries(arrived)) all[round] = { ...all[round], ...votes };
    this.votes.set(code, all);
  }

  /** @param {string} code */
  talliesOf(code) {
    return Object.fromEntries(
      Object.entries(this.votesOf(code)).map(([round, votes]) => [round, tally(votes)]),
    );
  }

  /**
   * It holds neither the key nor any seat.
   * @param {ClassRecord} record
   * @returns {ClassResults}
   */
  resultsOf({ code, title, startedAt, ballots }) {
    const date = localDate(startedAt);
    return { code, title, date, ballots: Object.values(ballots), tallies: this.talliesOf(code) };
  }

  /** @param {string} code */
  isOnlyInMemory(code) {
    return this.records.isRefused(code) || this.votes.isRefused(code);
  }

  /** @param {string} code */
  remove(code) {
    this.records.set(code, undefined);
    this.votes.set(code, undefined);
  }
}
