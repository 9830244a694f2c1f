// Grids of values: as an image, as a contour line, and at one point.
import { channels, theme } from "./theme.js";

/** @type {Map<string, Uint32Array>} */
const tables = new Map();

/** @param {[number, string][]} stops @returns {Uint32Array} 256 colours, as ImageData holds them */
export function colourTable(stops) {
  const key = `${stops} ${theme.dark}`;
  const found = tables.get(key) ?? mix(stops);
  if (tables.size > 100) tables.clear();
  tables.set(key, found);
  return found;
}

/** @param {[number, string][]} stops */
function mix(stops) {
  const bytes = new Uint8Array(1024);
  const colours = stops.map(([, text]) => channels(text));
  for (let i = 0; i < 256; i++) {
    const next = Math.max(1, stops.findIndex(([at]) => at >= i / 255));
    const share = (i / 255 - stops[next - 1][0]) / (stops[next][0] - stops[next - 1][0] || 1);
    const mixed = colours[next].map((part, k) => share * part + (1 - share) * colours[next - 1][k]);
    bytes.set([...mixed.slice(0, 3), 255 * mixed[3]].map(Math.round), 4 * i);
  }
  return new Uint32Array(bytes.buffer);
}

const scratch = document.createElement("canvas");

/** One pixel a value. The canvas is reused by the next call. @param {any} trace */
export function imageOf({ z, zmin, zmax, colorscale }) {
  const [height, width] = z.shape;
  const image = new ImageData(width, height);
  const pixels = new Uint32Array(image.data.buffer);
  const table = colourTable(colorscale);
  const slope = 255 / (zmax - zmin || 1);
  for (let i = 0; i < z.length; i++) {
    const at = (z[i] - zmin) * slope;
    pixels[i] = Number.isNaN(at) ? 0 : table[at < 0 ? 0 : at > 255 ? 255 : (at + 0.5) | 0];
  }
  Object.assign(scratch, { width, height }).getContext("2d", { willReadFrequently: true })?.putImageData(image, 0, 0);
  return scratch;
}

/** @param {any} z @param {number} column @param {number} row both may be fractions */
export function valueAt(z, column, row) {
  const [height, width] = z.shape;
  const [i, j] = [Math.min(Math.floor(column), width - 2), Math.min(Math.floor(row), height - 2)];
  const across = (/** @type {number} */ at) => z[at] + (column - i) * (z[at + 1] - z[at]);
  return across(j * width + i) * (j + 1 - row) + across((j + 1) * width + i) * (row - j);
}

/**
 * The first cell from `k` on whose corners are not all on one side of the level, or `end`.
 * @param {Float32Array} z @param {number} k @param {number} end @param {number} width @param {number} level
 */
function nextCrossing(z, k, end, width, level) {
  const side = z[k] >= level;
  if (z[k + width] >= level !== side) return k;
  while (k < end && z[k + 1] >= level === side && z[k + width + 1] >= level === side) k++;
  return k;
}

/**
 * Marching squares. The pieces are joined into whole lines, so that dashes run evenly along them.
 * @param {any} z @param {number} level @returns {number[][][]} lines of [column, row]
 */
export function contourLines(z, level) {
  const [height, width] = z.shape;
  /** @type {Map<number, number[]>} Edge 2k runs right from grid point k, and edge 2k + 1 runs up. */
  const links = new Map();
  const join = (/** @type {number} */ a, /** @type {number} */ b) => {
    links.get(a)?.push(b) ?? links.set(a, [b]);
    links.get(b)?.push(a) ?? links.set(b, [a]);
  };
  for (let j = 0; j < height - 1; j++) {
    const end = (j + 1) * width - 1;
    for (let k = nextCrossing(z, j * width, end, width, level); k < end; k = nextCrossing(z, k + 1, end, width, level)) {
      const a = z[k] >= level, b = z[k + 1] >= level, c = z[k + width + 1] >= level, d = z[k + width] >= level;
      const mean = (z[k] + z[k + 1] + z[k + width] + z[k + width + 1]) / 4;
      if (Number.isNaN(mean)) continue;
      const crossed = [a !== b, b !== c, c !== d, d !== a];
      const edges = [2 * k, 2 * k + 3, 2 * (k + width), 2 * k + 1].filter((_, side) => crossed[side]);
      if (edges.length === 4 && mean >= level !== a) edges.push(/** @type {number} */ (edges.shift()));
      join(edges[0], edges[1]);
      if (edges.length === 4) join(edges[2], edges[3]);
    }
  }
  const place = (/** @type {number} */ edge) => {
    const [k, up] = [edge >> 1, edge & 1];
    const share = (level - z[k]) / (z[k + (up ? width : 1)] - z[k]);
    return [(k % width) + (up ? 0 : share), Math.floor(k / width) + (up ? share : 0)];
  };
  const lines = [];
  const ends = [...links.keys()].filter((edge) => links.get(edge)?.length === 1);
  for (const start of [...ends, ...links.keys()]) {
    const line = [start];
    for (let next; (next = links.get(line[line.length - 1])?.pop()) !== undefined; line.push(next)) {
      const back = /** @type {number[]} */ (links.get(next));
      back.splice(back.indexOf(line[line.length - 1]), 1);
    }
    if (line.length > 1) lines.push(line.map(place));
  }
  return lines;
}
