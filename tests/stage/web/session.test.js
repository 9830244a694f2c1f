import assert from "node:assert/strict";
import { test } from "node:test";

import { loadSession, memoryStorage, storeSession } from "../../../kviz/stage/web/storage.js";

const NAMES = ["data", "sigma", "tau", "kind"];
const tab = (rules) => ({ own: false, example: {}, settings: [], slots: [], score_lists: null, ...rules });
const RULES = {
  views: {
    playground: tab({ own: true, settings: NAMES }),
    data: tab({ own: true, settings: NAMES, score_lists: { setting: "kind", names: { scores: "table" } } }),
    margins: tab({ example: { data: "blobs", sigma: 2 } }),
    pairs: tab({
      example: { kind: "five", tau: 3 },
      score_lists: { setting: "kind", names: { five: "five", scores: "table" } },
    }),
    lessons: tab({}),
  },
  first_experiment: { sigma: 1 },
  source_slots: { drawn: ["points"], file: ["file", "test_file"] },
};
const VIEWS = Object.keys(RULES.views);

/** One tab of a browser. Tabs that are given the same `local` are in the same browser. */
class BrowserTab {
  gestures = 0;

  constructor(local = memoryStorage(), session = memoryStorage()) {
    this.storages = { local, session };
    this.session = loadSession(RULES, this.storages, assert.fail).session;
  }

  reload() {
    storeSession(this.session, { address: "", openTabs: {}, settings: {} }, this.storages.session);
    this.session = loadSession(RULES, this.storages, assert.fail).session;
  }

  edit(view, patch) {
    this.session.edit(view, patch, String(this.gestures++));
    return this;
  }

  open(view, query) {
    this.session.openLink(view, query, String(this.gestures++));
    return this;
  }

  settings(view) {
    return this.session.read(view).settings;
  }

  /** What a view shows, apart from what all the tabs of the browser share. */
  shows(view) {
    const { settings, data } = this.session.read(view);
    return structuredClone({
      settings,
      data: Object.fromEntries(Object.entries(data).filter(([slot]) => !slot.startsWith("kept."))),
    });
  }

  everything() {
    return VIEWS.map((view) => this.shows(view));
  }
}

function seeded(seed) {
  const next = () => (seed = (seed * 48271) % 2147483647) / 2147483647;
  return (items) => items[Math.floor(next() * items.length)];
}

function randomSettings(pick) {
  const choices = {
    data: ["moons", "drawn", "file"],
    sigma: [1, 2, 3],
    tau: [0, 5],
    kind: ["points", "scores", "five"],
    hide: ["roc"],
  };
  return Object.fromEntries(
    Object.entries(choices)
      .filter(() => pick([true, false]))
      .map(([name, values]) => [name, pick(values)]),
  );
}

function randomPatch(pick) {
  return pick([
    { settings: randomSettings(pick) },
    { settings: { [pick(NAMES)]: null } },
    { data: { [pick(["points", "file", "typed"])]: pick([null, "a", { rows: [pick([1, 2, 3])] }]) } },
    { settings: { ...randomSettings(pick), start: "given" }, replace: true },
    { settings: { start: "mine" } },
  ]);
}

