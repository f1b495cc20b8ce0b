// Makes a script a Water Balloon Wars bot.

import { handle, Message, recognise } from "./loop.js";

/** The most that speed, strength and luck may add up to. */
export const STAT_POINTS = 10;
/** A hit counts if the balloon is at most this high, */
export const REACH_HEIGHT = 10;
/** and at most this far away in the plane. */
export const REACH_DISTANCE = 4;

/**
 * Each is above 0, and their sum at most STAT_POINTS.
 * @typedef {object} Stats
 * @property {number} speed The longest move.
 * @property {number} strength The longest hit.
 * @property {number} luck
 */

/** @typedef {{ x: number, y: number, stats: Stats }} Player A player's place and stats. */

/** @typedef {{ verb: "wait" | "move" | "hit", x?: number, y?: number, z?: number }} Action What a bot does in a step. */

/**
 * Does nothing for a step.
 * @returns {Action}
 */
export function wait() {
  return { verb: "wait" };
}

/**
 * Goes by (x, y), which may be no longer than the bot's speed.
 * @param {number} x
 * @param {number} y
 * @returns {Action}
 */
export function move(x, y) {
  return { verb: "move", x, y };
}

/**
 * Pushes the balloon along (x, y, z), which may be no longer than the bot's strength.
 * @param {number} x
 * @param {number} y
 * @param {number} z
 * @returns {Action}
 */
export function hit(x, y, z) {
  return { verb: "hit", x, y, z };
}

/** Opens a match. */
export class Setup extends Message {
  player_count = 0;
  /** How many the match has. */
  steps = 1000;
  /** Among the players, from 0. */
  my_index = 0;
}

/** What a bot knows when it acts. It shows what earlier players did in this step. */
export class State extends Setup {
  /** From 0. */
  step = 0;
  /** Its place and velocity. */
  balloon = { x: 0, y: 0, height: 30, vx: 0, vy: 0, vz: 0 };
  /** @type {Player[]} */
  players = [];

  /** The bot's own place and stats. */
  me() {
    return this.players[this.my_index];
  }

  /**
   * How far the bot is from a point in the plane.
   * @param {number} x
   * @param {number} y
   */
  distanceTo(x, y) {
    const me = this.me();
    return Math.sqrt((x - me.x) * (x - me.x) + (y - me.y) * (y - me.y));
  }

  /** Whether a hit would count now. */
  inReach() {
    const { x, y, height } = this.balloon;
    return height <= REACH_HEIGHT && this.distanceTo(x, y) <= REACH_DISTANCE;
  }

  /**
   * Goes straight to a point, or as far as the bot's speed allows.
   * @param {number} x
   * @param {number} y
   */
  moveTowards(x, y) {
    const me = this.me();
    const share = Math.min(1, me.stats.speed / this.distanceTo(x, y));
    return move((x - me.x) * share, (y - me.y) * share);
  }
}

recognise(Setup, State);

/**
 * A strategy.
 * @typedef {object} Bot
 * @property {(setup: Setup) => Stats} stats Is called once, when a match begins.
 * @property {(state: State) => Action} act Is called at every step.
 */

/**
 * Makes an object the bot.
 * @template {Bot} T
 * @param {T} strategy
 * @returns {T}
 */
export function bot(strategy) {
  if (typeof strategy.stats !== "function" || typeof strategy.act !== "function") {
    throw new TypeError("a Water Balloon Wars bot is an object with the methods stats and act");
  }
  handle("setup", Setup, strategy.stats.bind(strategy));
  handle("state", State, strategy.act.bind(strategy));
  return strategy;
}
