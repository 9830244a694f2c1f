// Remembers recent replies, so that going back to a picture needs no request.
import { toJson } from "./wire.js";

/** @import { Reply, Request } from "./protocol.js" */

const MOST_REPLIES = 80;
const LONGEST_KEY = 100_000; // characters. A request with more data than this is not remembered

/** @type {Map<string, Reply>} the least recently used first */
const replies = new Map();

/** @param {Request} request */
const keyOf = (request) =>
  toJson({
    ...request,
    settings: Object.entries(request.settings).sort(),
    data: Object.entries(request.data).sort(([a], [b]) => (a < b ? -1 : 1)),
    ahead: undefined,
  });

/**
 * The remembered reply to this very request, or else a new one.
 * @param {Request} request
 * @param {() => Promise<Reply>} ask
 */
export async function recentOrNew(request, ask) {
  const key = keyOf(request);
  const reply = replies.get(key) ?? (await ask());
  replies.delete(key);
  if (reply.lasting && key.length <= LONGEST_KEY) replies.set(key, reply);
  if (replies.size > MOST_REPLIES) replies.delete(String(replies.keys().next().value));
  return reply;
}

export const forgetReplies = () => replies.clear();
