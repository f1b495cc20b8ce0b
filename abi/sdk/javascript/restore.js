// Mends what JSON cannot carry into JavaScript. A game's generated code calls it.

/** @typedef {NumberConstructor | BigIntConstructor | { [field: string]: Shape }} Shape */

const TEXT_OR_NUMBER = /"(?:[^"\\]|\\.)*"|-?\d[\d.eE+-]*/g;
const LONG_INTEGER = /^-?\d{16,}$/;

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
  return convert(JSON.parse(quoted), shape);
}

/**
 * @param {any} value
 * @param {Shape} shape
 * @returns {any}
 */
function convert(value, shape) {
  if (Array.isArray(value)) return value.map((item) => convert(item, shape));
  if (typeof shape === "function") return shape(value);
  for (const field in shape) value[field] = convert(value[field], shape[field]);
  return value;
}
