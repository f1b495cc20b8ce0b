// Makes a script a Weakest Link bot. Players are known by their smartness, from 1 to 9.

import { handle, Message, recognise } from "./loop.js";

/** The number of players that a match begins with. */
export const PLAYERS = 9;

/** @typedef {{ turn: number, voter: number, target: number }} Vote A vote cast in an earlier turn. */

/** What a bot knows when it votes. */
export class Turn extends Message {
  /** From 0. */
  turn = 0;
  /** The bot's own. */
  smartness = 1;
  /** With this turn's money in. */
  pot = 45;
  /** Who is still in, the bot included, least smart first. */
  players = [1, 2, 3, 4, 5, 6, 7, 8, 9];
  /**
   * votes[t][s - 1] is whom player s voted for in turn t, or 0 if s had left.
   * @type {number[][]}
   */
  votes = [];
  /**
   * Who leaves when several players draw the most votes.
   * @type {"keep-smarter" | "remove-smarter"}
   */
  tie = "keep-smarter";

  /** The others who are still in, least smart first. */
  opponents() {
    return this.players.filter((player) => player !== this.smartness);
  }

  /**
   * Whether a player is still in.
   * @param {number} player
   */
  isIn(player) {
    return this.players.includes(player);
  }

  /**
   * Whom a player voted for in a turn, or null if there was no such vote.
   * @param {number} turn
   * @param {number} voter
   * @returns {number | null}
   */
  voteOf(turn, voter) {
    return this.votes[turn]?.[voter - 1] || null;
  }

  /** Every vote so far, by turn and then by voter. */
  history() {
    return votesSince(this.votes, 0, 0);
  }

  /** Last turn's votes, the bot's own and the leaver's included. */
  lastVotes() {
    return votesSince(this.votes, Math.max(this.turn - 1, 0), 0);
  }

  /** Every vote so far for this bot. */
  votesAgainstMe() {
    return votesSince(this.votes, 0, this.smartness);
  }

  /** Whom the bot voted for last turn, or null in the first turn. */
  myLastVote() {
    return this.voteOf(this.turn - 1, this.smartness);
  }
}

recognise(Turn);

/**
 * @param {number[][]} rows
 * @param {number} first
 * @param {number} against a player, or 0 for all
 * @returns {Vote[]}
 */
function votesSince(rows, first, against) {
  const votes = [];
  for (let turn = first; turn < rows.length; turn++) {
    const row = rows[turn];
    for (let voter = 1; voter <= PLAYERS; voter++) {
      const target = row[voter - 1];
      if (against ? target === against : target) votes.push({ turn, voter, target });
    }
  }
  return votes;
}

/**
 * Makes a function the bot. It returns the player to vote for.
 * @param {(turn: Turn) => number} vote
 */
export function bot(vote) {
  handle("vote", Turn, vote);
  return vote;
}
