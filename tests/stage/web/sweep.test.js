import assert from "node:assert/strict";
import { test } from "node:test";

import { state } from "../../../kviz/stage/web/state.js";
import {
  currentTau,
  draggedTau,
  nextTau,
  roundTau,
  rowOf,
  shownFromTau,
  tauFromShown,
  tauFromText,
  tauOfRow,
  tauText,
  valueAtTau,
} from "../../../kviz/stage/web/sweep.js";
import { assertClose, seededRandom } from "./helpers.js";

// The counts do not change at the threshold 0.5, which belongs to another list of scores.
const SWEEP = {
  sign: 1,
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
    return { sign: 1, thresholds: scores.sort((a, b) => b - a), columns: {}, range: [-scale / 4, scale / 4] };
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
  assert.equal(tauOfRow({ sign: 1, thresholds: [0.4372, 0.4211], range: [0, 1] }, 1), 0.43);
  assert.equal(
    tauOfRow({ sign: 1, thresholds: [1 + Number.EPSILON, 1], range: [0, 2] }, 1),
    1 + Number.EPSILON,
  );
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
  assert.equal(roundTau({ sign: 1, thresholds: [], range: [0, 1] }, 0.56789), 0.568);
  assert.equal(roundTau({ sign: 1, thresholds: [], range: [0, 1e5] }, 56789), 56800);
});

function hardSweeps() {
  const random = seededRandom(3);
  const sweepOf = (scores, range, sigmoid = null) => {
    return { sign: 1, thresholds: [...new Set(scores)].sort((a, b) => b - a), columns: {}, range, sigmoid };
  };
  const draw = (count, score) => Array.from({ length: count }, () => score(random()));
  const [dense, wide] = [draw(50000, (u) => 6 * u - 3), draw(300, (u) => 2000 * (u - 0.5) ** 3)];
  const saturated = draw(300, (u) => 1 - 10 ** (-17 * u));
  const allNearOne = draw(50, (u) => 1 - 1e-15 * u);
  return [
    sweepOf(dense, [-3, 3]),
    sweepOf(dense, [-3, 3], [2.2, -0.3]),
    sweepOf(wide, [-300, 300], [4, 0]),
    sweepOf(saturated, [-0.06, 1.06]),
    sweepOf(allNearOne, [1 - 1e-15, 1]),
  ];
}

test("a printed τ, typed back, selects the same row", () => {
  for (const sweep of hardSweeps()) {
    showSweep(sweep, 0);
    const rows = sweep.thresholds.length;
    for (let row = 0; row <= rows; row += Math.ceil(rows / 400)) {
      for (const tau of [tauOfRow(sweep, row), sweep.thresholds[row - 1] ?? 1000]) {
        assert.equal(rowOf(sweep, tauFromText(tauText(tau))), row, tauText(tau));
      }
    }
  }
});

test("text that is not a probability is refused", () => {
  showSweep({ ...SWEEP, sigmoid: [1, 0] }, 0);
  for (const text of ["", "1.5", "-0.1", "half", "(score)"]) assert.equal(tauFromText(text), NaN);
});

test("stepping and dragging keep τ off the scores", () => {
  const sweep = { sign: 1, thresholds: [0.9, 0.5, 0.4, 0.39999, 0.1], columns: {}, range: [0, 1] };
  sweep.thresholds.forEach((score, index) => {
    for (const tau of [tauOfRow(sweep, index + 1), roundTau(sweep, score)]) {
      assert.ok(!sweep.thresholds.includes(tau), String(tau));
    }
  });
  assert.equal(roundTau(sweep, 0.5), 0.4999);
  assert.equal(rowOf(sweep, roundTau(sweep, 0.4)), 3);
});

