// Runs /bot.js in QuickJS. It gives the script its globals, apart from readline, and tells the host why it failed.

/// <reference path="./quickjs.d.ts" />
import * as os from "qjs:os";
import * as std from "qjs:std";

/** @type {any} */
const globals = globalThis;
const entry = "/bot.js";
const printLine = globals.print;
const word = new BigUint64Array(1);

const devices = ["fuel", "random", "reseed", "fault", "param"].map((name) => os.open(`/.ludus/${name}`, os.O_RDWR));
const [fuelDevice, randomDevice, reseedDevice, faultDevice, paramDevice] = devices;

/** @param {number} device */
function readWord(device) {
  os.read(device, word.buffer, 0, 8);
  return word[0];
}

/**
 * Tells the host of the read, so that it can point out a parameter that is set and never read.
 * @param {string} name
 * @param {number} byDefault
 */
function readParam(name, byDefault) {
  const note = new Uint8Array(8 + name.length);
  new DataView(note.buffer).setFloat64(0, byDefault, true);
  for (let i = 0; i < name.length; i++) note[8 + i] = Math.min(name.charCodeAt(i), 255); // a valid name is ASCII
  os.write(paramDevice, note.buffer, 0, note.length);
  return Number(std.getenv(`LUDUS_PARAM_${name}`) ?? byDefault);
}

/** @param {unknown} value */
function show(value) {
  if (typeof value !== "object" || value === null || value instanceof Error) return String(value);
  try {
    return JSON.stringify(value instanceof Set || value instanceof Map ? [...value] : value);
  } catch {
    return String(value); // a cycle, or a BigInt
  }
}

/** @param {unknown[]} values */
function say(...values) {
  printLine(values.length === 1 ? show(values[0]) : values.map(show).join(" "));
}

/** @param {unknown[]} values */
function log(...values) {
  std.err.puts(`${values.map(show).join(" ")}\n`);
}

/** @param {string} path @param {boolean} binary */
function readFile(path, binary) {
  const contents = std.loadFile(path, { binary });
  if (contents === null) throw new Error(`the package has no file ${JSON.stringify(path)}`);
  return contents;
}

/**
 * The host keeps the calls that are in the script's own files.
 * @param {string} reason
 * @param {string} stack lines such as "    at vote (/bot.js:3:5)", or "(missing)" for a function that has made no call
 */
function account(reason, stack) {
  let text = reason.slice(0, 300).replaceAll("\n", " ");
  for (const line of stack.split("\n")) {
    const call = /^ +at (?:(.*) \()?(?:([^:]*):(\d+):\d+|missing)\)?$/.exec(line);
    if (call) text += `\n${call[2] ?? ""}\t${call[3] ?? ""}\t${call[1] === "<eval>" ? "" : (call[1] ?? "")}`;
  }
  return text;
}

/**
 * Ends the move.
 * @param {string} text an account, and those of its causes
 */
function report(text) {
  // One write, since the first ends the move.
  const bytes = Uint8Array.from(unescape(encodeURIComponent(text.replace(/\p{Surrogate}/gu, "?"))), (c) =>
    c.charCodeAt(0),
  );
  os.write(faultDevice, bytes.buffer, 0, bytes.length);
}

/** @type {[RegExp, string][]} */
const hints = [
  [/^RangeError: Maximum call stack/, " (runaway recursion)"],
  [/could not load module/, ' (a bot can import "ludus" and its package\'s files, by paths such as "./book.js")'],
  [
    /\b(require|process|Buffer|fetch|window|document) is not defined/,
    " (this is not Node.js or a browser: use readline() and console.log())",
  ],
];

/** Memory to report with, once the script has used up the rest. @type {ArrayBuffer | null} */
let spare = new ArrayBuffer(64 << 10);

/** @param {unknown} error */
function fail(error) {
  if (spare) spare = null;
  // QuickJS throws null if it has no memory left for an error.
  const reason = error instanceof Error ? String(error) : error === null ? "out of memory" : `threw ${show(error)}`;
  const hint = hints.find(([pattern]) => pattern.test(reason))?.[1] ?? "";
  let text = account(reason + hint, error instanceof Error ? String(error.stack) : "");
  for (let link = error, causes = 0; link instanceof Error && link.cause instanceof Error && causes < 3; causes++) {
    text += `\n\0${account(String(link.cause), String(link.cause.stack))}`;
    link = link.cause;
  }
  report(text);
}

/** @param {(...values: unknown[]) => void} callback */
function setTimeout(callback, delay = 0, /** @type {unknown[]} */ ...values) {
  return os.setTimeout(() => {
    try {
      callback(...values);
    } catch (error) {
      fail(error);
    }
  }, delay);
}

Object.assign(globals, {
  print: say,
  console: { log: say, error: log, warn: log, info: log, debug: log },
  setTimeout,
  clearTimeout: os.clearTimeout,
  ludusHost: {
    fuel: () => Number(readWord(fuelDevice)),
    random: () => readWord(randomDevice),
    param: readParam,
    log,
    readFile: (/** @type {string} */ path) => readFile(path, true),
    readText: (/** @type {string} */ path) => readFile(path, false),
    // The interpreter calls these two: after a fault, and when the script has nothing left to do.
    locate: () => report(account("", String(new Error().stack))),
    end() {
      if (globals.ludusRejectionHandled === 0) fail(globals.ludusRejection);
    },
  },
});
globals.Error.stackTraceLimit = 24;
os.write(reseedDevice, new Uint32Array([globals.ludusRandomState, 8]).buffer, 0, 8);

/** A file that does not parse as a plain script may be a module. */
function isPlainScript() {
  try {
    std.evalScript(String(readFile(entry, false)), { compile_only: true });
    return true;
  } catch {
    return false;
  }
}

Promise.resolve()
  .then(() => (isPlainScript() ? std.loadScript(entry) : import(entry)))
  .catch(fail);
