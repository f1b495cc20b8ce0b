// Makes a script a Gladiators bot. The entrance is at (0, 0); x runs right and y down.

import { handle, Message, recognise } from "./loop.js";

/** The field's width and height. */
export const SIDE = 10;

/** @typedef {"stay" | "up" | "right" | "down" | "left"} Direction */
/** @typedef {"none" | "plain" | "fire" | "explosive"} Tower */

/**
 * The steps that go somewhere.
 * @type {readonly Direction[]}
 */
export const DIRECTIONS = ["up", "right", "down", "left"];

const DX = { stay: 0, up: 0, right: 1, down: 0, left: -1 };
const DY = { stay: 0, up: -1, right: 0, down: 1, left: 0 };

/** A place on the field, or off it. */
export class Cell {
  /**
   * @param {number} x
   * @param {number} y
   */
  constructor(x, y) {
    this.x = x;
    this.y = y;
  }

  /**
   * The cell that a step leads to.
   * @param {Direction} step
   */
  next(step) {
    return new Cell(this.x + DX[step], this.y + DY[step]);
  }

  /** Whether the cell is inside the field. */
  onField() {
    return onField(this);
  }

  /** From 0 to 99 on the field: to compare cells, or to index an array. */
  index() {
    return this.y * SIDE + this.x;
  }
}

/** @typedef {{ x: number, y: number }} Place A Cell, or anything else with coordinates. */

/** @param {Place} place */
function onField({ x, y }) {
  return x >= 0 && x < SIDE && y >= 0 && y < SIDE;
}

/** The cell to reach. */
export const EXIT = new Cell(SIDE - 1, SIDE - 1);

/** What a bot knows when it steps. */
export class Field extends Message {
  /** From 1. */
  iteration = 1;
  /** Steps taken in this crossing, so from 0. */
  step = 0;
  /** The crossing ends after this many. */
  max_steps = 200;
  /** Whether towers move after each step of this iteration. */
  towers_move = false;
  /** The cost of a step, besides damage. */
  fatigue = 1;
  /** The bot's own. */
  champion = {
    /** Unique in the match. */
    id: 0,
    /** In years. */
    age: 0,
    /** Of living into the next generation. */
    survival_probability: 0,
    /** That it will live after this one. */
    expected_generations: 0,
    emotional_intelligence: 0,
    physical_condition: 0,
    upper_body_strength: 0,
    lower_body_strength: 0,
    /** At the entrance. */
    resistance: 0,
  };
  /** Where the bot's champion is, and the resistance that it has left. */
  me = { x: 0, y: 0, resistance: 0 };
  /** Its resistance is 0 once it has fallen. */
  opponent = { x: 0, y: 0, resistance: 0 };
  /**
   * towers[y][x] is what stands on a cell.
   * @type {Tower[][]}
   */
  towers = Array.from({ length: SIDE }, () => Array(SIDE).fill("none"));
  /**
   * damage[y][x] is the sum over the towers that reach a cell.
   * @type {number[][]}
   */
  damage = Array.from({ length: SIDE }, () => Array(SIDE).fill(0));

  /** The cell of the bot's own champion. */
  here() {
    return new Cell(this.me.x, this.me.y);
  }

  /**
   * Whether a cell is on the field and has no tower.
   * @param {Place} cell
   */
  isOpen(cell) {
    return this.towers[cell.y]?.[cell.x] === "none";
  }

  /**
   * The resistance lost by ending a step on an open cell.
   * @param {Place} cell
   */
  cost(cell) {
    return this.damage[cell.y][cell.x] + this.fatigue;
  }
}

recognise(Field);

/** @type {number[][]} */
let route = [];

/**
 * Has replays draw the cells that the bot means to walk, this step's first.
 * It lasts for this move, and keeps the first 100 cells that are on the field. It works only with this module's bot.
 * @param {Iterable<Place>} cells
 */
export function showRoute(cells) {
  route = [];
  for (const cell of cells) {
    if (onField(cell) && route.length < SIDE * SIDE) route.push([cell.x, cell.y]);
  }
}

/**
 * Makes a function the bot. It returns the next step.
 * @param {(field: Field) => Direction} step
 */
export function bot(step) {
  handle("step", Field, (field) => {
    route = [];
    const direction = step(field);
    return route.length > 0 ? { step: direction, route } : direction;
  });
  return step;
}
