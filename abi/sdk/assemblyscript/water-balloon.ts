// Water Balloon Wars: pass a strategy to play, and export ludus_buffer and water_balloon_v1 from the bot.

import { buffer } from "./guest";

export { ludus_buffer } from "./guest";

/** The most that speed, strength and luck may add up to. */
export const STAT_POINTS: f64 = 10;
/** A hit counts only if the balloon is at most this high. */
export const REACH_HEIGHT: f64 = 10;
/** A hit counts only if the balloon is at most this far away in the plane. */
export const REACH_DISTANCE: f64 = 4;

const KIND_SETUP = 0;
const PLAYERS_OFFSET = 72;
const PLAYER_SIZE = 40;

/** What a bot knows when a match begins. */
export class Setup {
  readonly playerCount: i32 = load<i32>(buffer, 4);
  /** How many the match has. */
  readonly steps: i32 = load<i32>(buffer, 8);
  /** From 0. */
  readonly myIndex: i32 = load<i32>(buffer, 12);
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
  readonly x: f64 = load<f64>(buffer, 24);
  readonly y: f64 = load<f64>(buffer, 32);
  readonly height: f64 = load<f64>(buffer, 40);
  readonly vx: f64 = load<f64>(buffer, 48);
  readonly vy: f64 = load<f64>(buffer, 56);
  readonly vz: f64 = load<f64>(buffer, 64);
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
  if (load<i32>(buffer) == KIND_SETUP) {
    const stats = bot.stats(new Setup());
    store<f64>(buffer, stats.speed, 0);
    store<f64>(buffer, stats.strength, 8);
    store<f64>(buffer, stats.luck, 16);
    return 24;
  }
  const action = bot.act(new State());
  store<i32>(buffer, action.verb, 0);
  store<f64>(buffer, action.x, 8);
  store<f64>(buffer, action.y, 16);
  store<f64>(buffer, action.z, 24);
  return 32;
}
