// Runs /bot.js in QuickJS. It gives the script its globals, apart from readline, and the glue its hooks.

import * as os from "qjs:os";
import * as std from "qjs:std";
import { fail, locate } from "./faults.js";
import { timing, turn } from "./loop.js";
import { defineLazily, describe, load, required, requireFrom, resolve, runEntry } from "./modules.js";
import { device, encode, globals, glue } from "./native.js";
import { log, say } from "./output.js";

const word = new BigUint64Array(1);
const [fuelDevice, randomDevice, reseedDevice, paramDevice] = ["fuel", "random", "reseed", "param"].map(device);

/** @param {number} fd */
function readWord(fd) {
  os.read(fd, word.buffer, 0, 8);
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

/** @param {string} path @param {boolean} binary */
function readFile(path, binary) {
  const contents = std.loadFile(path, { binary });
  if (contents === null) throw new Error(`the package has no file ${JSON.stringify(path)}`);
  return contents;
}

/** @param {string | ArrayBufferView} data */
function writeRaw(data) {
  const { buffer, byteOffset, byteLength } = typeof data === "string" ? encode(data) : data;
  os.write(1, buffer, byteOffset, byteLength);
}

/** @param {string[]} fields */
function askForArrays(fields) {
  const request = encode(["arrays", ...fields].join(" "));
  os.write(device("binary"), request.buffer, 0, request.length);
}

const console = { log: say, error: log, warn: log, info: log, debug: log, dir: log, dirxml: log, clear() {} };
for (const name of "assert count countReset group groupCollapsed groupEnd table time timeEnd timeLog trace".split(
  " ",
)) {
  defineLazily(console, name, () => required("/.ludus/console.js").default[name]);
}

Object.assign(glue, { resolve, load, describe, required, turn });
Object.assign(globals, timing, {
  global: globals,
  print: say,
  console,
  require: requireFrom("/bot.js"), // for bundles, which are ES modules that may hold CommonJS
  ludusHost: {
    fuel: () => Number(readWord(fuelDevice)),
    random: () => readWord(randomDevice),
    param: readParam,
    log,
    readFile: (/** @type {string} */ path) => readFile(path, true),
    readText: (/** @type {string} */ path) => readFile(path, false),
    locate,
    askForArrays,
    readRaw: (/** @type {ArrayBufferView} */ into) => os.read(0, into.buffer, 0, into.byteLength),
    writeRaw,
  },
});
globals.Error.stackTraceLimit = 24;
os.write(reseedDevice, new Uint32Array([glue.randomState, 8]).buffer, 0, 8);

Promise.resolve().then(runEntry).catch(fail);
