// Sends one request to the server, and uploads any file that it lacks.
import { findFile, isFile } from "./files.js";
import { recentOrNew } from "./recent.js";
import { connection, server } from "./socket.js";
import { complain, currentSession, showDelay } from "./state.js";
import { toJson } from "./wire.js";

/** @import { Reply, Request } from "./protocol.js" */
/** @import { Answer } from "./types.js" */

const MAX_REQUEST_BYTES = 23_000_000;
const TOO_LARGE = 413;

/**
 * A reply that only says why there is none.
 * @param {string} reason
 * @param {boolean} isOfEvent whether only an event was refused, so that the picture is still right
 * @returns {Answer}
 */
function refusal(reason, isOfEvent) {
  /** @type {Reply} */
  const body = isOfEvent ? { notices: [reason] } : { problem: [reason] };
  return { body, isStale: isOfEvent };
}

/**
 * @param {string} token
 * @param {Request} request
 * @returns {Promise<Answer | null>} null if the server has the file now
 */
async function uploadFile(token, request) {
  let name = "";
  JSON.stringify(request, (_, value) => {
    if (isFile(value) && value.$file === token) name = value.name;
    return value;
  });
  const isOfEvent = toJson(request.events).includes(token);
  const body = await findFile(token);
  if (body) {
    const url = `${server.routes}file?name=${encodeURIComponent(name)}`;
    showDelay(`Sending ${name}…`);
    const response = await fetch(url, {
      method: "PUT",
      body,
      headers: { "X-Kviz-Token": token },
      redirect: "manual",
    });
    showDelay(`Reading ${name}…`);
    if (response.ok) return null;
    if (response.headers.has("Retry-After")) {
      const advice = "Your work is safe in this browser. Try again in a minute.";
      return refusal(`The server is too busy to take ${name} now. ${advice}`, isOfEvent);
    }
    if (response.status !== TOO_LARGE) throw new Error(response.statusText);
  }
  const reason = body
    ? `The server refused ${name}: it is too large.`
    : `This browser no longer has ${name}. Upload it again.`;
  currentSession().forgetValues((value) => isFile(value) && value.$file === token);
  if (isOfEvent) return refusal(reason, true);
  complain(reason);
  return { body: { postponed: request.events?.length }, isStale: true };
}

/**
 * Throws if the connection fails.
 * @param {Request} request
 * @returns {Promise<Answer>}
 */
export async function askServer(request) {
  const text = toJson(request);
  // A character takes at most three bytes, so most requests need not be measured.
  if (3 * text.length > MAX_REQUEST_BYTES && new Blob([text]).size > MAX_REQUEST_BYTES) {
    return refusal(
      "The typed or drawn data is too large. Undo the last change.",
      Boolean(request.events?.length),
    );
  }
  const open = await connection(); // even for a remembered reply, so that a lost connection is noticed
  const body = await recentOrNew(request, () => open.ask(text));
  if (!body.missing) return { body };
  return (await uploadFile(body.missing, request)) ?? askServer(request);
}
