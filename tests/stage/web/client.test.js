// The client against a server that answers when, and in whichever order, a test tells it to.
import assert from "node:assert/strict";
import { afterEach, beforeEach, mock, test } from "node:test";

import { BrowserTab } from "./browser.js";

// The modules look for these as they load, or when a setting changes.
globalThis.matchMedia = () => ({ matches: false });
globalThis.requestAnimationFrame = () => 0;
const { known } = await import("../../../kviz/stage/web/address.js");
const client = await import("../../../kviz/stage/web/client.js");
const { changeSetting } = await import("../../../kviz/stage/web/editing.js");
const { server } = await import("../../../kviz/stage/web/socket.js");
const { state, update } = await import("../../../kviz/stage/web/state.js");

const VIEW = "playground";
const A_WHILE_MS = 1000; // longer than any pause before the client asks again
const NO_EFFECTS = { settings: {}, data: {}, dialog: [], link: null, message: "" };

let tab;
let now = 0;
/** The requests that the server has not answered yet, the oldest first. */
const open = [];

mock.timers.enable({ apis: ["setTimeout"] });
mock.method(performance, "now", () => now);
known.isFixed = true; // there is no address to write
client.host.ask = (request) => new Promise((resolve, reject) => open.push({ request, resolve, reject }));

/** Lets the client do all that it can without an answer. */
async function pass(ms = 0) {
  now += ms;
  mock.timers.tick(ms);
  await new Promise(setImmediate);
}

async function reply(body = {}, position = 0) {
  open.splice(position, 1)[0].resolve({ body });
  await pass();
}

async function loseConnection() {
  open.shift().reject(new Error("No connection"));
  await pass();
}

async function send(event, gesture = event.action, more = {}) {
  client.queueEvent({ event, view: VIEW, gesture, ...more });
  await pass();
}

async function change(name, value) {
  changeSetting(name, value, name);
  await pass();
}

const picture = (name, settings = {}) => ({ scene: { name, panels: [] }, settings });
const patches = (changes) => ({ patches: [{ ...NO_EFFECTS, ...changes }] });
const move = (x) => ({ action: "draw", phase: "move", x, path: [[x, 0]] });
const click = (x) => ({ action: "draw", phase: "end", x });
const sentEvents = () => open.map(({ request }) => request.events);
const sentValues = (name) => open.map(({ request }) => request.settings[name]);

beforeEach(() => {
  tab = new BrowserTab();
  server.roundTripMs = 0;
  update({ view: VIEW, session: tab.session, settings: {}, data: {}, reply: {}, messages: [] });
});

afterEach(async () => {
  update({ dragging: false, reply: {} });
  tab.session.unsent = [];
  for (let round = 0; round < 3; round++) {
    while (open.length) await reply();
    await pass(A_WHILE_MS);
  }
});

/** Drags σ through these values on a network that is slow enough for requests to overlap. */
async function dragSigma(...values) {
  server.roundTripMs = 200;
  update({ dragging: true });
  for (const value of values) {
    await pass(100);
    await change("sigma", value);
  }
}

test("changes that are made while a request is open go in one request, with the latest value", async () => {
  for (const sigma of [2, 3, 4]) await change("sigma", sigma);
  assert.deepEqual(sentValues("sigma"), [2]);
  await reply(picture("first"));
  assert.deepEqual([sentValues("sigma"), state.busy], [[4], true]);
  await reply(picture("last"));
  assert.deepEqual([open, state.reply.scene.name, state.busy], [[], "last", false]);
});

test("a drag has at most three requests open", async () => {
  await dragSigma(2, 3, 4, 5, 6);
  assert.deepEqual(sentValues("sigma"), [2, 3, 4]);
  await pass(100);
  await reply(picture("first"));
  assert.deepEqual(sentValues("sigma"), [3, 4, 6]);
});

test("only a drag that changes more than τ asks for a passing picture", async () => {
  update({ dragging: true, moves: state.moves + 1 });
  await change("tau", 2);
  client.requestAnswer();
  await pass();
  assert.equal(open[0].request.settled, true);
  await reply();
  await change("sigma", 2);
  assert.equal(open[0].request.settled, false);
});

test("a student's answers go only to the lessons, and with an event", async () => {
  tab.edit("lessons", { data: { "kept.answer.one": 1, "kept.welcomed": true } });
  await change("sigma", 2);
  assert.deepEqual(open[0].request.data, { "kept.welcomed": true });
  await reply();
  await send({ action: "save" });
  assert.equal(open[0].request.data["kept.answer.one"], 1);
});

