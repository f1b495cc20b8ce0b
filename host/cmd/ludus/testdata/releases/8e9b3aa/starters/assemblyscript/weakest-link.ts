// A Weakest Link bot. Players are known by their smartness, from 1 to 9.

import { Turn, play } from "./ludus/weakest-link";

export { ludus_buffer, weakest_link_v1 } from "./ludus/weakest-link";

function vote(turn: Turn): i32 {
  const opponents = turn.opponents(); // least smart first

  // Removing the weakest keeps the pot growing. One is spared, to beat in the face-off.
  if (opponents[1] < turn.smartness) return opponents[0];

  // A smarter player who has voted against me may do so again.
  const attacks = turn.votesAgainstMe();
  for (let i = 0; i < attacks.length; i++) {
    const voter = attacks[i].voter;
    if (voter > turn.smartness && turn.isIn(voter)) {
      console.log(`paying back ${voter}`);
      return voter;
    }
  }
  return opponents[opponents.length - 1];
}

play(vote);