test("the rules hold through random edits, links, Undo, Redo, reloads and a second tab", () => {
  for (let seed = 1; seed <= 120; seed++) {
    const pick = seeded(seed * 7919);
    const local = memoryStorage();
    const tabs = [new BrowserTab(local), new BrowserTab(local)];
    const histories = tabs.map(() => ({ past: [], future: [] }));
    const marks = [];
    for (let turn = 0; turn < 50; turn++) {
      const which = pick([0, 0, 1]);
      const [here, history, view] = [tabs[which], histories[which], pick(VIEWS)];
      const [before, otherBefore] = [here.everything(), tabs[1 - which].everything()];
      const steps = here.session.undos.length;
      const move = pick(["edit", "edit", "edit", "link", "undo", "redo", "reload", "mark", "save"]);
      const where = `seed ${seed}, turn ${turn}, ${move} on ${view}`;
      if (move === "edit") {
        here.edit(view, randomPatch(pick));
      } else if (move === "link") {
        const query = randomSettings(pick);
        const { start, ...shown } = here.open(view, query).settings(view);
        assert.deepEqual(shown, { detail: "1", ...query }, `a link says everything: ${where} (${start})`);
        assert.equal(here.shows(view).data[{ drawn: "points", file: "file" }[query.data]], undefined, where);
      } else if (move === "undo" || move === "redo") {
        const [from, to] = move === "undo" ? [history.past, history.future] : [history.future, history.past];
        const latest = from.pop() ?? { view, shown: before };
        here.session[move](latest.view);
        assert.deepEqual(here.everything(), latest.shown, where);
        if (latest.shown !== before) to.push({ view: latest.view, shown: before });
      } else if (move === "reload") {
        here.reload();
        assert.deepEqual(here.everything(), before, where);
      } else if (move === "save") {
        const opened = new BrowserTab().edit("margins", { settings: { sigma: 9 } });
        opened.edit("data", { work: JSON.parse(JSON.stringify(here.session.work())) });
        const withoutStart = (all) => all.map(({ settings, data }) => [{ ...settings, start: null }, data]);
        assert.deepEqual(withoutStart(opened.everything()), withoutStart(before), where);
      } else {
        marks.push(`kept.mark.${which}/${turn}`);
        here.session.edit("lessons", { data: { [marks.at(-1)]: [0, true] } }, null);
      }
      if (move === "edit" || move === "link") {
        if (here.session.undos.length > steps)
          Object.assign(history, { past: [...history.past, { view, shown: before }], future: [] });
        else assert.deepEqual(here.everything(), before, `every change is a step: ${where}`);
        if (!RULES.views[view].own) assert.deepEqual(here.shows("playground"), before[0], where);
      }
      assert.deepEqual(tabs[1 - which].everything(), otherBefore, `the other tab is untouched: ${where}`);
      for (const each of tabs)
        assert.deepEqual(Object.keys(each.session.kept.all()).sort(), marks.toSorted(), where);
    }
  }
});

test("a tab opens on its example, and keeps its edits to the example and to my data apart", () => {
  const user = new BrowserTab().edit("playground", { settings: { data: "moons" } });
  assert.deepEqual(user.settings("margins"), { data: "blobs", sigma: 2, detail: false, start: "example" });
  user.edit("margins", { settings: { sigma: 7 } }).edit("margins", { settings: { start: "mine" } });
  assert.deepEqual(user.settings("margins"), { data: "moons", sigma: 1, detail: false, start: "mine" });
  assert.equal(user.edit("margins", { settings: { start: "example" } }).settings("margins").sigma, 7);
  assert.equal(user.open("margins", null).settings("margins").sigma, 2);
});

test("my data follows the user's experiment, and the latest choice wins", () => {
  const user = new BrowserTab().edit("margins", { settings: { start: "mine", data: "blobs", sigma: 4 } });
  user.edit("data", { settings: { data: "file" }, data: { file: "a" } });
  assert.deepEqual(user.shows("margins"), {
    settings: { data: "file", sigma: 4, detail: false, start: "mine" },
    data: { file: "a" },
  });
});

test("a demonstration on the Playground leaves the user's experiment alone", () => {
  const user = new BrowserTab().edit("playground", { settings: { data: "drawn" }, data: { points: "mine" } });
  const before = user.shows("playground");
  user.edit("playground", {
    settings: { start: "given", data: "drawn" },
    data: { points: "special" },
    replace: true,
  });
  assert.deepEqual(user.shows("data"), before);
  assert.deepEqual(user.edit("playground", { settings: { start: "mine" } }).shows("playground"), before);
});

test("each list of scores has its own τ", () => {
  const user = new BrowserTab().edit("playground", { settings: { tau: 0.37 } });
  user.edit("data", { settings: { kind: "scores" }, suggested: { tau: 13.4 } });
  assert.deepEqual([user.settings("data").tau, user.settings("playground").tau], [13.4, 0.37]);
  user.edit("data", { settings: { tau: 15 } }).edit("data", { suggested: { tau: 13.4 } });
  assert.equal(user.settings("pairs").tau, 3);
  assert.equal(user.edit("pairs", { settings: { start: "mine" } }).settings("pairs").tau, 15);
  assert.equal(user.edit("data", { settings: { kind: "points" } }).settings("data").tau, 0.37);
});

