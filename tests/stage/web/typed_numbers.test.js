import assert from "node:assert/strict";
import { test } from "node:test";
import { typedNumber } from "../../../kviz/stage/web/typed_numbers.js";

test("a fraction, a decimal point or comma, and a percentage are all numbers", () => {
  const typed = ["3/4", " 3 / 4 ", "0.75", "0,75", ".75", "75%", "75 %", "+0.75", "０．７５", "¾", "1,5/2"];
  assert.deepEqual(new Set(typed.map(typedNumber)), new Set([0.75]));
  assert.equal(typedNumber("−2"), -2);
});

test("anything else is not", () => {
  for (const text of [
    "",
    "abc",
    "1/0",
    "0/0",
    "1 2",
    "1.2.3",
    "5/6%",
    "0x10",
    "Infinity",
    "1,000.5",
    "3²",
    "1½",
  ]) {
    assert.ok(Number.isNaN(typedNumber(text)), text);
  }
});
