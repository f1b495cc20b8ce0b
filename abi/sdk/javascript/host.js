// What every game offers a bot: random numbers, parameters, a log and its fuel gauge.

import { standIn } from "./testing.js";

/** @type {{ random(): bigint, fuel(): number, param(name: string, byDefault: number): number }} */
const host = /** @type {any} */ (globalThis).ludusHost ?? standIn;

export const inSandbox = host !== standIn;

/**
 * The next 64 bits of the seat's own stream, which differs from match to match.
 * Math.random is seeded from the same stream for each match.
 * @returns {bigint}
 */
export function random() {
  return host.random();
}

/**
 * A random number from 0 to n - 1.
 * @param {number} n
 * @returns {number}
 */
export function randomBelow(n) {
  if (!(n >= 1)) throw new RangeError(`randomBelow needs a number above 0, not ${n}`);
  return Number(host.random() % BigInt(n));
}

/**
 * A random number from 0 up to, but not including, 1.
 * @returns {number}
 */
export function randomFloat() {
  return Number(host.random() >> 11n) / 2 ** 53;
}

/**
 * The number that is set as in `fox.js:depth=3`, or else the default. It never changes, so read it once.
 * @param {string} name
 * @param {number} byDefault
 * @returns {number}
 */
export function param(name, byDefault) {
  if (typeof name !== "string" || byDefault === undefined) throw new TypeError("param needs a name and a default");
  return host.param(name, Number(byDefault));
}

/**
 * The fuel left in this move.
 * @returns {number}
 */
export function fuel() {
  return host.fuel();
}

/**
 * Adds a line to the seat's log. So does console.log.
 * @param {unknown[]} values
 */
export function log(...values) {
  console.error(...values);
}
