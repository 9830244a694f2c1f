// Grids of values: as pixels, as a contour line, and at one point.
import { channels, theme } from "./theme.js";

/** @import { ColourScale, NumericArray } from "./protocol.js" */
/** @import { HeatmapTrace } from "./types.js" */
/**
 * Each crossed edge's neighbours along the contour. Edge 2k runs right from grid point k, and 2k + 1 runs
 * up.
 * @typedef {Map<number, number[]>} Neighbours
 */

/** @type {Map<string, Uint32Array>} */
const colourTables = new Map();

/**
 * @param {ColourScale} stops
 * @returns {Uint32Array} 256 colours, as ImageData holds them
 */
export function colourTable(stops) {
  const key = `${stops} ${theme.dark}`;
  const table = colourTables.get(key) ?? mixColours(stops);
  if (colourTables.size > 100) colourTables.clear();
  colourTables.set(key, table);
  return table;
}

/** @param {ColourScale} stops */
function mixColours(stops) {
  const bytes = new Uint8Array(4 * 256);
  const places = stops.map(([place]) => place);
  const colours = stops.map(([, text]) => channels(text));
  for (let i = 0; i < 256; i++) {
    const firstReached = places.findIndex((place) => place >= i / 255);
    const next = Math.max(1, firstReached);
    const share = (i / 255 - places[next - 1]) / (places[next] - places[next - 1] || 1);
    const [red, green, blue, alpha] = colours[next].map(
      (part, k) => share * part + (1 - share) * colours[next - 1][k],
    );
    bytes.set([red, green, blue, 255 * alpha].map(Math.round), 4 * i);
  }
  return new Uint32Array(bytes.buffer);
}

/**
 * The values that take the first, the middle and the last colour. When the middle moves, the ends move with
 * it, but not past the bar and the values: so a probability of 1 keeps the last colour.
 * @param {Pick<HeatmapTrace, "z" | "zmin" | "zmax">} trace
 * @param {number} [middle]
 */
export function colourRange({ z, zmin, zmax }, middle) {
  const half = (zmax - zmin || 1) / 2;
  if (middle === undefined) return [zmin, zmin + half, zmin + 2 * half];
  let least = zmin;
  let most = zmax;
  for (let i = 0; i < z.length; i++) {
    if (z[i] < least) least = z[i];
    if (z[i] > most) most = z[i];
  }
  /** @param {number} room */
  const reach = (room) => (room > 0 && room < half ? room : half);
  return [middle - reach(middle - least), middle, middle + reach(most - middle)];
}

/**
 * Colours one pixel for each value. NaN is transparent.
 * @param {Uint32Array} pixels
 * @param {Pick<HeatmapTrace, "z" | "zmin" | "zmax" | "colorscale">} trace
 * @param {number[]} range as `colourRange` gives it
 */
export function fillPixels(pixels, trace, [low, middle, high] = colourRange(trace)) {
  const { z } = trace;
  const table = colourTable(trace.colorscale);
  const slopeBelow = 127.5 / (middle - low);
  const slopeAbove = 127.5 / (high - middle);
  for (let i = 0; i < z.length; i++) {
    const shade = 127.5 + (z[i] - middle) * (z[i] < middle ? slopeBelow : slopeAbove);
    if (Number.isNaN(shade)) pixels[i] = 0;
    else if (shade < 0) pixels[i] = table[0];
    else if (shade > 255) pixels[i] = table[255];
    else pixels[i] = table[(shade + 0.5) | 0];
  }
}

/**
 * The grid's value between its points, by bilinear interpolation.
 * @param {NumericArray} z
 * @param {number} column
 * @param {number} row
 */
export function interpolate(z, column, row) {
  const [height, width] = z.shape;
  const i = Math.min(Math.floor(column), width - 2);
  const j = Math.min(Math.floor(row), height - 2);
  /** @param {number} k */
  const across = (k) => z[k] + (column - i) * (z[k + 1] - z[k]);
  return across(j * width + i) * (j + 1 - row) + across((j + 1) * width + i) * (row - j);
}

