import assert from "node:assert/strict";
import { test } from "node:test";

import {
  colourRange,
  colourTable,
  contourLines,
  fillPixels,
  interpolate,
} from "../../../kviz/stage/web/raster.js";
import { assertClose, seededRandom } from "./helpers.js";

const grid = (...rows) =>
  Object.assign(Float64Array.from(rows.flat()), { shape: [rows.length, rows[0].length] });
const rgba = (pixels, index) => [...new Uint8Array(pixels.buffer, 4 * index, 4)];
const sortedText = (points) => points.map((point) => point.map((part) => part.toFixed(6)).join()).sort();
const GREYS = [
  [0, "#000000"],
  [1, "#ffffff"],
];

test("a colour table mixes its stops, opacity included", () => {
  const table = colourTable([
    [0, "#ff0000"],
    [0.2, "#0000ff"],
    [1, "rgba(0,200,0,0)"],
  ]);
  assert.deepEqual(rgba(table, 0), [255, 0, 0, 255]);
  assert.deepEqual(rgba(table, 17), [170, 0, 85, 255]);
  assert.deepEqual(rgba(table, 102), [0, 50, 191, 191]);
  assert.deepEqual(rgba(table, 255), [0, 200, 0, 0]);
});

test("pixels stop at the ends of the scale, and NaN is transparent", () => {
  const pixels = new Uint32Array(4);
  fillPixels(pixels, { z: grid([-9, 2, 99, NaN]), zmin: 1, zmax: 6, colorscale: GREYS });
  assert.deepEqual(rgba(pixels, 0), [0, 0, 0, 255]);
  assert.deepEqual(rgba(pixels, 1), [51, 51, 51, 255]);
  assert.deepEqual(rgba(pixels, 2), [255, 255, 255, 255]);
  assert.deepEqual(rgba(pixels, 3), [0, 0, 0, 0]);
});

test("the middle colour follows a mark, and a probability of 1 keeps the last colour", () => {
  const trace = { z: grid([0, 0.75, 1]), zmin: 0, zmax: 1, colorscale: GREYS };
  assert.deepEqual(colourRange(trace, 0.75), [0.25, 0.75, 1]);
  assert.deepEqual(colourRange(trace, 3), [2.5, 3, 3.5]);
  const pixels = new Uint32Array(3);
  fillPixels(pixels, trace, colourRange(trace, 0.75));
  assert.deepEqual(
    [0, 1, 2].map((index) => rgba(pixels, index)[0]),
    [0, 128, 255],
  );
});

test("interpolation is exact for a bilinear function, up to the last corner", () => {
  const f = (x, y) => 1 + 2 * x - 3 * y + x * y;
  const z = grid(...[0, 1, 2].map((y) => [0, 1, 2, 3].map((x) => f(x, y))));
  for (const [x, y] of [
    [0, 0],
    [0.25, 1.5],
    [2.9, 0.1],
    [3, 2],
  ])
    assertClose(interpolate(z, x, y), f(x, y));
});

test("a ramp has one straight contour, and a peak has a closed one", () => {
  const ramp = contourLines(grid([0, 4], [0, 4], [0, 4]), 1);
  assert.deepEqual(
    ramp.map((line) => line.toSorted()),
    [
      [
        [0.25, 0],
        [0.25, 1],
        [0.25, 2],
      ],
    ],
  );
  const [loop, ...others] = contourLines(grid([0, 0, 0], [0, 2, 0], [0, 0, 0]), 1);
  assert.deepEqual([loop.length, others], [5, []]);
  assert.deepEqual(loop[0], loop[4]);
});

test("a saddle's contours cut off the corners that are on the other side from its centre", () => {
  const saddle = grid([4, 0], [0, 4]);
  const linesAt = (level) =>
    contourLines(saddle, level)
      .map((line) => line.toSorted().join(" "))
      .sort();
  assert.deepEqual(linesAt(1), ["0,0.75 0.25,1", "0.75,0 1,0.25"]);
  assert.deepEqual(linesAt(3), ["0,0.25 0.25,0", "0.75,1 1,0.75"]);
});

test("a cell with NaN has no contour", () => assert.deepEqual(contourLines(grid([0, 4], [NaN, 4]), 1), []));

/** Visits every edge of the grid. */
function allCrossings(rows, level) {
  const crossings = [];
  rows.forEach((row, y) =>
    row.forEach((here, x) => {
      for (const [dx, dy] of [
        [1, 0],
        [0, 1],
      ]) {
        const share = (level - here) / (rows[y + dy]?.[x + dx] - here);
        if (share > 0 && share < 1) crossings.push([x + share * dx, y + share * dy]);
      }
    }),
  );
  return crossings;
}

test("contours pass once through each crossing, and end only at the border", () => {
  const random = seededRandom(3);
  for (let trial = 0; trial < 200; trial++) {
    const [width, height] = [2 + (trial % 7), 2 + (trial % 5)];
    const rows = Array.from({ length: height }, () => Array.from({ length: width }, random));
    const level = random();
    const onBorder = ([x, y]) => x === 0 || y === 0 || x === width - 1 || y === height - 1;
    const visited = contourLines(grid(...rows), level).flatMap((line) => {
      const isClosed = line[0].join() === line.at(-1).join();
      assert.ok(isClosed || (onBorder(line[0]) && onBorder(line.at(-1))));
      return isClosed ? line.slice(1) : line;
    });
    assert.deepEqual(sortedText(visited), sortedText(allCrossings(rows, level)));
  }
});
