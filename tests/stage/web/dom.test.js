import assert from "node:assert/strict";
import { test } from "node:test";

import { classes, h, updateChildren } from "../../../kviz/stage/web/dom.js";
import { FakeElement, FakeText } from "./fake_dom.js";
import { seededRandom } from "./helpers.js";

globalThis.Text = FakeText;
globalThis.document = { createElementNS: (_, tag) => new FakeElement(tag) };

/** An empty part of a page. `draw` gives the nodes that are then in it. */
function newPage() {
  const root = new FakeElement("div");
  function draw(...descriptions) {
    updateChildren(root, descriptions);
    return [...root.childNodes];
  }
  return { root, draw };
}

const items = (keys) => [...keys].map((key) => h("li", { key }, key));

test("children are flattened, absent ones are left out, and a string stays text", () => {
  const [paragraph] = newPage().draw(h("p", {}, "<b>", [false, [h("i", {}, "a"), null], ""], undefined));
  assert.deepEqual(
    paragraph.childNodes.map((child) => [child.localName, child.textContent]),
    [
      [undefined, "<b>"],
      ["i", "a"],
    ],
  );
});

test("only the classes that apply are named", () => {
  assert.equal(classes("a", false, undefined, "", "b"), "a b");
});

test("attributes and handlers are set, changed and removed on the same element", () => {
  const { draw } = newPage();
  const onclick = () => {};
  const [button] = draw(h("button", { key: "a", title: "old", disabled: true, tabindex: 0, onclick }));
  assert.deepEqual(button.attributes, { title: "old", disabled: "", tabindex: "0" });
  assert.equal(button.onclick, onclick);
  draw(h("button", { key: "a", title: "new", disabled: false }));
  assert.deepEqual([button.attributes, button.onclick], [{ title: "new" }, null]);
});

test("new words go into the text node that is there", () => {
  const { draw } = newPage();
  const [text] = draw("old");
  draw("new");
  assert.deepEqual([text.nodeValue, text.timesTakenOut], ["new", 0]);
});

test("another tag or another key gets another element", () => {
  for (const other of [h("select", { key: "sigma" }), h("input", { key: "lam" }), h("input", {}), "text"]) {
    const { draw } = newPage();
    const [before] = draw(h("input", { key: "sigma" }));
    assert.deepEqual([draw(other).length, before.parentNode], [1, null]);
  }
});

test("an element follows its key through any change of a list", () => {
  const random = seededRandom(1);
  const { root, draw } = newPage();
  let before = new Map();
  for (let round = 0; round < 200; round++) {
    const places = [..."abcdef"].map((key) => ({ key, place: random() })).filter(() => random() < 0.7);
    const keys = places.sort((a, b) => a.place - b.place).map(({ key }) => key);
    const elements = draw(...items(keys));
    assert.equal(root.textContent, keys.join(""));
    keys.forEach((key, i) => assert.equal(elements[i], before.get(key) ?? elements[i]));
    before = new Map(keys.map((key, i) => [key, elements[i]]));
  }
});

test("an element stays in the page while others come and go around it", () => {
  const { draw } = newPage();
  const [, focused] = draw(...items("abc"));
  for (const keys of ["bc", "xybz", "yb", "b"]) draw(...items(keys));
  assert.deepEqual([focused.textContent, focused.timesTakenOut], ["b", 0]);
});

test("a box goes back to its description, except while the user types in it", () => {
  const { draw } = newPage();
  const description = h("input", { value: 1, checked: false });
  const [box] = draw(description);
  Object.assign(box, { value: "1.", checked: true, typing: true });
  draw(description);
  assert.deepEqual([box.value, box.checked], ["1.", false]);
  box.typing = false;
  draw(description);
  assert.deepEqual([box.value, box.attributes], ["1", {}]);
});

test("ref gets the element at each drawing, with its children in place", () => {
  const { draw } = newPage();
  const seen = [];
  const ref = (element) => seen.push(element.textContent);
  for (const text of ["a", "b"]) draw(h("p", { ref }, text));
  assert.deepEqual(seen, ["a", "b"]);
});