/**
 * The first cell from `k` on whose corners are not all on one side of the level, or `end`.
 * @param {NumericArray} z
 * @param {number} k
 * @param {number} end
 * @param {number} width
 * @param {number} level
 */
function nextCrossedCell(z, k, end, width, level) {
  const isAbove = z[k] >= level;
  if (z[k + width] >= level !== isAbove) return k;
  while (k < end && z[k + 1] >= level === isAbove && z[k + width + 1] >= level === isAbove) k++;
  return k;
}

/**
 * The edges of cell `k` that the contour crosses, ordered so that each pair is joined.
 * @param {NumericArray} z
 * @param {number} k
 * @param {number} width
 * @param {number} level
 */
function crossedEdges(z, k, width, level) {
  const corners = [z[k], z[k + 1], z[k + width + 1], z[k + width]];
  const centre = (z[k] + z[k + 1] + z[k + width] + z[k + width + 1]) / 4;
  if (Number.isNaN(centre)) return [];
  const above = corners.map((value) => value >= level);
  const sides = [2 * k, 2 * k + 3, 2 * (k + width), 2 * k + 1];
  const edges = sides.filter((_, side) => above[side] !== above[(side + 1) % 4]);
  // At a saddle, the corners that are on the centre's side of the level stay connected.
  const centreIsAbove = centre >= level;
  if (edges.length === 4 && centreIsAbove !== above[0]) return [...edges.slice(1), edges[0]];
  return edges;
}

/**
 * @param {NumericArray} z
 * @param {number} level
 */
function findNeighbours(z, level) {
  const [height, width] = z.shape;
  /** @type {Neighbours} */
  const neighbours = new Map();
  /**
   * @param {number} from
   * @param {number} to
   */
  function connect(from, to) {
    const known = neighbours.get(from);
    if (known) known.push(to);
    else neighbours.set(from, [to]);
  }
  for (let row = 0; row < height - 1; row++) {
    const end = (row + 1) * width - 1;
    let k = nextCrossedCell(z, row * width, end, width, level);
    while (k < end) {
      const edges = crossedEdges(z, k, width, level);
      for (let i = 0; i < edges.length; i += 2) {
        connect(edges[i], edges[i + 1]);
        connect(edges[i + 1], edges[i]);
      }
      k = nextCrossedCell(z, k + 1, end, width, level);
    }
  }
  return neighbours;
}

/**
 * The edges along one line, whose pieces are removed from `neighbours`.
 * @param {Neighbours} neighbours
 * @param {number} start
 */
function takeLine(neighbours, start) {
  const line = [start];
  let next = neighbours.get(start)?.pop();
  while (next !== undefined) {
    const onward = neighbours.get(next) ?? [];
    onward.splice(onward.indexOf(line[line.length - 1]), 1);
    line.push(next);
    next = onward.pop();
  }
  return line;
}

/**
 * Marching squares. The pieces are joined into whole lines, so that dashes run evenly along them.
 * @param {NumericArray} z
 * @param {number} level
 * @returns {number[][][]} lines of [column, row]
 */
export function contourLines(z, level) {
  const width = z.shape[1];
  /** @param {number} edge */
  function crossingOn(edge) {
    const k = edge >> 1;
    const runsUp = edge % 2 === 1;
    const share = (level - z[k]) / (z[runsUp ? k + width : k + 1] - z[k]);
    const column = k % width;
    const row = Math.floor(k / width);
    return runsUp ? [column, row + share] : [column + share, row];
  }
  const neighbours = findNeighbours(z, level);
  // Open lines are taken first, from their ends. Only loops are left after that.
  const ends = [...neighbours.keys()].filter((edge) => neighbours.get(edge)?.length === 1);
  const lines = [];
  for (const start of [...ends, ...neighbours.keys()]) {
    const line = takeLine(neighbours, start);
    if (line.length > 1) lines.push(line.map(crossingOn));
  }
  return lines;
}
