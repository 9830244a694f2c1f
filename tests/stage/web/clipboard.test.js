import assert from "node:assert/strict";
import { test } from "node:test";

import { copyText, reserveClipboard } from "../../../kviz/stage/web/clipboard.js";

globalThis.ClipboardItem = class {
  constructor(parts) {
    this.blob = parts["text/plain"];
  }
};

/** Gives the page this clipboard API, and an old copy command that is refused. */
function useClipboard(clipboard) {
  Object.defineProperty(globalThis, "navigator", { value: { clipboard }, configurable: true });
  globalThis.document = {
    createElement: () => ({ select() {}, remove() {} }),
    body: { append() {} },
    execCommand: () => false,
  };
}

/** A clipboard that takes only the writings that began in a click. */
function useStrictClipboard() {
  const copied = [];
  useClipboard({ write: async ([item]) => copied.push(await (await item.blob).text()) });
  return copied;
}

test("a click that got no answer does not spoil the next one", async () => {
  const copied = useStrictClipboard();
  reserveClipboard();
  reserveClipboard();
  assert.equal(await copyText("link"), true);
  assert.deepEqual(copied, ["link"]);
  assert.equal(await copyText("without a click"), false);
});

test("of two clicks that are answered together, the later one is copied", async () => {
  const copied = useStrictClipboard();
  reserveClipboard();
  reserveClipboard();
  assert.deepEqual(await Promise.all([copyText("first"), copyText("second")]), [true, true]);
  assert.deepEqual(copied, ["second"]);
});

test("a refused reservation falls back on writeText", async () => {
  const copied = [];
  useClipboard({ write: () => Promise.reject(new Error("refused")), writeText: (text) => copied.push(text) });
  reserveClipboard();
  assert.equal(await copyText("link"), true);
  assert.deepEqual(copied, ["link"]);
});

test("plain http, which has no clipboard API, uses the old command", async () => {
  useClipboard(undefined);
  globalThis.document.execCommand = (name) => name === "copy";
  reserveClipboard();
  assert.equal(await copyText("link"), true);
});