test("a reply that arrives after a newer one is dropped", async () => {
  await dragSigma(2, 3);
  await reply(picture("newer", { sigma: 3, gamma: 1 / 3 }), 1);
  await reply(picture("older", { sigma: 2, gamma: 1 / 2 }));
  assert.deepEqual([state.reply.scene.name, state.settings], ["newer", { sigma: 3, gamma: 1 / 3 }]);
});

test("a reply does not put back a setting that the user has changed since", async () => {
  await change("sigma", 2);
  await change("sigma", 3);
  await reply({ ...picture("first", { sigma: 2, lam: 5 }), rejected: ["sigma"] });
  assert.deepEqual([state.settings, sentValues("sigma")], [{ sigma: 3, lam: 5 }, [3]]);
});

test("a reply for a view that the user has left is not shown", async () => {
  await change("sigma", 2);
  update({ view: "margins" });
  await reply(picture("of the Playground"));
  assert.deepEqual([state.reply.scene, open[0].request.view], [undefined, "margins"]);
});

test("a reply for work that the user has left changes nothing in the open work", async () => {
  await send(click(1));
  tab.open(VIEW, { sigma: "7" });
  await reply({ ...picture("old"), ...patches({ data: { points: "old" } }) });
  assert.deepEqual([state.reply.scene, tab.data(VIEW), sentValues("sigma")], [undefined, {}, ["7"]]);
});

test("waiting moves merge into the last place and the whole path, and never into one that was sent", async () => {
  for (const event of [move(1), move(2), move(3), move(4), click(5)]) await send(event);
  assert.deepEqual(sentEvents(), [[move(1)]]);
  await reply();
  const path = [2, 3, 4].map((x) => [x, 0]);
  assert.deepEqual(sentEvents(), [[{ ...move(4), path }, click(5)]]);
});

test("moves of different actions stay apart", async () => {
  const turn = { ...move(3), action: "turn" };
  for (const event of [move(1), move(2), turn]) await send(event, "drag");
  await reply();
  assert.deepEqual(sentEvents(), [[move(2), turn]]);
});

test("of the typing that waits, only the latest text is sent", async () => {
  const typed = (value) => ({ action: "type", value });
  for (const text of ["a", "ab", "abc"]) await send(typed(text), "typing", { replacesLast: true });
  await reply();
  assert.deepEqual(sentEvents(), [[typed("abc")]]);
});

test("each gesture goes alone, meets the result of the one before, and is one step of Undo", async () => {
  for (const x of [1, 2, 3]) await send(click(x), `click ${x}`);
  await reply(patches({ data: { points: "one" } }));
  assert.deepEqual([sentEvents(), open[0].request.data], [[[click(2)]], { points: "one" }]);
  await reply(patches({ data: { points: "two" } }));
  await reply(patches({ data: { points: "three" } }));
  tab.session.travel("undo");
  assert.deepEqual(tab.data(VIEW), { points: "two" });
});

test("only the postponed events are sent again, and after a pause", async () => {
  await change("sigma", 2);
  for (const x of [1, 2, 3]) await send(click(x));
  await reply();
  await reply({ ...patches({ data: { points: "one" } }), postponed: 2 });
  assert.deepEqual([open, state.busy], [[], true]);
  await pass(A_WHILE_MS);
  assert.deepEqual([sentEvents(), open[0].request.data], [[[click(2), click(3)]], { points: "one" }]);
  await reply();
  await pass(A_WHILE_MS);
  assert.deepEqual([open, state.busy], [[], false]);
});

test("work in progress keeps the picture, and is asked about until it is done", async () => {
  update({ reply: picture("old") });
  await change("n", 900);
  await reply({ progress: 0.5 });
  assert.deepEqual([state.reply.scene.name, state.busy], ["old", true]);
  await pass(A_WHILE_MS);
  await reply(picture("new"));
  await pass(A_WHILE_MS);
  assert.deepEqual([state.reply.scene.name, state.busy, open], ["new", false, []]);
});

