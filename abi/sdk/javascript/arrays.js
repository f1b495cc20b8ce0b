// Large fields, as raw bytes beside a line of JSON. docs/referees.md has the form.

/** @type {Record<string, any>} */
const classes = {
  u8: Uint8Array,
  i8: Int8Array,
  u16: Uint16Array,
  i16: Int16Array,
  u32: Uint32Array,
  i32: Int32Array,
  u64: BigUint64Array,
  i64: BigInt64Array,
  f32: Float32Array,
  f64: Float64Array,
  bool: Uint8Array,
};

/**
 * Takes a typed array, or a list of rows that are such arrays and all alike.
 * @param {any} value
 * @returns {{ type: string, shape: number[], rows: ArrayBufferView[] } | undefined} nothing for what is sent as JSON
 */
export function pack(value) {
  const rows = Array.isArray(value) ? value : [value];
  const first = rows[0];
  const type = ArrayBuffer.isView(first) && Object.keys(classes).find((name) => first instanceof classes[name]);
  if (!type) return undefined;
  const { length } = rows[0];
  if (!rows.every((row) => row instanceof classes[type] && row.length === length)) return undefined;
  return { type, shape: rows === value ? [rows.length, length] : [length], rows };
}

/**
 * @param {any} items a typed array
 * @param {number[]} shape
 * @returns {any}
 */
function inRows(items, [count, ...inner]) {
  if (inner.length === 0) return items;
  const size = items.length / count;
  const rows = [];
  for (let i = 0; i < count; i++) {
    const row = items.subarray(i * size, (i + 1) * size);
    rows.push(inner.length > 1 ? inRows(row, inner) : row);
  }
  return rows;
}

/**
 * Puts in place the arrays that a message's line lists.
 * @param {any} message
 * @param {(into: ArrayBufferView) => void} fill
 */
export function read(message, fill) {
  for (const { field, type, shape } of message.$ ?? []) {
    const items = new classes[type](shape.reduce((/** @type {number} */ a, /** @type {number} */ b) => a * b));
    if (items.length > 0) fill(items);
    message[field] = inRows(items, shape);
  }
  delete message.$;
}
