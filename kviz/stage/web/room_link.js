// Keeps a page connected to the room of a live class. kviz/server/room_socket.py is the other end.
import { openSocket } from "./socket.js";
import { redraw } from "./state.js";

/** @import { FromRoom, ToRoom } from "./protocol.js" */

const SILENCE_MS = 25_000; // the room sends something every ten seconds
const ANSWER_MS = 6000;
const [FIRST_RETRY_MS, LAST_RETRY_MS] = [400, 3000];

export class RoomLink {
  /** the room has let this page in, and the connection stands */
  isIn = false;
  /** why the room did not let it in, the last time that it tried */
  refusal = "";
  hasEnded = false;
  /** @type {WebSocket | null} */
  #socket = null;
  #hangUp = () => {};
  #silenceTimer = 0;
  #stopping = new AbortController();

  /**
   * @param {string} code
   * @param {() => ToRoom} greeting the first message of each connection
   * @param {(news: FromRoom, isFirst: boolean) => void} hear
   */
  constructor(code, greeting, hear) {
    this.code = code;
    this.greeting = greeting;
    this.hear = hear;
    const { signal } = this.#stopping;
    addEventListener("offline", () => this.#hangUp(), { signal });
    // A phone that has slept may hold a connection that is dead, so it makes a new one.
    document.addEventListener("visibilitychange", () => document.hidden || this.#hangUp(), { signal });
    this.#keepConnected();
  }

  async #keepConnected() {
    let wait = FIRST_RETRY_MS;
    while (!this.#stopping.signal.aborted) {
      await this.#converse().catch(() => {});
      wait = this.isIn ? FIRST_RETRY_MS : Math.min(1.5 * wait, LAST_RETRY_MS);
      this.isIn = false;
      redraw();
      await new Promise((resolve) => setTimeout(resolve, wait * (0.5 + Math.random() / 2)));
    }
  }

  /** Returns when the connection is lost. */
  async #converse() {
    const socket = await openSocket("room", this.code);
    if (this.#stopping.signal.aborted) return socket.close();
    await new Promise((resolve) => {
      this.#hangUp = () => resolve(null);
      this.#socket = socket;
      socket.onclose = this.#hangUp;
      socket.onmessage = ({ data }) => this.#receive(JSON.parse(data));
      this.send(this.greeting());
      this.#expectNewsWithin(SILENCE_MS);
    });
    this.#socket = socket.onclose = socket.onmessage = null;
    clearTimeout(this.#silenceTimer);
    socket.close();
  }

  /** @param {FromRoom} news */
  #receive(news) {
    const isFirst = !this.isIn;
    this.#expectNewsWithin(SILENCE_MS);
    this.refusal = news.refusal ?? "";
    this.hasEnded = Boolean(news.has_ended);
    this.isIn = !this.refusal && !this.hasEnded;
    if (this.hasEnded) this.stop();
    this.hear(news, isFirst);
    redraw();
  }

  /** @param {number} ms */
  #expectNewsWithin(ms) {
    clearTimeout(this.#silenceTimer);
    this.#silenceTimer = setTimeout(this.#hangUp, ms);
  }

  /**
   * Without a connection the message is dropped, so whoever sends one must be able to repeat it.
   * @param {ToRoom} message
   */
  send(message) {
    this.#socket?.send(JSON.stringify(message));
    if (message.vote && this.#socket) this.#expectNewsWithin(ANSWER_MS);
  }

  stop() {
    this.#stopping.abort();
    this.#hangUp();
  }
}
