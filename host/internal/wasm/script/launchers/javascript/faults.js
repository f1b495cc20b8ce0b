// Tells the host why the script failed, and where.

import * as os from "qjs:os";
import { device, encode, glue } from "./native.js";
import { show } from "./output.js";

const faultDevice = device("fault");

/** A bundle's table of origins, which sdk/typescript.go describes. */
const origins = os.open("/bot.origins", os.O_RDONLY);

/** @param {number} offset @param {number} length */
function readOrigins(offset, length) {
  const buffer = new ArrayBuffer(length);
  os.seek(origins, offset, 0);
  os.read(origins, buffer, 0, length);
  return buffer;
}

/**
 * Returns the file and line that a place in the bundle came from. It reads little, since memory may have run out.
 * @param {number} line
 * @param {number} column
 */
function origin(line, column) {
  const row = (/** @type {number} */ i) => new Uint32Array(readOrigins(4 + 16 * i, 16));
  let [low, high] = [0, new Uint32Array(readOrigins(0, 4))[0]];
  while (high - low > 1) {
    const middle = (low + high) >>> 1;
    const [rowLine, rowColumn] = row(middle);
    if ((rowLine - line || rowColumn - column) > 0) high = middle;
    else low = middle;
  }
  const [rowLine, , name, sourceLine] = row(low);
  const [file] = glue.decode(new Uint8Array(readOrigins(name, 256))).split("\n", 1);
  return rowLine === line ? `${file}\t${sourceLine}` : "?\t";
}

/**
 * The host keeps the calls that are in the script's own files.
 * @param {string} reason
 * @param {unknown} stack lines such as "    at vote (/bot.js:3:5)", or "(missing)" for a function that has made no call
 */
function account(reason, stack) {
  let text = reason.slice(0, 300).replaceAll("\n", " ");
  for (const line of String(stack).split("\n")) {
    const call = /^ +at (?:(.*) \()?(?:([^:]*):(\d+):(\d+)|missing)\)?$/.exec(line);
    if (!call) continue;
    const [, name = "", file = "", number = "", column] = call;
    const place = origins >= 0 && file === "/bot.js" ? origin(+number, +column) : `${file}\t${number}`;
    text += `\n${place}\t${name === "<eval>" || name === "$topLevel" ? "" : name}`;
  }
  return text;
}

/**
 * Ends the move.
 * @param {string} text an account, and those of its causes
 */
function report(text) {
  const bytes = encode(text);
  os.write(faultDevice, bytes.buffer, 0, bytes.length); // one write, since the first ends the move
}

/** @type {[RegExp, string][]} */
const hints = [
  [/^RangeError: Maximum call stack/, " (runaway recursion)"],
  [/\b(fetch|window|document) is not defined/, " (this is not a browser: use readline() and console.log())"],
];

/** Memory to report with, once the script has used up the rest. @type {ArrayBuffer | null} */
let spare = new ArrayBuffer(64 << 10);

/** @param {unknown} error */
export function fail(error) {
  if (spare) spare = null;
  const stack = error instanceof Error ? error.stack : error !== null && error === glue.thrown && glue.thrownStack;
  // QuickJS throws null if it has no memory left for an error.
  const reason = error instanceof Error ? String(error) : error === null ? "out of memory" : `threw ${show(error)}`;
  let text = account(reason + (hints.find(([pattern]) => pattern.test(reason))?.[1] ?? ""), stack);
  for (let link = error, causes = 0; link instanceof Error && link.cause instanceof Error && causes < 3; causes++) {
    text += `\n\0${account(String(link.cause), link.cause.stack)}`;
    link = link.cause;
  }
  report(text);
}

/** Reports the calls in progress, after the host has stopped the script. */
export function locate() {
  report(account("", new Error().stack));
}
