// The websocket for the tab's pictures. kviz/server/connection.py is the other end, and describes the messages.
import { forgetReplies } from "./recent.js";
import { update } from "./state.js";
import { inflate, unpack } from "./wire.js";

/** @import { Reply } from "./protocol.js" */
/** @import { HeldParts } from "./types.js" */
/** @typedef {{resolve: (reply: Reply) => void, reject: (error: Error) => void, sentAt: number}} Waiting */

const PIECE_BYTES = 500_000;
const [LAST, MORE] = [0, 1];
const SILENCE_MS = 30_000; // a server that owes an answer and sends nothing for this long has gone
const OTHER_VERSION = 409;
const NOT_LOGGED_IN = [0, 401, 403]; // 0 is a redirection, as to a login page

/** `roundTripMs` is the latest answer's. `classCode` is that of the class which this page has joined. */
export const server = { routes: "", version: "", classCode: "", roundTripMs: 0 };

class Connection {
  /** @type {Map<number, Waiting>} by the id of the request */
  #waiting = new Map();
  /** @type {HeldParts} */
  #held = new Map();
  /** @type {Uint8Array<ArrayBuffer>[]} of the answer that is arriving */
  #pieces = [];
  #reading = Promise.resolve(); // answers are read in order, because each may use the parts of the one before
  #lastId = 0;
  #silenceTimer = 0;
  isClosed = false;

  /** @param {WebSocket} socket an open one */
  constructor(socket) {
    this.socket = socket;
    socket.binaryType = "arraybuffer";
    socket.onmessage = (event) => this.#receive(event);
    socket.onclose = () => this.close();
  }

  /**
   * @param {string} request a JSON object that is not empty
   * @returns {Promise<Reply>}
   */
  ask(request) {
    if (this.isClosed) throw new Error("The connection is closed.");
    const id = ++this.#lastId;
    const bytes = new TextEncoder().encode(`{"id":${id},${request.slice(1)}`);
    for (let start = 0; start < bytes.length; start += PIECE_BYTES) {
      const content = bytes.subarray(start, start + PIECE_BYTES);
      const piece = new Uint8Array(1 + content.length);
      piece[0] = start + PIECE_BYTES < bytes.length ? MORE : LAST;
      piece.set(content, 1);
      this.socket.send(piece);
    }
    return new Promise((resolve, reject) => {
      this.#waiting.set(id, { resolve, reject, sentAt: performance.now() });
      if (this.#waiting.size === 1) this.#watchSilence();
    });
  }

  /** @param {MessageEvent<ArrayBuffer>} event */
  #receive({ data, timeStamp }) {
    const bytes = new Uint8Array(data);
    this.#pieces.push(bytes.subarray(1));
    this.#watchSilence();
    if (bytes[0] === MORE) return;
    const content = inflate(this.#pieces.splice(0));
    this.#reading = this.#reading
      .then(async () => this.#read(await content, timeStamp))
      .catch(() => this.close());
  }

  /**
   * @param {ArrayBuffer} content
   * @param {number} arrivedAt
   */
  #read(content, arrivedAt) {
    const { id, body } = unpack(content, this.#held);
    const waiting = this.#waiting.get(id);
    if (!waiting) return;
    this.#waiting.delete(id);
    this.#watchSilence();
    server.roundTripMs = arrivedAt - waiting.sentAt;
    waiting.resolve(body);
  }

  #watchSilence() {
    clearTimeout(this.#silenceTimer);
    if (this.#waiting.size) this.#silenceTimer = setTimeout(() => this.close(), SILENCE_MS);
  }

  close() {
    this.isClosed = true;
    this.socket.close();
    for (const { reject } of this.#waiting.values()) reject(new Error("The connection is lost."));
    this.#waiting.clear();
    this.#watchSilence();
  }
}

/**
 * A websocket that fails gives no reason, so a plain request goes first.
 * @param {string} route
 * @param {string} code of a class, by which a proxy chooses the replica that has its room
 */
export async function openSocket(route, code) {
  const query = new URLSearchParams({ version: server.version, ...(code && { code }) });
  const routes = code ? `${server.routes}class/` : server.routes;
  const { status, ok } = await fetch(`${routes}hello?${query}`, {
    method: "POST",
    headers: { "Content-Type": "application/json" },
    redirect: "manual",
    signal: AbortSignal.timeout(SILENCE_MS),
  });
  update({ isOutdated: status === OTHER_VERSION, isShutOut: NOT_LOGGED_IN.includes(status) });
  if (!ok) throw new Error("The server refuses this page.");
  const socket = new WebSocket(`${location.origin.replace("http", "ws")}${routes}${route}?${query}`);
  const timer = setTimeout(() => socket.close(), SILENCE_MS);
  await new Promise((resolve, reject) => Object.assign(socket, { onopen: resolve, onclose: reject }));
  clearTimeout(timer);
  return socket;
}

/** @type {Connection | null} */
let current = null;
/** @type {Promise<Connection> | null} */
let opening = null;

/** The open connection. If there is none it opens one, and throws if that fails. */
export async function connection() {
  if (current && !current.isClosed) return current;
  opening ??= openSocket("socket", server.classCode)
    .then((socket) => new Connection(socket))
    .finally(() => (opening = null));
  current = await opening;
  forgetReplies(); // the server may have been started again, with another address for the class
  return current;
}

/** The next request opens a new connection. */
export const disconnect = () => current?.close();

/**
 * @param {string} routes
 * @param {string} version of kviz, as the server names it
 */
export function connect(routes, version) {
  Object.assign(server, { routes, version });
  connection().catch(() => {}); // the first request tries again, and reports the failure
  addEventListener("offline", disconnect);
  addEventListener("pagehide", disconnect);
}
