// Reads the arrays that kviz/stage/differences.py writes.

const COMMON_LEVELS = 2048;

/**
 * @param {Uint8Array} bytes
 * @param {number[]} shape of one or two sides
 * @returns {Int32Array<ArrayBuffer>}
 */
export function fromDifferences(bytes, shape) {
  const width = shape[shape.length - 1];
  const count = shape.length > 1 ? shape[0] * width : width;
  const values = new Int32Array(count);
  for (let start = 0, shift = 0; start < bytes.length; start += count, shift += 8) {
    for (let i = 0; i < count; i++) values[i] |= bytes[start + i] << shift;
  }
  for (let row = 0; row < count; row += width) {
    let sum = 0;
    for (let i = row; i < row + width; i++) {
      sum = (sum + ((values[i] >>> 1) ^ -(values[i] & 1))) | 0;
      values[i] = row ? sum + values[i - width] : sum;
    }
  }
  return values;
}

/**
 * @param {Int32Array} levels
 * @param {number} step
 */
export function fromLevels(levels, step) {
  const values = new Float32Array(levels.length);
  const known = new Float32Array(2 * COMMON_LEVELS); // a surface has far fewer levels than cells
  for (let i = 0; i < levels.length; i++) {
    const level = levels[i];
    if (Math.abs(level) >= COMMON_LEVELS) values[i] = Math.sinh(level * step);
    else values[i] = known[level + COMMON_LEVELS] ||= Math.sinh(level * step);
  }
  return values;
}
