// Reads the bytes that kviz/stage/wire.py packs.

/** @type {Record<string, any>} */
const TYPES = { uint8: Uint8Array, int32: Int32Array, float32: Float32Array, float64: Float64Array };

/**
 * @param {ArrayBuffer} buffer
 * @param {Map<string, any>} held the arrays that the server was told we have
 * @returns {{body: any, arrays: Map<string, any>}} with every array that the body uses
 */
export function unpack(buffer, held = new Map()) {
  const length = new DataView(buffer).getUint32(0, true);
  const header = JSON.parse(new TextDecoder().decode(new Uint8Array(buffer, 4, length)));
  const arrays = new Map();

  /** @param {string} id */
  function array(id) {
    const [type, offset, shape] = header.arrays[id];
    const start = 4 + length + offset;
    const count = shape.reduce((/** @type {number} */ a, /** @type {number} */ b) => a * b, 1);
    return Object.assign(new TYPES[type](buffer.slice(start, start + count * TYPES[type].BYTES_PER_ELEMENT)), { shape, id });
  }

  /** @param {any} value @returns {any} */
  function revive(value) {
    if (value === null || typeof value !== "object") return value;
    if ("#" in value) {
      const id = value["#"];
      if (!arrays.has(id)) arrays.set(id, held.get(id) ?? array(id));
      return arrays.get(id);
    }
    for (const key in value) if (typeof value[key] === "object") value[key] = revive(value[key]);
    return value;
  }

  return { body: revive(header.body), arrays };
}

/** JSON, with infinities as the text that Python reads. @param {any} message */
export function toJson(message) {
  return JSON.stringify(message, (_, value) => (value === Infinity || value === -Infinity ? String(value) : value));
}
