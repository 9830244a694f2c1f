// The bytes come from the `packed` fixture of test_javascript.py, so run this through pytest.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";

import { decodeBase64, isRounded, toJson, unpack } from "../../../kviz/stage/web/wire.js";

const packed = (name) => new Uint8Array(readFileSync(join(process.env.KVIZ_PACKED, name))).buffer;

const ARRAYS = {
  bytes: [Uint8Array, [3], [1, 2, 255]],
  doubles: [Float64Array, [3], [0.1, NaN, -Infinity]],
  counts: [Int32Array, [3], [-1, 0, 2 ** 31 - 1]],
  large: [Float64Array, [1], [2 ** 40]],
  flags: [Int32Array, [2], [1, 0]],
  empty: [Float64Array, [0], []],
  grid: [Float32Array, [2, 3], [0.5, 1.5, 2.5, 3.5, 4.5, 5.5]],
  transposed: [Float32Array, [3, 2], [0.5, 3.5, 1.5, 4.5, 2.5, 5.5]],
};
for (const [name, expected] of Object.entries(ARRAYS)) {
  test(`the array "${name}" keeps its type, shape and values`, () => {
    const array = unpack(packed("arrays")).body[name];
    assert.deepEqual([array.constructor, array.shape, [...array]], expected);
  });
}

test("equal arrays are one object, known by its id", () => {
  const held = new Map();
  const { body } = unpack(packed("arrays"), held);
  assert.equal(body.nested[0].again, body.grid);
  assert.equal(held.get(body.grid.id), body.grid);
});

test("a held part is reused, and those that the server names are let go", () => {
  const held = new Map();
  const first = unpack(packed("arrays"), held).body;
  const { body } = unpack(packed("held"), held);
  assert.equal(body.grid, first.grid);
  assert.deepEqual([...body.new], [7]);
  assert.deepEqual([held.has(first.bytes.id), held.has(first.doubles.id)], [false, true]);
  assert.throws(() => unpack(packed("held")));
});

test("plain values, dataclasses and files arrive", () => {
  const { text, numbers, labels, patch } = unpack(packed("plain")).body;
  assert.equal(text, "τ ≥ NaN, Infinity");
  assert.deepEqual(numbers, [null, Infinity, -Infinity, 0.25]);
  assert.deepEqual(labels, ["a", "b"]);
  assert.deepEqual(patch.settings, { tau: null });
  assert.equal(patch.download.name, "a.csv");
  assert.equal(new TextDecoder().decode(patch.download.content), "x,y");
});

test("infinities are sent as text", () => {
  assert.equal(toJson({ tau: [Infinity, -Infinity, 1.5] }), '{"tau":["Infinity","-Infinity",1.5]}');
});

test("base64 is read as bytes", () => assert.deepEqual([...decodeBase64("AP+A")], [0, 255, 128]));

test("differences give back every bit", () => {
  assert.deepEqual(unpack(packed("surface-exact")).body, unpack(packed("surface-plain")).body);
});

test("a rounded surface is close, keeps its signs, and leaves the counts exact", () => {
  const exact = unpack(packed("surface-plain")).body;
  const rounded = unpack(packed("surface-rounded")).body;
  assert.deepEqual(rounded.counts, exact.counts);
  assert.deepEqual([isRounded(rounded.z), isRounded(exact.z)], [true, false]);
  exact.z.forEach((value, i) => {
    assert.equal(Math.sign(rounded.z[i]), Math.sign(value));
    assert.ok(Math.abs(rounded.z[i] - value) < 0.002 * (1 + Math.abs(value)));
  });
});
