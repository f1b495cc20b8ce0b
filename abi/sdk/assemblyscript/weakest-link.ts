// Weakest Link: pass a strategy to play, and export ludus_buffer and weakest_link_v1 from the bot.
// Players are known by their smartness, from 1 to 9.

import { buffer } from "./ffi";

export { ludus_buffer } from "./ffi";

/** The number of players that a match begins with. */
export const PLAYERS = 9;

const VOTES_OFFSET = 16;
const TIE_OFFSET = 79;

/** Who leaves when several players draw the most votes. */
export enum Tie {
  // Generated from game.toml: words of tie.
  /** The least smart of the tied players leaves. */
  KeepSmarter,
  /** The smartest of them leaves. */
  RemoveSmarter,
  // End of the generated part.
}

/** A vote cast in an earlier turn. */
export class Vote {
  constructor(
    readonly turn: i32,
    readonly voter: i32,
    readonly target: i32,
  ) {}
}

/** What a bot knows when it votes. The next move overwrites it, but not what its methods returned. */
@unmanaged
export class Turn {
  /** From 0. */
  readonly turn: i32;
  /** The bot's own. */
  readonly smartness: i32;
  /** With this turn's money in. */
  readonly pot: i32;
  private readonly stillIn: u32;

  get tie(): Tie {
    return load<u8>(buffer, TIE_OFFSET);
  }

  /** Whether a player is still in. */
  isIn(player: i32): bool {
    return player >= 1 && player <= PLAYERS && ((this.stillIn >> player) & 1) != 0;
  }

  /** The others who are still in, least smart first. */
  opponents(): i32[] {
    const opponents: i32[] = [];
    for (let player = 1; player <= PLAYERS; player++) {
      if (player != this.smartness && this.isIn(player)) opponents.push(player);
    }
    return opponents;
  }

  /** Whom voter voted for in a turn, or 0 if there was no such vote. */
  voteOf(turn: i32, voter: i32): i32 {
    if (turn < 0 || turn >= this.turn || voter < 1 || voter > PLAYERS) return 0;
    return load<u8>(buffer + turn * PLAYERS + voter - 1, VOTES_OFFSET);
  }

  /** Every vote so far, by turn and then by voter. */
  history(): Vote[] {
    return this.votesSince(0, 0);
  }

  /** Last turn's votes, the bot's own and the leaver's included. */
  lastVotes(): Vote[] {
    return this.votesSince(this.turn - 1, 0);
  }

  /** Every vote so far for this bot. */
  votesAgainstMe(): Vote[] {
    return this.votesSince(0, this.smartness);
  }

  /** Whom the bot voted for last turn, or 0 in the first turn. */
  myLastVote(): i32 {
    return this.voteOf(this.turn - 1, this.smartness);
  }

  /** The votes from turn first onwards: those for one player, or all if that is 0. */
  private votesSince(first: i32, player: i32): Vote[] {
    const votes: Vote[] = [];
    for (let turn = first; turn < this.turn; turn++) {
      for (let voter = 1; voter <= PLAYERS; voter++) {
        const target = this.voteOf(turn, voter);
        if (target != 0 && (player == 0 || target == player)) votes.push(new Vote(turn, voter, target));
      }
    }
    return votes;
  }
}

let strategy: ((turn: Turn) => i32) | null = null;

/** Sets the strategy, which returns the player to vote for. Call it at the top level. */
export function play(vote: (turn: Turn) => i32): void {
  strategy = vote;
}

export function weakest_link_v1(_length: i32): i32 {
  const vote = assert(strategy, "play was not called");
  store<i32>(buffer, vote(changetype<Turn>(buffer)));
  return 4;
}
