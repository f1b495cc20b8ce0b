// Mends what JSON cannot carry into JavaScript and out of it. A game's generated code calls restore.

/** @typedef {NumberConstructor | BigIntConstructor | { [field: string]: Shape }} Shape */

const TEXT_OR_NUMBER = /"(?:[^"\\]|\\.)*"|-?\d[\d.eE+-]*/g;
const LONG_INTEGER = /^-?\d{16,}$/;

/**
 * Reads JSON from Ludus, which writes a NaN as null. In a referee's list of answers, a null item is a missing reply, and stays.
 * @param {string} line
 * @returns {any}
 */
export function parse(line) {
  const value = JSON.parse(line);
  if (!line.includes("null")) return value;
  return Array.isArray(value) ? value.map((item) => item && withNaN(item)) : withNaN(value);
}

/**
 * @param {any} value
 * @returns {any}
 */
function withNaN(value) {
  if (typeof value !== "object") return value;
  for (const key in value) value[key] = withNaN(value[key]);
  return value ?? NaN;
}

/**
 * Writes JSON for Ludus, which reads an i64, a u64 or an infinity from a string too, and a NaN from null.
 * @param {unknown} value
 * @returns {string}
 */
export function stringify(value) {
  try {
    const line = JSON.stringify(value) ?? "null";
    // It writes Infinity as null, and a typed array as an object.
    if (!line.includes("null") && !line.includes('{"0":') && !line.includes(":{}")) return line;
  } catch {
    // It holds a BigInt.
  }
  return JSON.stringify(value, (_, part) => writable(part)) ?? "null";
}

/** @param {unknown} value */
function writable(value) {
  if (value === Infinity || value === -Infinity) return String(value);
  if (ArrayBuffer.isView(value)) return Array.from(/** @type {Uint8Array} */ (value));
  if (typeof value !== "bigint") return value;
  return Number.isSafeInteger(Number(value)) ? Number(value) : String(value);
}

/**
 * Gives the fields that a shape marks with BigInt all their digits, and turns "NaN" and "Infinity"
 * into numbers in those that it marks with Number. A mark on a list applies to its items.
 * @param {any} message the message, or its line if the shape has a BigInt
 * @param {Shape} shape
 * @returns {any}
 */
export function restore(message, shape) {
  if (typeof message !== "string") return convert(message, shape);
  const quoted = /\d{16}/.test(message)
    ? message.replace(TEXT_OR_NUMBER, (token) => (LONG_INTEGER.test(token) ? `"${token}"` : token))
    : message;
  return convert(parse(quoted), shape);
}

/**
 * @param {any} value
 * @param {Shape} shape
 * @returns {any}
 */
function convert(value, shape) {
  if (ArrayBuffer.isView(value)) return value;
  if (Array.isArray(value)) return value.map((item) => convert(item, shape));
  if (typeof shape === "function") return shape(value);
  for (const field in shape) value[field] = convert(value[field], shape[field]);
  return value;
}
