// A Water Balloon Wars bot. The last player to hit gains when the balloon
// bursts, and somebody nearby loses: so spike it, or else get away.
#include <math.h>

#include "ludus/water_balloon.h"

wb_stats water_balloon_stats(const wb_setup *setup) {
    (void)setup;
    wb_stats stats = {.speed = 4, .strength = 1, .luck = 5};
    return stats;
}

wb_action water_balloon_act(const wb_state *state) {
    wb_player me = wb_me(state);
    wb_balloon balloon = state->balloon;
    if (balloon.height > WB_REACH_HEIGHT) return wb_move_towards(state, balloon.x, balloon.y);
    if (wb_in_reach(state)) return wb_hit(0, 0, -me.stats.strength);
    return wb_move(-copysign(me.stats.speed, balloon.x - me.x), 0);
}
