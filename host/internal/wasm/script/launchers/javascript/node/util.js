import { encode, globals, glue } from "../native.js";
import { format, show } from "../output.js";

class TextEncoder {
  encoding = "utf-8";

  encode(text = "") {
    return encode(String(text));
  }
}

/** @param {ArrayBufferView | ArrayBuffer} data */
const bytesOf = (data) =>
  ArrayBuffer.isView(data) ? new Uint8Array(data.buffer, data.byteOffset, data.byteLength) : new Uint8Array(data);

class TextDecoder {
  encoding = "utf-8";
  /** The start of a character that the last piece of a stream cut short. */
  #held = new Uint8Array();
  #hasBegun = false;

  constructor(label = "utf-8", { fatal = false, ignoreBOM = false } = {}) {
    if (!/^utf-?8$/i.test(label)) throw new RangeError(`only UTF-8 can be decoded here, not ${label}`);
    this.fatal = fatal;
    this.ignoreBOM = ignoreBOM;
  }
  decode(data = new Uint8Array(), { stream = false } = {}) {
    const bytes = this.#held.length > 0 ? Uint8Array.from([...this.#held, ...bytesOf(data)]) : bytesOf(data);
    const last = stream ? bytes.findLastIndex((byte) => byte >> 6 !== 0b10) : -1;
    const end = last >= 0 && Math.clz32(~(bytes[last] << 24)) > bytes.length - last ? last : bytes.length;
    const text = glue.decode(bytes.subarray(0, end));
    if (this.fatal && !isDeepStrictEqual(encode(text), bytes.subarray(0, end)))
      throw new TypeError("the bytes are not UTF-8");
    const hasMark = !this.#hasBegun && !this.ignoreBOM && text[0] === "\uFEFF";
    [this.#held, this.#hasBegun] = [bytes.slice(end), stream && (this.#hasBegun || end > 0)];
    return hasMark ? text.slice(1) : text;
  }
}

const { toString: tagOf } = Object.prototype;

/** @param {any} value @param {Map<object, object>} copies those made so far @returns {any} */
function clone(value, copies) {
  const type = typeof value;
  if (type === "function" || type === "symbol")
    throw new DOMException(`a ${type} could not be cloned`, "DataCloneError");
  if (type !== "object" || value === null) return value;
  /** @type {any} */
  let copy = copies.get(value);
  if (copy) return copy;
  if (Array.isArray(value)) {
    copy = value.slice();
    copies.set(value, copy);
    for (let i = copy.length; i--; ) {
      if (typeof copy[i] !== "number") copy[i] = clone(copy[i], copies);
    }
    return copy;
  }
  const kind = Object.getPrototypeOf(value) === Object.prototype ? "Object" : tagOf.call(value).slice(8, -1);
  copy = kind === "Object" ? { ...value } : cloneBuiltIn(kind, value, copies);
  copies.set(value, copy);
  if (kind === "Map") for (const [key, item] of value) copy.set(clone(key, copies), clone(item, copies));
  else if (kind === "Set") for (const item of value) copy.add(clone(item, copies));
  else if (kind === "Object")
    for (const key in copy) if (typeof copy[key] !== "number") copy[key] = clone(copy[key], copies);
  return copy;
}

/** @param {string} kind @param {any} value @param {Map<object, object>} copies */
function cloneBuiltIn(kind, value, copies) {
  if (ArrayBuffer.isView(value)) {
    return new globals[kind](
      clone(value.buffer, copies),
      value.byteOffset,
      /** @type {any} */ (value).length ?? value.byteLength,
    );
  }
  if (kind === "ArrayBuffer") return value.slice();
  if (kind === "Map" || kind === "Set") return new globals[kind]();
  if (["Date", "RegExp", "Number", "String", "Boolean"].includes(kind)) return new globals[kind](value.valueOf());
  if (kind === "Error")
    return Object.defineProperty(new (globals[value.name] ?? Error)(value.message), "stack", { value: value.stack });
  throw new DOMException(`a ${kind} could not be cloned`, "DataCloneError");
}

/**
 * @param {any} a
 * @param {any} b
 * @param {boolean} isStrict
 * @param {object[]} above those being compared, so that a cycle ends
 * @returns {boolean}
 */
export function isAlike(a, b, isStrict, above = []) {
  if (Object.is(a, b) || above.includes(a)) return true;
  // biome-ignore lint/suspicious/noDoubleEquals: that is what loose means
  if (typeof a !== "object" || typeof b !== "object" || !a || !b) return !isStrict && a == b;
  if (tagOf.call(a) !== tagOf.call(b) || (isStrict && Object.getPrototypeOf(a) !== Object.getPrototypeOf(b)))
    return false;
  /** @type {(x: unknown, y: unknown) => boolean} */
  const alike = (x, y) => isAlike(x, y, isStrict, [...above, a]);
  if (a instanceof Set || a instanceof Map)
    return a.size === b.size && [...a].every((x) => [...b].some((y) => alike(x, y)));
  if (a instanceof Date) return +a === +b;
  if ((a instanceof RegExp || a instanceof Error) && String(a) !== String(b)) return false;
  const keys = Object.keys(a);
  return keys.length === Object.keys(b).length && keys.every((key) => key in b && alike(a[key], b[key]));
}

/** @param {unknown} a @param {unknown} b */
const isDeepStrictEqual = (a, b) => isAlike(a, b, true);

export default {
  TextEncoder,
  TextDecoder,
  format,
  isDeepStrictEqual,
  inspect: Object.assign((/** @type {unknown} */ value) => show(value), {
    custom: Symbol.for("nodejs.util.inspect.custom"),
  }),
  structuredClone: (/** @type {unknown} */ value) => clone(value, new Map()),
  /** @param {Function} child @param {Function} parent */
  inherits: (child, parent) => void Object.setPrototypeOf(child.prototype, parent.prototype),
  /** @param {Function} original which takes a callback last */
  promisify: (original) =>
    /** @this {unknown} @param {unknown[]} values */
    function (...values) {
      return new Promise((resolve, reject) => {
        original.call(this, ...values, (/** @type {unknown} */ error, /** @type {unknown} */ result) =>
          error ? reject(error) : resolve(result),
        );
      });
    },
};
