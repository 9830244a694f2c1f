// Reads the bytes that kviz/stage/wire.py packs.
import { fromDifferences, fromLevels } from "./differences.js";

/** @import { NumericArray, Reply } from "./protocol.js" */
/**
 * @typedef {[type: keyof typeof ARRAY_TYPES, offset: number, shape: number[], bytes?: number, step?: number]}
 *   ArrayEntry
 */

const ARRAY_TYPES = { uint8: Uint8Array, int32: Int32Array, float32: Float32Array, float64: Float64Array };
const LENGTH_BYTES = 4;

/**
 * @param {ArrayBuffer} buffer
 * @param {Map<string, NumericArray>} held the arrays that the server was told we have
 * @returns {{body: Reply, arrays: Map<string, NumericArray>}} with every array that the body uses
 */
export function unpack(buffer, held = new Map()) {
  const headerLength = new DataView(buffer).getUint32(0, true);
  /** @type {{body: unknown, arrays: Record<string, ArrayEntry>}} */
  const header = JSON.parse(new TextDecoder().decode(new Uint8Array(buffer, LENGTH_BYTES, headerLength)));
  /** @type {Map<string, NumericArray>} */
  const arrays = new Map();

  /**
   * @param {string} id
   * @returns {NumericArray}
   */
  function readArray(id) {
    const [type, offset, shape, bytes, step] = header.arrays[id];
    const ArrayType = ARRAY_TYPES[type];
    const count = shape.reduce((product, side) => product * side, 1);
    const start = LENGTH_BYTES + headerLength + offset;
    if (bytes === undefined) {
      const end = start + count * ArrayType.BYTES_PER_ELEMENT;
      return Object.assign(new ArrayType(buffer.slice(start, end)), { shape, id });
    }
    const whole = fromDifferences(new Uint8Array(buffer, start, bytes), shape);
    const values = step ? fromLevels(whole, step) : new ArrayType(whole.buffer);
    return Object.assign(values, { shape, id });
  }

  /**
   * Puts each array in the place of its {"#": id}.
   * @param {unknown} value
   * @returns {unknown}
   */
  function revive(value) {
    if (value === null || typeof value !== "object") return value;
    if (Array.isArray(value)) return value.map(revive);
    if ("#" in value) {
      const id = String(value["#"]);
      if (!arrays.has(id)) arrays.set(id, held.get(id) ?? readArray(id));
      return arrays.get(id);
    }
    const parent = /** @type {Record<string, unknown>} */ (value);
    for (const key in parent) {
      const part = parent[key];
      if (typeof part === "object") parent[key] = revive(part);
    }
    return parent;
  }

  return { body: /** @type {Reply} */ (revive(header.body)), arrays };
}

/**
 * Whether an array's values are only good enough to paint.
 * @param {NumericArray} array
 */
export const isRounded = (array) => array.id.endsWith("~");

/**
 * JSON, with infinities as the text that Python reads.
 * @param {unknown} message
 */
export function toJson(message) {
  return JSON.stringify(message, (_, value) =>
    value === Infinity || value === -Infinity ? String(value) : value,
  );
}

/** @param {string} base64 */
export const decodeBase64 = (base64) => Uint8Array.from(atob(base64), (letter) => letter.charCodeAt(0));
