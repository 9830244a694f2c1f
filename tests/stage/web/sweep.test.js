import assert from "node:assert/strict";
import { test } from "node:test";

import { state } from "../../../kviz/stage/web/state.js";
import {
  nextTau,
  roundTau,
  rowOf,
  shownFromTau,
  tauFromShown,
  tauOfRow,
  valueAtTau,
} from "../../../kviz/stage/web/sweep.js";
import { assertClose, seededRandom } from "./helpers.js";

// The counts do not change at the threshold 0.5, which belongs to another list of scores.
const SWEEP = {
  thresholds: [2, 0.5, -1],
  columns: { tp: [0, 1, 1, 1], fp: [0, 0, 0, 1] },
  range: [-3, 3],
  sigmoid: null,
};

function showSweep(sweep, tau) {
  state.reply = { scene: { sweep } };
  state.settings = { tau };
}

function randomSweeps() {
  const random = seededRandom(2);
  return Array.from({ length: 200 }, (_, size) => {
    const scale = 10 ** (12 * random() - 6);
    const scores = Array.from({ length: size % 20 }, () => scale * (random() - 0.5));
    return { thresholds: scores.sort((a, b) => b - a), columns: {}, range: [-scale / 4, scale / 4] };
  });
}

test("a row is the number of thresholds at or above τ", () => {
  for (const sweep of randomSweeps()) {
    for (const tau of [...sweep.thresholds, ...sweep.range, 0, Infinity, -Infinity]) {
      assert.equal(rowOf(sweep, tau), sweep.thresholds.filter((threshold) => threshold >= tau).length);
    }
  }
});

test("the τ of a row selects that row", () => {
  for (const sweep of randomSweeps()) {
    for (let row = 0; row <= sweep.thresholds.length; row++)
      assert.equal(rowOf(sweep, tauOfRow(sweep, row)), row);
  }
});

test("the τ of a row has no more digits than it needs", () => {
  assert.equal(tauOfRow({ thresholds: [0.4372, 0.4211], range: [0, 1] }, 1), 0.43);
  assert.equal(tauOfRow({ thresholds: [1 + Number.EPSILON, 1], range: [0, 2] }, 1), 1 + Number.EPSILON);
});

test("a step passes rows whose counts are the same, and stops at the ends", () => {
  assert.equal(rowOf(SWEEP, nextTau(SWEEP, 1, -1)), 3);
  assert.equal(rowOf(SWEEP, nextTau(SWEEP, 0, 1)), 0);
  assert.equal(nextTau(SWEEP, 2.7, 1), 2.7);
  assert.equal(nextTau(SWEEP, -2.7, -1), -2.7);
});

test("a column is looked up in the row of τ, and a plain value is left alone", () => {
  showSweep(SWEEP, 2);
  assert.equal(valueAtTau({ $: "tp" }), 1);
  assert.equal(valueAtTau({ $: "tau" }), 2);
  assert.equal(valueAtTau({ $: "absent" }), NaN);
  assert.equal(valueAtTau(7), 7);
  assert.equal(valueAtTau(null), null);
  showSweep(SWEEP, 2.01);
  assert.equal(valueAtTau({ $: "tp" }), 0);
});

test("with a sigmoid, τ is shown as θ(A·τ + B)", () => {
  showSweep({ ...SWEEP, sigmoid: [2, Math.log(3) - 1] }, 0.5);
  assertClose(valueAtTau({ $: "tau_shown" }), 0.75);
  assertClose(tauFromShown(0.75), 0.5);
  showSweep(SWEEP, 0.5);
  assert.equal(shownFromTau(0.5), 0.5);
});

test("a dragged τ is rounded to suit its range", () => {
  assert.equal(roundTau(SWEEP, 0.56789), 0.57);
  assert.equal(roundTau({ range: [0, 1] }, 0.56789), 0.568);
  assert.equal(roundTau({ range: [0, 1e5] }, 56789), 56800);
});
