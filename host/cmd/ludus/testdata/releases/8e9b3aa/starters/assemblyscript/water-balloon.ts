// A Water Balloon Wars bot. The last player to hit gains when the balloon
// bursts, and somebody nearby loses: so spike it, or else get away.

import { Action, Bot, REACH_HEIGHT, Setup, State, Stats, hit, move, play } from "./ludus/water-balloon";

export { ludus_buffer, water_balloon_v1 } from "./ludus/water-balloon";

/** Fields added here are kept from move to move. */
class Strategy implements Bot {
  stats(_setup: Setup): Stats {
    return new Stats(/* speed */ 4, /* strength */ 1, /* luck */ 5);
  }

  act(state: State): Action {
    const me = state.me;
    const balloon = state.balloon;
    if (balloon.height > REACH_HEIGHT) return state.moveTowards(balloon.x, balloon.y);
    if (state.inReach()) return hit(0, 0, -me.stats.strength);
    return move(-copysign(me.stats.speed, balloon.x - me.x), 0);
  }
}

play(new Strategy());
