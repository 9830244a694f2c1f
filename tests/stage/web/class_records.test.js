import assert from "node:assert/strict";
import { test } from "node:test";

import { ClassRecords } from "../../../kviz/stage/web/class_records.js";
import { memoryStorage } from "../../../kviz/stage/web/storage.js";

const KEYS = { key: "secret", code: "ABCD2345", lesson: "auc", title: "AUC", idle_seconds: 7200 };

function started() {
  const storage = memoryStorage();
  const records = new ClassRecords(storage, () => {});
  records.start(KEYS);
  return { storage, records };
}

test("votes from a room that knows fewer drop none, and a seat counts once", () => {
  const { records } = started();
  records.addVotes(KEYS.code, { "q/1": { one: 0, two: 1 }, "r/1": { one: 0.5 } });
  records.addVotes(KEYS.code, { "q/1": { one: 1 } });
  assert.deepEqual(records.talliesOf(KEYS.code), { "q/1": [[1, 2]], "r/1": [[0.5, 1]] });
});

test("the results hold neither the key nor a seat", () => {
  const { records } = started();
  records.addVotes(KEYS.code, { "q/1": { "seat-one": 0 } });
  assert.doesNotMatch(JSON.stringify(records.resultsOf(records.get(KEYS.code))), /secret|seat-one/);
});

test("a class that has stood still for too long has ended, and keeps its votes", () => {
  const { records } = started();
  records.addVotes(KEYS.code, { "q/1": { one: 0 } });
  assert.equal(records.isLive(KEYS.code), true);
  records.change(KEYS.code, { movedAt: Date.now() - 1000 * KEYS.idle_seconds });
  assert.equal(records.isLive(KEYS.code), false);
  assert.deepEqual(records.votesOf(KEYS.code), { "q/1": { one: 0 } });
});

test("a deleted class leaves nothing, even if its last votes come later", () => {
  const { storage, records } = started();
  records.addVotes(KEYS.code, { "q/1": { one: 0 } });
  records.remove(KEYS.code);
  records.addVotes(KEYS.code, { "q/1": { two: 0 } });
  assert.deepEqual(Object.keys(storage), []);
});
