// A Weakest Link bot. Players are known by their smartness, from 1 to 9.

import { bot, type Turn } from "ludus/weakest-link";

export const vote = bot((turn: Turn): number => {
  const opponents = turn.opponents(); // least smart first

  // Removing the weakest keeps the pot growing. One is spared, to beat in the face-off.
  if (opponents[1] < turn.smartness) return opponents[0];

  // A smarter player who has voted against me may do so again.
  for (const { voter } of turn.votesAgainstMe()) {
    if (voter > turn.smartness && turn.isIn(voter)) {
      console.log("paying back", voter);
      return voter;
    }
  }
  return opponents[opponents.length - 1];
});
