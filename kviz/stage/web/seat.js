// A phone's seat in a live class, and its votes. A vote is kept here, and sent again until the room has it.
import { randomToken } from "./files.js";
import { RoomLink } from "./room_link.js";
import { jsonStore, storageNamed } from "./storage.js";

/** @import { FromRoom } from "./protocol.js" */
/** @typedef {{id: string, votes: Record<string, number>, hasJoined: boolean}} SeatRecord */

const ID_LENGTH = 12;

export class Seat {
  /** @type {Record<string, number>} by round: the votes that the room has */
  counted = {};
  /** the presenter's step, or 0 until the room has told it */
  step = 0;
  #store = jsonStore(storageNamed("localStorage"), "kviz-seat:", () => {});

  /**
   * @param {string} code
   * @param {(earlierStep: number, isBack: boolean) => void} onShown is told when the picture may have changed
   */
  constructor(code, onShown) {
    this.code = code;
    this.id = this.#stored()?.id ?? randomToken().slice(0, ID_LENGTH);
    this.#keep({});
    this.onShown = onShown;
    this.link = new RoomLink(
      code,
      () => ({ seat: this.id }),
      (news, isFirst) => this.#hear(news, isFirst),
    );
  }

  #stored() {
    return /** @type {SeatRecord | undefined} */ (this.#store.get(this.code));
  }

  /** @param {Partial<SeatRecord>} changes */
  #keep(changes) {
    this.#store.set(this.code, { id: this.id, votes: {}, hasJoined: false, ...this.#stored(), ...changes });
  }

  /** The latest vote of this browser in each round, whether or not it has arrived. */
  get votes() {
    return this.#stored()?.votes ?? {};
  }

  get hasJoined() {
    return Boolean(this.#stored()?.hasJoined);
  }

  /**
   * @param {FromRoom} news
   * @param {boolean} isFirst
   */
  #hear({ step, counted }, isFirst) {
    this.counted = counted ?? this.counted;
    if (!step) return;
    const earlierStep = this.step;
    this.step = step;
    if (isFirst) this.#keep({ hasJoined: true });
    for (const [round, answer] of Object.entries(this.votes)) {
      if (this.counted[round] !== answer) this.link.send({ vote: [round, answer] });
    }
    this.onShown(earlierStep, isFirst && earlierStep > 0);
  }

  /**
   * @param {string} round
   * @param {number} answer
   */
  vote(round, answer) {
    this.#keep({ votes: { ...this.votes, [round]: answer } });
    if (this.link.isIn) this.link.send({ vote: [round, answer] });
  }
}
