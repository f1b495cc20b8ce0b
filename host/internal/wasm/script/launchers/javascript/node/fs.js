// Reads the package's files. What is written to a file goes to the log.

import * as os from "qjs:os";
import * as std from "qjs:std";
import { absolute, glue } from "../native.js";
import { write } from "../output.js";
import { Readable, STDIN_NEVER_ENDS, stdin, Writable } from "../streams.js";
import { Buffer } from "./buffer.js";

/** @typedef {string | number | { pathname: string }} Path a path, a descriptor or a URL */
/** @typedef {string | { encoding?: string, fd?: number, withFileTypes?: boolean }} Options */

/** @type {Record<string, number>} */
const STREAMS = { 0: 0, 1: 1, 2: 2, "/dev/stdin": 0, "/dev/stdout": 1, "/dev/stderr": 2 };
/** @type {Record<number, string>} By WASI's numbers. */
const CODES = { 8: "EBADF", 31: "EISDIR", 33: "EMFILE", 44: "ENOENT", 54: "ENOTDIR", 69: "EROFS" };

/** @param {Path} path */
const nameOf = (path) => absolute(typeof path === "object" ? decodeURIComponent(path.pathname) : String(path));

/** @param {Path} path @returns {number | undefined} */
const streamOf = (path) => STREAMS[typeof path === "number" ? path : nameOf(path)];

/** @param {Options} [options] */
const encodingIn = (options) => (typeof options === "string" ? options : options?.encoding);

/** @param {number} result negative for a failure @param {Path} path */
function checked(result, path) {
  if (result >= 0) return result;
  const code = CODES[-result] ?? "EIO";
  throw Object.assign(new Error(`${code}: ${std.strerror(-result).toLowerCase()}, '${path}'`), { code, path });
}

/** @param {Path} path */
function statSync(path) {
  const [stat, errno] = os.stat(nameOf(path));
  checked(-errno, path);
  const kind = (stat?.mode ?? 0) & os.S_IFMT;
  return { size: stat?.size ?? 0, isFile: () => kind === os.S_IFREG, isDirectory: () => kind === os.S_IFDIR };
}

/** @param {Path} path */
function openSync(path, flags = "r") {
  const writes = os.O_WRONLY | os.O_CREAT | (flags.includes("a") ? os.O_APPEND : os.O_TRUNC);
  return streamOf(path) ?? checked(os.open(nameOf(path), /[wa+]/.test(flags) ? writes : os.O_RDONLY), path);
}

/** @param {number} fd @param {Uint8Array} bytes @param {any} from an offset, or all three @param {number} [size] @param {number} [place] */
function readSync(fd, bytes, from = 0, size, place) {
  const options = typeof from === "number" ? { offset: from, length: size, position: place } : (from ?? {});
  const { offset = 0, length = bytes.byteLength - offset, position } = options;
  const before = fd > 2 && (position ?? -1) >= 0 ? os.seek(fd, 0, 1) : -1;
  if (before >= 0) os.seek(fd, Number(position), 0);
  const count = os.read(fd, bytes.buffer, bytes.byteOffset + offset, length);
  if (before >= 0) os.seek(fd, before, 0);
  return checked(count, fd);
}

/** @param {number} fd @param {string | Uint8Array} data */
function writeSync(fd, data, offset = 0, length = data.length) {
  const text = typeof data === "string" ? data : glue.decode(data.subarray(offset, offset + length));
  write(fd === 1 ? 1 : 2, text);
  return Buffer.byteLength(text);
}

/** @param {Path} path @param {Options} [options] */
function readFileSync(path, options) {
  if (streamOf(path) === 0) throw new Error(`cannot read all of stdin: ${STDIN_NEVER_ENDS}`);
  if (statSync(path).isDirectory()) checked(-31, path);
  const bytes = Object.setPrototypeOf(std.loadFile(nameOf(path), { binary: true }), Buffer.prototype);
  return encodingIn(options) ? bytes.toString(encodingIn(options)) : bytes;
}

/** @param {string} flags */
const writer = (flags) => (/** @type {Path} */ path, /** @type {string | Uint8Array} */ data) => {
  const fd = typeof path === "number" ? path : openSync(path, flags);
  writeSync(fd, data);
  if (fd !== path) os.close(fd);
};

/** @param {Path} path @param {{ withFileTypes?: boolean }} [options] */
function readdirSync(path, options) {
  const [all, errno] = os.readdir(nameOf(path));
  checked(-errno, path);
  const names = all.filter((name) => name !== "." && name !== "..");
  return options?.withFileTypes ? names.map((name) => ({ name, ...statSync(`${nameOf(path)}/${name}`) })) : names;
}

/** @param {Path | null} path @param {any} [options] */
function createReadStream(path, options) {
  if (streamOf(options?.fd ?? path) === 0) return stdin.setEncoding(encodingIn(options));
  const stream = new Readable().setEncoding(encodingIn(options));
  fs.readFile(path, (/** @type {Error | null} */ error, /** @type {Uint8Array} */ bytes) => {
    if (error) stream.emit("error", error);
    else stream.push(bytes);
    if (!error) stream.emit("end");
    stream.emit("close");
  });
  return stream;
}

/** @type {Record<string, (...values: any[]) => unknown>} Each has three forms: readFileSync, readFile and promises.readFile. */
const operations = {
  readFile: readFileSync,
  readdir: readdirSync,
  stat: statSync,
  lstat: statSync,
  access: (path) => void statSync(path),
  realpath: (path) => statSync(path) && nameOf(path),
  writeFile: writer("w"),
  appendFile: writer("a"),
  mkdir() {},
};

/** @type {Record<string, any>} */
const fs = {
  openSync,
  readSync,
  writeSync,
  createReadStream,
  closeSync: (/** @type {number} */ fd) => void checked(os.close(fd), fd),
  existsSync: (/** @type {Path} */ path) => os.stat(nameOf(path))[1] === 0,
  createWriteStream: (/** @type {Path} */ path) => new Writable(streamOf(path) === 1 ? 1 : 2),
  promises: {},
};
for (const [name, operation] of Object.entries(operations)) {
  /** @param {unknown[]} values */
  const promised = async (...values) => operation(...values);
  fs[`${name}Sync`] = operation;
  fs.promises[name] = promised;
  fs[name] = (/** @type {any[]} */ ...values) => {
    const done = values.pop();
    promised(...values).then((result) => done(null, result), done);
  };
}

export default fs;
