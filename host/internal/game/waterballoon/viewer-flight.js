// Where everything is, at any moment of a match. Nothing depends on how the moment was reached.

import { clamp, mix } from "../../render/report/web/numbers.js";
import { between } from "../../render/report/web/shapes.js";

/** @import { Point } from "../../render/report/web/shapes.js" */

/** @typedef {{players: number[][], balloon: number[]}} Start */
/**
 * @typedef {object} Step
 * @property {number[][]} players
 * @property {number[]} balloon after a burst, the new one
 * @property {{seat: number, vector: number[]}[]} [hits] on the balloon of the step before
 * @property {number} hitter
 * @property {{soaked: number, scores: number[]}} [burst]
 */
/** @typedef {import("../../render/report/web/replay.js").Replay<{data: Start & Partial<Step>}>} Replay */

/** @typedef {{x: number, y: number, z: number}} Place */
/** @typedef {Flight["frames"][number]} Frame */
/** @typedef {ReturnType<Flight["at"]>} Moment */

/** The share of a step with a burst that the old balloon spends falling. */
const falling = 0.7;

/** @param {number[]} coordinates */
function toPlace([x, y, z = 0]) {
  return { x, y, z };
}

/**
 * @param {Place} from
 * @param {Place} to
 * @param {number} share
 */
function along(from, to, share) {
  return { ...between(from, to, share), z: mix(from.z, to.z, share) };
}

/** @param {Point} point */
export function onGround({ x, y }) {
  return { x, y, z: 0 };
}

export class Flight {
  /** @param {Replay} replay */
  constructor({ seats, events }) {
    let scores = seats.map(() => 0);
    /** One for each event. Soaked and hitter are seats, or -1. */
    this.frames = events.map(({ data }) => {
      scores = data.burst?.scores ?? scores;
      return {
        players: data.players.map(toPlace),
        balloon: toPlace(data.balloon),
        hits: (data.hits ?? []).map(({ seat, vector }) => ({ seat, vector: toPlace(vector) })),
        hitter: data.hitter ?? -1,
        soaked: data.burst?.soaked ?? -1,
        scores,
      };
    });
  }

  /** @param {number} index which may lie outside the match */
  frame(index) {
    return this.frames[clamp(index, 0, this.frames.length - 1)];
  }

  /**
   * @param {number} index
   * @param {number} progress
   */
  at(index, progress) {
    const [before, now] = [this.frame(index - 1), this.frame(index)];
    const time = index - 1 + progress;
    const burst = now.soaked >= 0 && progress >= falling;
    let balloon = along(before.balloon, now.balloon, progress);
    if (now.soaked >= 0)
      balloon = burst ? now.balloon : along(before.balloon, onGround(now.balloon), progress / falling);
    return {
      index,
      time,
      balloon,
      players: now.players.map((place, seat) => along(before.players[seat], place, progress)),
      trail: [...this.#trail(index), burst ? onGround(balloon) : balloon],
      focus: this.#focus(time),
      /** The last event whose burst, if it had one, has happened. */
      settled: burst || progress === 1 ? index : index - 1,
    };
  }

  /**
   * Where the balloon was before an event, back to its release.
   * @param {number} index
   */
  #trail(index) {
    const longest = 40;
    let first = Math.max(0, index - 1);
    while (first > 0 && this.frames[first].soaked < 0 && index - first < longest) first--;
    return this.frames.slice(first, index).map((frame) => frame.balloon);
  }

  /**
   * The balloon's track over the ground, smoothed so that the camera glides.
   * @param {number} time
   */
  #focus(time) {
    const reach = 4;
    const focus = { x: 0, y: 0 };
    for (let index = Math.ceil(time - reach); index <= time + reach; index++) {
      const weight = (reach - Math.abs(index - time)) / reach ** 2; // these add up to 1
      focus.x += weight * this.frame(index).balloon.x;
      focus.y += weight * this.frame(index).balloon.y;
    }
    return focus;
  }
}
