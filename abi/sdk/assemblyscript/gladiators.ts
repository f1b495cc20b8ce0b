// Gladiators: pass a strategy to play, and export ludus_buffer and gladiators_v1 from the bot.

import { buffer } from "./ffi";

export { ludus_buffer } from "./ffi";

/** The field's width and height. The entrance is at (0, 0). */
export const SIDE = 10;

const gladiatorAt = buffer + 24;
const TOWERS_OFFSET = 120;
const DAMAGE_OFFSET = 220;
const ROUTE_OFFSET = 8;

export enum Direction {
  // Generated from game.toml: words of direction.
  Stay,
  /** y - 1. */
  Up,
  /** x + 1. */
  Right,
  /** y + 1. */
  Down,
  /** x - 1. */
  Left,
  // End of the generated part.
}

/** The steps that go somewhere. */
export const DIRECTIONS: Direction[] = [Direction.Up, Direction.Right, Direction.Down, Direction.Left];

/** What stands on a cell. */
export enum Tower {
  // Generated from game.toml: words of tower.
  None,
  /** Damage 1, range 1. */
  Plain,
  /** Damage 2, range 2. */
  Fire,
  /** Damage 4, range 2. */
  Explosive,
  // End of the generated part.
}

/** A place on the field, or off it. x runs right and y down. */
export class Cell {
  constructor(
    readonly x: i32,
    readonly y: i32,
  ) {}

  /** The cell that a step leads to. */
  next(step: Direction): Cell {
    const dx = i32(step == Direction.Right) - i32(step == Direction.Left);
    const dy = i32(step == Direction.Down) - i32(step == Direction.Up);
    return new Cell(this.x + dx, this.y + dy);
  }

  /** Whether the cell is inside the field. */
  onField(): bool {
    return this.x >= 0 && this.x < SIDE && this.y >= 0 && this.y < SIDE;
  }

  /** Where a cell that is on the field comes in an array of all of them, row by row. */
  index(): i32 {
    assert(this.onField(), "the cell is off the field");
    return this.y * SIDE + this.x;
  }
}

/** The cell to reach. */
export const EXIT = new Cell(SIDE - 1, SIDE - 1);

/** A champion's nine attributes. */
export class Gladiator {
  // Generated from game.toml: fields of gladiator.
  /** Unique in the match. */
  readonly id: i32 = load<i32>(gladiatorAt);
  /** In years. */
  readonly age: i32 = load<i32>(gladiatorAt + 4);
  /** Of living into the next generation. */
  readonly survivalProbability: f64 = load<f64>(gladiatorAt + 8);
  /** That it will live after this one. */
  readonly expectedGenerations: f64 = load<f64>(gladiatorAt + 16);
  readonly emotionalIntelligence: f64 = load<f64>(gladiatorAt + 24);
  readonly physicalCondition: f64 = load<f64>(gladiatorAt + 32);
  readonly upperBodyStrength: f64 = load<f64>(gladiatorAt + 40);
  readonly lowerBodyStrength: f64 = load<f64>(gladiatorAt + 48);
  /** At the entrance. */
  readonly resistance: f64 = load<f64>(gladiatorAt + 56);
  // End of the generated part.
}

/** A champion on the field. Its resistance is what is left: 0 once it has fallen. */
export class Walker {
  constructor(
    readonly x: i32,
    readonly y: i32,
    readonly resistance: f64,
  ) {}
}

function readWalker(at: usize): Walker {
  return new Walker(load<i32>(at, 0), load<i32>(at, 4), load<f64>(at, 8));
}

/** What a bot knows when it steps. Its methods see the towers of the present move. */
export class Field {
  /** From 1. */
  readonly iteration: i32 = load<i32>(buffer, 0);
  /** Steps taken in this crossing. */
  readonly step: i32 = load<i32>(buffer, 4);
  /** The crossing ends after this many. */
  readonly maxSteps: i32 = load<i32>(buffer, 8);
  /** Whether they move after each step of this iteration. */
  readonly towersMove: bool = load<i32>(buffer, 12) != 0;
  /** The cost of a step, besides damage. */
  readonly fatigue: f64 = load<f64>(buffer, 16);
  readonly champion: Gladiator = new Gladiator();
  readonly me: Walker = readWalker(buffer + 88);
  readonly opponent: Walker = readWalker(buffer + 104);

  /** What stands on a cell of the field. */
  tower(cell: Cell): Tower {
    return load<u8>(buffer + cell.index(), TOWERS_OFFSET);
  }

  /** The sum over the towers in range of a cell of the field. */
  damage(cell: Cell): i32 {
    return load<u8>(buffer + cell.index(), DAMAGE_OFFSET);
  }

  /** The cell of the bot's own champion. */
  here(): Cell {
    return new Cell(this.me.x, this.me.y);
  }

  /** Whether a cell is on the field and has no tower. */
  isOpen(cell: Cell): bool {
    return cell.onField() && this.tower(cell) == Tower.None;
  }

  /** The resistance lost by ending a step on an open cell. */
  cost(cell: Cell): f64 {
    return f64(this.damage(cell)) + this.fatigue;
  }
}

const shownRoute = new StaticArray<u8>(SIDE * SIDE);
let shownLength = 0;

/**
 * Has replays draw the cells that the bot means to walk, this step's first.
 * It lasts for this move, and keeps the first 100 cells that are on the field.
 */
export function showRoute(route: Cell[]): void {
  shownLength = 0;
  for (let i = 0; i < route.length && shownLength < shownRoute.length; i++) {
    if (route[i].onField()) shownRoute[shownLength++] = u8(route[i].index());
  }
}

let strategy: ((field: Field) => Direction) | null = null;

/** Sets the strategy, which returns the next step. Call it at the top level. */
export function play(step: (field: Field) => Direction): void {
  strategy = step;
}

export function gladiators_v1(_length: i32): i32 {
  const step = assert(strategy, "play was not called");
  shownLength = 0;
  store<i32>(buffer, step(new Field()), 0);
  store<i32>(buffer, shownLength, 4);
  memory.copy(buffer + ROUTE_OFFSET, changetype<usize>(shownRoute), shownLength);
  return ROUTE_OFFSET + shownLength;
}
