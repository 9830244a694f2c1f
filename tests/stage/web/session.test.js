import assert from "node:assert/strict";
import { test } from "node:test";

import { memoryStorage } from "../../../kviz/stage/web/storage.js";
import { nameOf } from "../../../kviz/stage/web/work.js";
import { BrowserTab, RULES } from "./browser.js";

const drawing = (...rows) => ({ settings: { data: "drawn" }, data: { points: { rows } } });
const upload = (name) => ({
  data: { file: { $file: name, name, id: name } },
  own: true,
  keeps_earlier: true,
});
const names = ({ session }) =>
  session.workspaces
    .list()
    .map(({ work }) => nameOf(RULES, work))
    .sort();

test("a tab's example is a scratch copy, and My data is the experiment itself", () => {
  const user = new BrowserTab().edit("margins", { settings: { sigma: 7 } });
  assert.deepEqual(user.settings("margins"), {
    data: "blobs",
    sigma: 7,
    c: 3,
    detail: false,
    start: "example",
  });
  assert.equal(user.settings("playground").sigma, 1);
  user.edit("margins", { settings: { start: "mine" } }).edit("margins", { settings: { sigma: 4 } });
  assert.equal(user.settings("playground").sigma, 4);
  assert.equal(user.edit("margins", { settings: { start: "example" } }).settings("margins").sigma, 7);
});

test("a tab's own settings stay when scores arrive, and every tab reads those scores alike", () => {
  const user = new BrowserTab().edit("diagnostic", { settings: { prevalence: 0.3, hide: "roc" } });
  user.edit("choose", { settings: { list: "table", tau: 12, direction: "low" }, own: true });
  const { prevalence, tau, direction, start } = user.settings("diagnostic");
  assert.deepEqual([prevalence, tau, direction, start], [0.3, 12, "low", "mine"]);
  assert.deepEqual([user.settings("margins").start, user.settings("choose").hide], ["example", undefined]);
});

test("choosing a list or a source again brings back what belongs to it", () => {
  const user = new BrowserTab().edit("playground", {
    settings: { data: "file", standardize: false, tau: 0.4 },
  });
  user.edit("choose", { settings: { list: "table", tau: 12, direction: "low" }, own: true });
  assert.equal(user.edit("choose", { settings: { list: "five" } }).settings("choose").direction, undefined);
  user.edit("data", { settings: { kind: "scores" }, suggested: { tau: 99 } });
  assert.deepEqual([user.settings("data").tau, user.settings("playground").tau], [12, 0.4]);
  user.edit("playground", { settings: { data: "iris" }, suggested: { standardize: true } });
  assert.equal(user.settings("playground").standardize, true);
  user.edit("playground", { settings: { data: "file" }, suggested: { standardize: true } });
  assert.equal(user.settings("playground").standardize, false);
});

test("a link says everything, opens a new workspace, and has a way back with Undo intact", () => {
  const user = new BrowserTab().edit("playground", drawing(1)).open("margins", { data: "constructor" });
  assert.deepEqual(user.settings("margins"), { data: "constructor", detail: "1", start: "mine" });
  assert.deepEqual(user.data("playground"), {});
  assert.equal(user.session.goBack(), "playground");
  assert.deepEqual(user.data("playground").points.rows, [1]);
  assert.equal(user.session.travel("undo"), "playground");
});

test("demonstrations are stored only once they are changed, and lead back to the experiment", () => {
  const user = new BrowserTab().edit("playground", drawing(1));
  for (const sigma of [5, 6]) user.edit("playground", { settings: { sigma }, replace: true });
  assert.deepEqual(names(user), ["Drawing of 1 point"]);
  user.edit("playground", drawing(1, 2)).reload().session.goBack();
  assert.deepEqual(user.data("playground").points.rows, [1]);
  assert.deepEqual(names(user), ["Drawing of 1 point", "Drawing of 2 points"]);
});

test("a second tab works on a copy from its first edit, and a later tab goes on in place", () => {
  const first = new BrowserTab().edit("playground", drawing(1));
  const second = new BrowserTab(first.storage);
  second.session.openStored(first.session.id);
  assert.equal(names(second).length, 1);
  second.edit("playground", drawing(1, 2)).session.close();
  first.session.close();
  const third = new BrowserTab(first.storage);
  third.session.openStored(second.session.id);
  assert.deepEqual(names(third.edit("playground", drawing(1, 2, 3))), [
    "Drawing of 1 point",
    "Drawing of 3 points",
  ]);
});

test("another upload sets the earlier one aside, but the same one does not", () => {
  const user = new BrowserTab().edit("data", upload("a.csv")).edit("data", upload("a.csv"));
  assert.deepEqual(names(user), ["a.csv"]);
  assert.deepEqual(names(user.edit("data", upload("b.csv"))), ["a.csv", "b.csv"]);
});

test("a gesture that was made without a connection is sent once, after a reload", () => {
  const user = Object.assign(new BrowserTab(), { isConnected: false }).send("playground", drawing(1));
  const twin = user.duplicate();
  assert.deepEqual([twin.session.unsent.length, user.reload().session.unsent.length], [0, 1]);
  assert.deepEqual(Object.assign(user, { isConnected: true }).flush().data("playground").points.rows, [1]);
  assert.deepEqual(user.reload().session.unsent, []);
});

