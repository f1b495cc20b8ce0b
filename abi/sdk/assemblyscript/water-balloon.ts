// Water Balloon Wars: pass a strategy to play, and export ludus_buffer and water_balloon_v1 from the bot.

import { buffer } from "./ffi";

export { ludus_buffer } from "./ffi";

/** The most that speed, strength and luck may add up to. */
export const STAT_POINTS: f64 = 10;
/** A hit counts only if the balloon is at most this high. */
export const REACH_HEIGHT: f64 = 10;
/** A hit counts only if the balloon is at most this far away in the plane. */
export const REACH_DISTANCE: f64 = 4;

const KIND_SETUP = 0;
const setupAt = buffer;
const balloonAt = buffer + 24;
const PLAYERS_OFFSET = 72;
const PLAYER_SIZE = 40;

/** What a bot knows when a match begins. */
export class Setup {
  // Generated from game.toml: fields of setup.
  readonly playerCount: i32 = load<i32>(setupAt + 4);
  /** How many the match has. */
  readonly steps: i32 = load<i32>(setupAt + 8);
  /** Among the players, from 0. */
  readonly myIndex: i32 = load<i32>(setupAt + 12);
  // End of the generated part.
}

/** Each is above 0, and their sum at most STAT_POINTS. */
export class Stats {
  constructor(
    readonly speed: f64,
    readonly strength: f64,
    readonly luck: f64,
  ) {}
}

export class Balloon {
  // Generated from game.toml: fields of balloon.
  readonly x: f64 = load<f64>(balloonAt);
  readonly y: f64 = load<f64>(balloonAt + 8);
  readonly height: f64 = load<f64>(balloonAt + 16);
  readonly vx: f64 = load<f64>(balloonAt + 24);
  readonly vy: f64 = load<f64>(balloonAt + 32);
  readonly vz: f64 = load<f64>(balloonAt + 40);
  // End of the generated part.
}

export class Player {
  constructor(
    readonly x: f64,
    readonly y: f64,
    readonly stats: Stats,
  ) {}
}

function readPlayer(index: i32): Player {
  const at = buffer + PLAYERS_OFFSET + index * PLAYER_SIZE;
  const stats = new Stats(load<f64>(at, 16), load<f64>(at, 24), load<f64>(at, 32));
  return new Player(load<f64>(at, 0), load<f64>(at, 8), stats);
}

/** Made by wait, move, hit or State's moveTowards. */
export class Action {
  constructor(
    readonly verb: i32,
    readonly x: f64,
    readonly y: f64,
    readonly z: f64,
  ) {}
}

/** Does nothing for a step. */
export function wait(): Action {
  return new Action(0, 0, 0, 0);
}

/** Goes by (x, y), which may be no longer than the bot's speed. */
export function move(x: f64, y: f64): Action {
  return new Action(1, x, y, 0);
}

/** Pushes the balloon along (x, y, z), which may be no longer than the bot's strength. */
export function hit(x: f64, y: f64, z: f64): Action {
  return new Action(2, x, y, z);
}

/** What a bot knows when it acts. */
export class State extends Setup {
  /** From 0. */
  readonly step: i32 = load<i32>(buffer, 16);
  readonly balloon: Balloon = new Balloon();
  /** The bot's own place and stats. */
  readonly me: Player = readPlayer(load<i32>(buffer, 12));

  /** Everyone's place and stats in the present move; the bot is at myIndex. */
  players(): Player[] {
    const players = new Array<Player>(this.playerCount);
    for (let i = 0; i < players.length; i++) players[i] = readPlayer(i);
    return players;
  }

  /** How far the bot is from a point in the plane. */
  distanceTo(x: f64, y: f64): f64 {
    const dx = x - this.me.x;
    const dy = y - this.me.y;
    return Math.sqrt(dx * dx + dy * dy);
  }

  /** Whether a hit would count now. */
  inReach(): bool {
    const balloon = this.balloon;
    return balloon.height <= REACH_HEIGHT && this.distanceTo(balloon.x, balloon.y) <= REACH_DISTANCE;
  }

  /** Goes straight to a point, or as far as the bot's speed allows. */
  moveTowards(x: f64, y: f64): Action {
    const share = Math.min(1, this.me.stats.speed / this.distanceTo(x, y));
    return move((x - this.me.x) * share, (y - this.me.y) * share);
  }
}

/** A strategy. */
export interface Bot {
  /** Called once, when a match begins. */
  stats(setup: Setup): Stats;
  /** Called at every step. */
  act(state: State): Action;
}

let strategy: Bot | null = null;

/** Sets the strategy. Call it at the top level. */
export function play(bot: Bot): void {
  strategy = bot;
}

export function water_balloon_v1(_length: i32): i32 {
  const bot = assert(strategy, "play was not called");
  const at = buffer;
  if (load<i32>(at) == KIND_SETUP) {
    const v = bot.stats(new Setup());
    // Generated from game.toml: writing of setup reply.
    store<f64>(at, f64(v.speed));
    store<f64>(at + 8, f64(v.strength));
    store<f64>(at + 16, f64(v.luck));
    // End of the generated part.
    return 24;
  }
  const v = bot.act(new State());
  // Generated from game.toml: writing of state reply.
  store<i32>(at, i32(v.verb));
  store<f64>(at + 8, f64(v.x));
  store<f64>(at + 16, f64(v.y));
  store<f64>(at + 24, f64(v.z));
  // End of the generated part.
  return 32;
}
