// Stands in for Ludus under Node.js, so that a test can call a built bot.

import { readFileSync } from "node:fs";

/** Nothing is metered, so fuel runs out after this many calls of fuel(). */
export const READINGS_PER_MOVE = 1000;

const BUFFER_SIZE = 64 * 1024;

/**
 * Starts a bot, as for a new match.
 * @param {string} path of its .wasm file
 * @param {{ seed?: number, fuel?: number, params?: Record<string, number> }} options
 *     The fuel is for each move. A parameter that is not given is LUDUS_PARAM_name in the environment, if any.
 * @returns {{ move(message: Uint8Array): Buffer, exports: Record<string, any> }}
 *     move takes the bytes of a .bin file that "ludus replay" saved, and returns the reply's.
 */
export function start(path, { seed = 0, fuel = 1_000_000_000, params = {} } = {}) {
  let state = BigInt(seed);
  let left = fuel;
  /** @type {Record<string, any>} */
  let exports;
  /** @param {number} address @param {number} length */
  const bytes = (address, length) => Buffer.from(exports.memory.buffer, address, length);
  /** @param {number} address of an AssemblyScript string */
  const string = (address) => (address ? bytes(address, bytes(address - 4, 4).readUInt32LE()).toString("utf16le") : "");

  const ludus = {
    /** SplitMix64, by Steele, Lea and Flood. */
    random() {
      state = BigInt.asUintN(64, state + 0x9e3779b97f4a7c15n);
      let bits = BigInt.asUintN(64, (state ^ (state >> 30n)) * 0xbf58476d1ce4e5b9n);
      bits = BigInt.asUintN(64, (bits ^ (bits >> 27n)) * 0x94d049bb133111ebn);
      return bits ^ (bits >> 31n);
    },
    fuel() {
      left = Math.max(0, left - Math.ceil(fuel / READINGS_PER_MOVE));
      return BigInt(left);
    },
    /** @param {number} address @param {number} length @param {number} byDefault */
    param(address, length, byDefault) {
      const name = bytes(address, length).toString();
      return Number(params[name] ?? process.env[`LUDUS_PARAM_${name}`] ?? byDefault);
    },
    /** @param {number} address @param {number} length */
    log: (address, length) => console.error(bytes(address, length).toString()),
  };
  const env = {
    /** @param {number} message @param {number} file @param {number} line */
    abort(message, file, line) {
      throw new Error(`abort: ${string(message)} at ${string(file)}:${line}`);
    },
    "Date.now": Date.now,
    "performance.now": () => performance.now(),
  };

  exports = new WebAssembly.Instance(new WebAssembly.Module(readFileSync(path)), { ludus, env }).exports;
  exports._initialize?.();
  const buffer = exports.ludus_buffer(BUFFER_SIZE);
  const play = exports[Object.keys(exports).find((name) => /_v\d+$/.test(name)) ?? ""];
  return {
    exports,
    move(message) {
      left = fuel;
      bytes(buffer, message.length).set(message);
      return Buffer.from(bytes(buffer, play(message.length)));
    },
  };
}
