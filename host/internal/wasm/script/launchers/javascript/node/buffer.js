import { encode, glue } from "../native.js";

/** @type {any} */
const Bytes = Uint8Array;

/** @typedef {{ read(bytes: any): string, write(text: string): Uint8Array }} Encoding */

/** @type {Encoding} */
const latin1 = {
  read: (bytes) => Array.from(bytes, (/** @type {number} */ byte) => String.fromCharCode(byte)).join(""),
  write: (text) => Uint8Array.from(text, (letter) => letter.charCodeAt(0)),
};

/** @type {Record<string, Encoding>} */
const encodings = {
  utf8: { read: glue.decode, write: encode },
  hex: { read: (bytes) => bytes.toHex(), write: (text) => Bytes.fromHex(text) },
  base64: {
    read: (bytes) => bytes.toBase64(),
    write: (text) => Bytes.fromBase64(text.replaceAll("-", "+").replaceAll("_", "/")),
  },
  latin1,
  binary: latin1,
  ascii: latin1,
};

/** @param {string | null} [name] */
function encodingOf(name) {
  const encoding = name ? encodings[name.toLowerCase().replace("-", "")] : encodings.utf8;
  if (!encoding) throw new TypeError(`unknown encoding ${name}; there are ${Object.keys(encodings).join(", ")}`);
  return encoding;
}

export class Buffer extends Bytes {
  /** @param {any} value @param {any} [how] an encoding, or an offset @param {number} [length] @returns {any} */
  static from(value, how, length) {
    const bytes = typeof value === "string" ? encodingOf(how).write(value) : new Uint8Array(value, how, length);
    return Object.setPrototypeOf(bytes, Buffer.prototype);
  }
  /** @param {number} size @param {number | string} fill */
  static alloc(size, fill = 0) {
    const bytes = Buffer.allocUnsafe(size);
    if (typeof fill === "number") return bytes.fill(fill);
    const pattern = encode(fill);
    return bytes.map((/** @type {number} */ _, /** @type {number} */ i) => pattern[i % pattern.length]);
  }
  /** @param {number} size */
  static allocUnsafe(size) {
    return Buffer.from(new ArrayBuffer(size));
  }
  /** @param {Uint8Array[]} list */
  static concat(list, size = list.reduce((sum, part) => sum + part.length, 0)) {
    const whole = Buffer.allocUnsafe(size);
    list.reduce((at, part) => at + Buffer.prototype.copy.call(part, whole, at), 0);
    return whole;
  }
  /** @param {unknown} value */
  static isBuffer(value) {
    return value instanceof Buffer;
  }
  /** @param {string | Uint8Array} value @param {string} [encoding] */
  static byteLength(value, encoding) {
    return (typeof value === "string" ? encodingOf(encoding).write(value) : value).byteLength;
  }
  /** @param {string | null} [encoding] @param {number} [start] @param {number} [end] */
  toString(encoding, start, end) {
    return encodingOf(encoding).read(start || end !== undefined ? this.subarray(start, end) : this);
  }
  toJSON() {
    return { type: "Buffer", data: Array.from(/** @type {any} */ (this)) };
  }
  /** @param {number} [start] @param {number} [end] */
  slice(start, end) {
    return this.subarray(start, end);
  }
  /** @param {Uint8Array} target */
  copy(target, at = 0, start = 0, end = this.length) {
    const part = this.subarray(start, Math.min(end, start + target.length - at));
    target.set(part, at);
    return part.length;
  }
  /** @param {string} text */
  write(text, at = 0) {
    return Buffer.from(text).copy(this, at);
  }
  /** @param {Uint8Array} other */
  equals(other) {
    return this.length === other.length && other.every((byte, i) => byte === this[i]);
  }
  /** @param {number | string | Uint8Array} value */
  indexOf(value, from = 0) {
    if (typeof value === "number") return super.indexOf(value, from);
    const wanted = Buffer.from(value);
    let at = super.indexOf(wanted[0], from);
    while (at >= 0 && !wanted.equals(this.subarray(at, at + wanted.length))) at = super.indexOf(wanted[0], at + 1);
    return at;
  }
  /** @param {number | string | Uint8Array} value */
  includes(value, from = 0) {
    return this.indexOf(value, from) >= 0;
  }
}

// readUInt32LE, writeDoubleBE and their kin.
for (const type of "Int8 Uint8 Int16 Uint16 Int32 Uint32 BigInt64 BigUint64 Float32 Float64".split(" ")) {
  const size = Number(type.replace(/\D+/, "")) / 8;
  const name = { Float32: "Float", Float64: "Double" }[type] ?? type.replace("Uint", "UInt");
  /** @type {(bytes: Uint8Array) => any} */
  const view = (bytes) => new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
  const [get, set] = [`get${type}`, `set${type}`];
  for (const order of size === 1 ? [""] : ["LE", "BE"]) {
    Buffer.prototype[`read${name}${order}`] = function (at = 0) {
      return view(/** @type {any} */ (this))[get](at, order === "LE");
    };
    Buffer.prototype[`write${name}${order}`] = function (/** @type {number | bigint} */ value, at = 0) {
      view(/** @type {any} */ (this))[set](at, value, order === "LE");
      return at + size;
    };
  }
}

export default { Buffer };