test("a link with an unknown source still opens, so that the server can say what is wrong", () => {
  assert.equal(
    new BrowserTab().open("playground", { data: "constructor" }).settings("data").data,
    "constructor",
  );
});

test("scores that the user brings show on every tab that has lists of scores, and on no other", () => {
  const user = new BrowserTab().edit("data", { settings: { kind: "scores" }, own: true });
  assert.deepEqual([user.settings("pairs").kind, user.settings("margins").start], ["scores", "example"]);
});

test("what one tab hides, another still shows", () => {
  const user = new BrowserTab().edit("playground", { settings: { hide: "controls" } });
  assert.deepEqual([user.settings("playground").hide, user.settings("data").hide], ["controls", undefined]);
});

test("the edits of one gesture are one step", () => {
  const { session } = new BrowserTab();
  for (const sigma of [2, 3, 4]) session.edit("playground", { settings: { sigma } }, "drag");
  session.undo("playground");
  assert.deepEqual([session.read("playground").settings.sigma, session.undos], [1, []]);
});

test("Undo takes back what is in sight, and leaves later changes made elsewhere", () => {
  const user = new BrowserTab().edit("margins", { settings: { start: "mine", sigma: 4 } });
  user.edit("data", { settings: { sigma: 5 } }).edit("margins", { settings: { sigma: 6 } });
  user.edit("lessons", { settings: { sigma: 7 } }).session.undo("playground");
  const sigmas = () => ["playground", "margins", "lessons"].map((view) => user.settings(view).sigma);
  assert.deepEqual(sigmas(), [1, 6, 7]);
  user.session.undo("margins");
  assert.deepEqual(sigmas(), [1, 4, 7]);
});

test("Undo leaves a mark alone if another tab has changed it since", () => {
  const local = memoryStorage();
  const [first, second] = [new BrowserTab(local), new BrowserTab(local)];
  first.edit("lessons", { data: { "kept.mark.a/1": [0, false] } });
  second.edit("lessons", { data: { "kept.mark.a/1": [0, true] } });
  first.session.undo("lessons");
  assert.deepEqual(second.session.kept.all(), { "kept.mark.a/1": [0, true] });
});

test("what version 1 stored opens whole, whichever page was open", () => {
  const own = { settings: { sigma: 5, kind: "scores", tau: 9 }, data: { points: "drawn" } };
  const lesson = { settings: { lesson: "auc" }, data: {} };
  for (const stored of [
    { ...own, bench: "", shelf: { lessons: lesson } },
    { ...lesson, bench: "lessons", shelf: { "": own } },
  ]) {
    const [local, session] = [memoryStorage(), memoryStorage()];
    session.setItem("kviz", JSON.stringify(stored));
    local.setItem(
      "kviz",
      JSON.stringify({ "kept.progress": { "auc/1": [0, true] }, "kept.lesson.a": "text" }),
    );
    const user = new BrowserTab(local, session);
    assert.deepEqual(
      [user.settings("margins").sigma, user.settings("data").tau, user.settings("lessons").lesson],
      [5, 9, "auc"],
    );
    assert.deepEqual(user.session.read("playground").data, {
      points: "drawn",
      "kept.mark.auc/1": [0, true],
      "kept.lesson.a": "text",
    });
  }
});

for (const view of ["playground", "margins"]) {
  test(`a detour to ${view} outlives a reload, and leaves nothing behind`, () => {
    const browser = new BrowserTab().open(view, { sigma: "7", hide: "roc" });
    const [before, steps] = [browser.settings(view), browser.session.undos.length];
    const settings = { sigma: 3, start: "given", hide: "pr", from_step: "mine/2/" };
    browser.edit("lessons", { settings, replace: true, goto: view }).edit(view, { settings: { tau: 1 } });
    browser.reload();
    assert.deepEqual(browser.settings(view), { ...settings, tau: 1, detail: false });
    assert.equal(browser.settings("pairs").from_step, "mine/2/");
    browser.session.endDetour();
    assert.deepEqual([browser.settings(view), browser.session.undos.length], [before, steps]);
  });
}