test("without a connection the picture stays, and an event is sent until it is answered", async () => {
  update({ reply: picture("old") });
  await send(click(1));
  for (let attempt = 0; attempt < 2; attempt++) {
    await loseConnection();
    assert.deepEqual([state.reply.lost, state.reply.scene.name, open], [true, "old", []]);
    await pass(A_WHILE_MS);
    assert.deepEqual(sentEvents(), [[click(1)]]);
  }
  await reply(picture("new"));
  await pass(A_WHILE_MS);
  assert.deepEqual([Boolean(state.reply.lost), state.reply.scene.name, open], [false, "new", []]);
});

test("a change of a setting is asked about again after a lost connection", async () => {
  await change("sigma", 2);
  await loseConnection();
  await pass(A_WHILE_MS);
  assert.deepEqual(sentValues("sigma"), [2]);
});

test("unanswered events outlast a reload, unless they are passing", async () => {
  await send(click(1));
  await send({ action: "hover" }, "hover", { isPassing: true });
  await loseConnection();
  const { unsent } = tab.reload().session;
  assert.deepEqual(
    unsent.map(({ event }) => event),
    [click(1)],
  );
  state.session.unsent = [];
});

test("a click meets the tool that it was made with, while the screen shows the newest tool", async () => {
  await change("tool", "add");
  await send(click(1), "first");
  await change("tool", "erase");
  await send(click(2), "second");
  await reply(picture("before", { tool: "add" }));
  assert.deepEqual([sentEvents(), sentValues("tool")], [[[click(1)]], ["add"]]);
  await reply(picture("first", { tool: "add" }));
  assert.equal(state.settings.tool, "erase");
  assert.deepEqual([sentEvents(), sentValues("tool")], [[[click(2)]], ["erase"]]);
});

test("a slider that waits behind a click keeps only its last value", async () => {
  await send(click(1));
  for (const sigma of [2, 3, 4]) await change("sigma", sigma);
  await change("lam", 5);
  assert.deepEqual([tab.session.unsent.length, tab.settings(VIEW).sigma], [3, 1]);
  await reply();
  assert.deepEqual([sentValues("sigma"), sentValues("lam")], [[4], [5]]);
});

test("a change waits behind a button only while the connection is lost", async () => {
  await send({ action: "button" });
  await change("sigma", 2);
  await loseConnection();
  await change("sigma", 3);
  assert.equal(tab.settings(VIEW).sigma, 2);
  await pass(A_WHILE_MS);
  await reply();
  assert.equal(tab.settings(VIEW).sigma, 3);
});

test("a change does not wait behind a click that waits for a slow fit", async () => {
  await send(click(1));
  await reply({ progress: 0.1, postponed: 1 });
  await change("n", 10);
  await pass(A_WHILE_MS);
  assert.deepEqual([sentEvents(), sentValues("n")], [[[click(1)]], [10]]);
});

test("a call that needs every answer is made after the last one", async () => {
  const call = mock.fn();
  for (const x of [1, 2]) await send(click(x), `click ${x}`);
  client.whenAnswered(call);
  await reply();
  assert.equal(call.mock.callCount(), 0);
  await reply();
  assert.equal(call.mock.callCount(), 1);
});

test("typing through a long outage stays one event", async () => {
  for (let key = 0; key < 150; key++) {
    await send({ action: "write", value: key }, "typing", { replacesLast: true });
    if (!open.length) await pass(A_WHILE_MS);
    await loseConnection();
  }
  await pass(A_WHILE_MS);
  assert.deepEqual(sentEvents(), [[{ action: "write", value: 149 }]]);
});

test("a gesture of more events than the server takes goes in several requests", async () => {
  for (let x = 0; x < 150; x++) client.queueEvent({ event: click(x), view: VIEW, gesture: "one" });
  await pass();
  assert.equal(sentEvents()[0].length, 100);
  await reply();
  assert.equal(sentEvents()[0].length, 50);
});

test("a patch that would overwrite another tab's change to a kept slot is asked for again", async () => {
  await send({ action: "add" });
  state.session.kept.set("kept.list", ["theirs"]);
  await reply({ patches: [{ ...NO_EFFECTS, data: { "kept.list": ["mine"] } }] });
  assert.deepEqual(state.session.kept.get("kept.list"), ["theirs"]);
  await pass(A_WHILE_MS);
  assert.deepEqual(open[0].request.events, [{ action: "add" }]);
  await reply({ patches: [{ ...NO_EFFECTS, data: { "kept.list": ["theirs", "mine"] } }] });
  assert.deepEqual(state.session.kept.get("kept.list"), ["theirs", "mine"]);
});
