// Stands in for Ludus under Node.js. It is for tests, and not for matches.

/** Nothing is metered, so fuel runs out after this many calls of fuel(). */
export const READINGS_PER_MOVE = 1000;

/** @type {any} */
const globals = globalThis;

let state = 0n;
let budget = 1_000_000_000;
let left = budget;
/** @type {Map<string, number>} */
const params = new Map();
/** @type {Record<string, string | undefined>} */
const environment = globals.ludusHost?.locate ? {} : (globals.process?.env ?? {}); // the sandbox would load its own

export const standIn = {
  /** SplitMix64, by Steele, Lea and Flood. */
  random() {
    state = BigInt.asUintN(64, state + 0x9e3779b97f4a7c15n);
    let bits = BigInt.asUintN(64, (state ^ (state >> 30n)) * 0xbf58476d1ce4e5b9n);
    bits = BigInt.asUintN(64, (bits ^ (bits >> 27n)) * 0x94d049bb133111ebn);
    return bits ^ (bits >> 31n);
  },
  fuel() {
    left = Math.max(0, left - Math.ceil(budget / READINGS_PER_MOVE));
    return left;
  },
  /** @param {string} name @param {number} byDefault */
  param(name, byDefault) {
    return Number(params.get(name) ?? environment[`LUDUS_PARAM_${name}`] ?? byDefault);
  },
};

/**
 * Restarts the seat's stream and has Math.random follow it, as a new match does.
 * @param {number} number a whole one
 */
export function seed(number) {
  state = BigInt(number);
  Math.random = () => Number(standIn.random() >> 11n) / 2 ** 53;
}

/**
 * Fills the gauge, as a new move does: to this amount, or to the same as before.
 * @param {number} amount
 */
export function refuel(amount = budget) {
  budget = amount;
  left = amount;
}

/**
 * Sets what param gives from now on. Until then that is LUDUS_PARAM_name in the environment, if any.
 * @param {string} name
 * @param {number} value
 */
export function setParam(name, value) {
  params.set(name, value);
}

if (environment.LUDUS_SEED) seed(Number(environment.LUDUS_SEED));