test("where low scores are positive, a row is the number of thresholds at or below τ", () => {
  for (const falling of randomSweeps()) {
    const sweep = { ...falling, sign: -1, thresholds: falling.thresholds.toReversed() };
    for (const tau of [...sweep.thresholds, ...sweep.range]) {
      const row = sweep.thresholds.filter((threshold) => threshold <= tau).length;
      showSweep(sweep, tau);
      assert.equal(rowOf(sweep, tau), row);
      assert.equal(rowOf(sweep, tauOfRow(sweep, row)), row);
      assert.equal(rowOf(sweep, tauFromText(tauText(tau))), row);
    }
  }
});

test("where low scores are positive, a step up raises τ, and a drag stays off the scores", () => {
  const sweep = { sign: -1, thresholds: [0.1, 0.5, 0.9], columns: {}, range: [0, 1] };
  assert.equal(nextTau(sweep, 0.3, 1), 0.7);
  assert.equal(roundTau(sweep, 0.5), 0.5001);
});

test("on a log axis τ stays above zero, and is rounded to suit its own size", () => {
  const sweep = { sign: 1, log: true, thresholds: [5000, 2, 0.01], columns: {}, range: [0.005, 10000] };
  assert.ok(tauOfRow(sweep, 3) > 0.005);
  assert.equal(roundTau(sweep, 0.012345), 0.0123);
  assert.equal(roundTau(sweep, 1234.5), 1230);
});

for (const sign of [1, -1]) {
  // The scores are 100, 99, …, 1, and only the rows 0, 10, 50 and 100 were sent.
  const thinned = {
    sign,
    thresholds: [91, 51, 1].map((score) => sign * score),
    gaps: { next_scores: [100, 90, 50].map((score) => sign * score), tau: sign * 50.5 },
    columns: { tp: [0, 10, 50, 100], fp: [0, 0, 0, 0] },
    range: [-110, 110],
    sigmoid: null,
  };
  const trueCount = (tau) => Math.min(Math.max(101 - Math.ceil(sign * tau), 0), 100);

  test(`with gaps and the sign ${sign}, the counts always belong to the τ that is shown`, () => {
    for (let tau = -105; tau <= 105; tau += 0.25) {
      showSweep(thinned, tau);
      const isKnown = thinned.columns.tp.includes(trueCount(tau));
      assert.equal(currentTau(), isKnown ? tau : thinned.gaps.tau);
      assert.equal(valueAtTau({ $: "tp" }), trueCount(currentTau()));
    }
  });

  test(`with gaps and the sign ${sign}, a fine step never crosses one`, () => {
    for (const direction of [-1, 1]) assert.equal(nextTau(thinned, sign * 50.5, direction), sign * 50.5);
    const withNeighbour = {
      ...thinned,
      thresholds: [91, 51, 50].map((score) => sign * score),
      gaps: { ...thinned.gaps, next_scores: [100, 90, 50].map((score) => sign * score) },
    };
    assert.ok(sign * nextTau(withNeighbour, sign * 50.5, -sign) <= 50);
  });

  test(`with gaps and the sign ${sign}, a fine step goes as far as a gap if no count changes before it`, () => {
    const sameCounts = {
      ...thinned,
      thresholds: [91, 51, 50, 10].map((score) => sign * score),
      columns: { tp: [0, 5, 7, 7, 9], fp: [0, 0, 0, 0, 0] },
      gaps: { ...thinned.gaps, next_scores: [100, 90, 50, 49].map((score) => sign * score) },
    };
    const reached = sign * nextTau(sameCounts, sign * 50.5, -sign);
    assert.ok(reached > 49 && reached <= 50);
  });

  test(`with gaps and the sign ${sign}, a drag stops at the nearer row, and printed τ stays in its row`, () => {
    const counts = [99, 93, 72, 69, 30, 20].map((tau) => trueCount(draggedTau(thinned, sign * tau)));
    assert.deepEqual(counts, [0, 10, 10, 50, 50, 100]);
    showSweep(thinned, 0);
    for (const tau of [90.00001, 70.00001]) {
      assert.equal(trueCount(tauFromText(tauText(sign * tau))), trueCount(sign * tau));
    }
  });
}
