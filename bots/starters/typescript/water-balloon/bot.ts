// A Water Balloon Wars bot. The last player to hit gains when the balloon
// bursts, and somebody nearby loses: so spike it, or else get away.

import { type Action, bot, hit, move, REACH_HEIGHT, type Setup, type State, type Stats } from "ludus/water-balloon";

export const strategy = bot({
  stats(_setup: Setup): Stats {
    return { speed: 4, strength: 1, luck: 5 };
  },

  act(state: State): Action {
    const me = state.me();
    const balloon = state.balloon;
    if (balloon.height > REACH_HEIGHT) return state.moveTowards(balloon.x, balloon.y);
    if (state.inReach()) return hit(0, 0, -me.stats.strength);
    return move(balloon.x < me.x ? me.stats.speed : -me.stats.speed, 0);
  },
});
