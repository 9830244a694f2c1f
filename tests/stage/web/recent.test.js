import assert from "node:assert/strict";
import { mock, test } from "node:test";

import { recentOrNew } from "../../../kviz/stage/web/recent.js";

const request = (settings, more = {}) => ({ view: "playground", settings, data: {}, ...more });

/** How many of these requests reach the server. */
async function countAsked(requests, reply = { lasting: true }) {
  const ask = mock.fn(async () => reply);
  for (const one of requests) await recentOrNew(one, ask);
  return ask.mock.callCount();
}

test("an equal request is answered from memory, even if it was first made ahead", async () => {
  assert.equal(await countAsked([request({ a: 1, b: 2 }, { ahead: true }), request({ b: 2, a: 1 })]), 1);
});

test("other settings, other data and a drag each need their own reply", async () => {
  const others = [{}, { settings: { c: 2 } }, { data: { points: [1] } }, { settled: false }];
  assert.equal(await countAsked(others.map((more) => request({ c: 1 }, more))), 4);
});

test("a reply that does not last is not remembered", async () => {
  assert.equal(await countAsked([request({ d: 1 }), request({ d: 1 })], { progress: 0.5 }), 2);
});

test("the memory is bounded, and keeps what was used last", async () => {
  await countAsked(Array.from({ length: 500 }, (_, e) => request({ e })));
  assert.deepEqual([await countAsked([request({ e: 499 })]), await countAsked([request({ e: 0 })])], [0, 1]);
});
