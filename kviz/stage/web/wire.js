// Reads the bytes that kviz/stage/wire.py packs.
import { fromDifferences, fromLevels } from "./differences.js";

/** @import { NumericArray, Reply } from "./protocol.js" */
/** @import { HeldParts } from "./types.js" */
/**
 * @typedef {[type: keyof typeof ARRAY_TYPES, offset: number, shape: number[], bytes?: number, step?: number]}
 *   ArrayEntry
 */
/**
 * @typedef {object} Header
 * @property {unknown} body
 * @property {Record<string, unknown>} parts
 * @property {Record<string, ArrayEntry>} arrays
 * @property {number} id
 * @property {string[]} [forget]
 */

const ARRAY_TYPES = { uint8: Uint8Array, int32: Int32Array, float32: Float32Array, float64: Float64Array };
const LENGTH_BYTES = 4;

/** @param {Uint8Array<ArrayBuffer>[]} pieces of a zlib stream */
export function inflate(pieces) {
  const stream = new DecompressionStream("deflate");
  const writer = stream.writable.getWriter();
  const ignore = () => {}; // the reader gets the same error
  for (const piece of pieces) writer.write(piece).catch(ignore);
  writer.close().catch(ignore);
  return new Response(stream.readable).arrayBuffer();
}

/**
 * A part that is held already stays the same object, so that whatever shows it can tell that it is unchanged.
 * @param {ArrayBuffer} buffer
 * @param {HeldParts} held gains the new parts, and loses those that the server says to forget
 * @returns {{id: number, body: Reply}} with the id of its request
 */
export function unpack(buffer, held = new Map()) {
  const headerLength = new DataView(buffer).getUint32(0, true);
  /** @type {Header} */
  const header = JSON.parse(new TextDecoder().decode(new Uint8Array(buffer, LENGTH_BYTES, headerLength)));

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
   * Puts each part in the place of its {"#": name}.
   * @param {unknown} value
   * @returns {unknown}
   */
  function revive(value) {
    if (value === null || typeof value !== "object") return value;
    if (Array.isArray(value)) return value.map(revive);
    if ("#" in value) {
      const name = String(value["#"]);
      if (!held.has(name))
        held.set(name, name in header.parts ? revive(header.parts[name]) : readArray(name));
      return held.get(name);
    }
    const parent = /** @type {Record<string, unknown>} */ (value);
    for (const key in parent) {
      const part = parent[key];
      if (typeof part === "object") parent[key] = revive(part);
    }
    return parent;
  }

  const body = /** @type {Reply} */ (revive(header.body));
  for (const name of header.forget ?? []) held.delete(name);
  return { id: header.id, body };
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
