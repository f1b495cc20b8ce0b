// A Water Balloon Wars bot. The last player to hit gains when the balloon
// bursts, and somebody nearby loses: so hit it, then get away.

import { Action, Bot, REACH_HEIGHT, Setup, State, Stats, hit, move, play } from "./ludus/water-balloon";

export { ludus_buffer, water_balloon_v1 } from "./ludus/water-balloon";

class Strategy implements Bot {
  /** Since the balloon was last up high. */
  hasHit: bool = false;

  stats(_setup: Setup): Stats {
    return new Stats(/* speed */ 4, /* strength */ 2, /* luck */ 4);
  }

  act(state: State): Action {
    const me = state.me;
    const balloon = state.balloon;
    if (balloon.height > REACH_HEIGHT) {
      this.hasHit = false;
      return state.moveTowards(balloon.x, balloon.y);
    }
    if (state.inReach() && !this.hasHit) {
      this.hasHit = true;
      return hit(copysign(me.stats.strength, balloon.x - me.x), 0, 0);
    }
    return move(-copysign(me.stats.speed, balloon.x - me.x), 0);
  }
}

play(new Strategy());