test("a new tab takes over what a closed tab typed into a lecture without a connection", () => {
  const { session, storage } = new BrowserTab();
  const event = { value: { data: { "kept.lesson.a": "typed" } } };
  session.unsent.push({ event, view: "lessons", gesture: "typing", replacesLast: true });
  session.storeUnsent();
  session.close();
  const later = new BrowserTab(storage);
  later.session.adoptTyping();
  assert.equal(later.flush().session.kept.get("kept.lesson.a"), "typed");
  assert.deepEqual(later.session.workspaces.unsent(session.id), []);
});

test("without a connection, Undo takes back the unanswered gesture, and Cancel an unanswered button", () => {
  const user = Object.assign(new BrowserTab().edit("playground", drawing(1)), { isConnected: false });
  user.send("playground", drawing(1, 2)).session.travel("undo");
  assert.deepEqual([user.session.unsent, user.data("playground").points.rows], [[], [1]]);
  user
    .edit("lessons", { goto: "margins", from_step: { for_editor: true } })
    .send("margins", { data: { "kept.a": 1 } });
  const { id, workspaces } = user.session;
  user.session.goBack();
  assert.deepEqual(workspaces.unsent(id), []);
});

test("without a connection, Undo leaves earlier typing in the same box", () => {
  const { session } = new BrowserTab().edit("playground", drawing(1));
  session.unsent = ["text", "question", "text"].map((gesture) => ({ gesture, view: "lessons" }));
  session.travel("undo");
  assert.deepEqual(
    session.unsent.map(({ gesture }) => gesture),
    ["text", "question"],
  );
});

test("the workspace of a tab that crashed becomes free", ({ mock }) => {
  const { session, storage } = new BrowserTab().edit("playground", drawing(1));
  const { workspaces } = new BrowserTab(storage).session;
  assert.equal(workspaces.isFree(session.id), false);
  const later = Date.now() + 200_000;
  mock.method(Date, "now", () => later);
  assert.equal(workspaces.isFree(session.id), true);
});

test("the way back outlasts the pruning of its workspace", () => {
  const user = new BrowserTab().edit("playground", { settings: { sigma: 8 } });
  const { id } = user.session;
  user.open("playground", {}).session.workspaces.remove(id);
  user.session.goBack();
  assert.equal(user.settings("playground").sigma, 8);
});

test("Undo is one list, which names the tab of each step and outlives a reload", () => {
  const user = new BrowserTab().edit("margins", { settings: { c: 9 } }).edit("data", {});
  for (const sigma of [2, 3, 4]) user.session.edit("playground", { settings: { sigma } }, "drag");
  const { session } = user.reload();
  assert.deepEqual([session.travel("undo"), user.settings("playground").sigma], ["playground", 1]);
  assert.deepEqual(
    [session.travel("undo"), session.travel("undo"), user.settings("margins").c],
    ["margins", "", 3],
  );
  assert.deepEqual([session.travel("redo"), user.settings("margins").c], ["margins", 9]);
});

test("Undo leaves an answer alone if another tab has changed it since", () => {
  const first = new BrowserTab().edit("lessons", { data: { "kept.a": 1, "kept.b": 1 } });
  new BrowserTab(first.storage).edit("lessons", { data: { "kept.a": 2 } });
  first.session.travel("undo");
  assert.deepEqual(first.session.kept.all(), { "kept.a": 2 });
});

test("only workspaces that hold nothing but settings are pruned", () => {
  const user = new BrowserTab().edit("playground", drawing(1)).open("playground", { sigma: "0" });
  user.session.rename(user.session.id, "Week 1");
  for (let sigma = 1; sigma < 20; sigma++) user.open("playground", { sigma: String(sigma) });
  user.session.close();
  assert.deepEqual(names(new BrowserTab(user.storage)), [
    "Drawing of 1 point",
    "Week 1",
    ...Array(5).fill("moons"),
  ]);
});

test("a full storage is reported, and the work lasts through a reload of its tab", () => {
  const user = new BrowserTab(memoryStorage({ isFull: true })).edit("playground", drawing(1));
  assert.ok(user.refusals > 0);
  assert.deepEqual(user.reload().data("playground").points.rows, [1]);
});

test("deleted work does not come back with a reload", () => {
  const user = new BrowserTab().edit("playground", drawing(1));
  const record = user.session.record();
  new BrowserTab(user.storage).session.delete(user.session.id);
  assert.deepEqual(new BrowserTab(user.storage, record).data("playground"), {});
});

test("of the workspaces stored in one millisecond, the last is listed first", (context) => {
  context.mock.method(Date, "now", () => 1000);
  const { workspaces, work } = new BrowserTab().session;
  for (const id of ["a", "c", "b"]) workspaces.put(id, work);
  const listed = workspaces.list().map(({ id }) => id);
  assert.deepEqual(listed, ["b", "c", "a"]);
});

test("a slot of one view reaches no other, and is emptied if its file is lost", () => {
  const { session } = new BrowserTab().edit("margins", {
    data: { "kept.only.margins.list": { $file: "a" } },
  });
  assert.deepEqual(session.read("playground").data, {});
  assert.deepEqual(Object.keys(session.read("margins").data), ["kept.only.margins.list"]);
  session.forgetValues((value) => value.$file === "a");
  assert.deepEqual(session.read("margins").data, {});
});
