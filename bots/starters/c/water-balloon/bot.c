// A Water Balloon Wars bot. The last player to hit gains when the balloon
// bursts, and somebody nearby loses: so hit it, then get away.
#include <math.h>

#include "ludus/water_balloon.h"

static bool has_hit; // since the balloon was last up high

wb_stats water_balloon_stats(const wb_setup *setup) {
    (void)setup;
    wb_stats stats = {.speed = 4, .strength = 2, .luck = 4};
    return stats;
}

wb_action water_balloon_act(const wb_state *state) {
    wb_player me = wb_me(state);
    wb_balloon balloon = state->balloon;
    if (balloon.height > WB_REACH_HEIGHT) {
        has_hit = false;
        return wb_move_towards(state, balloon.x, balloon.y);
    }
    if (wb_in_reach(state) && !has_hit) {
        has_hit = true;
        return wb_hit(copysign(me.stats.strength, balloon.x - me.x), 0, 0);
    }
    return wb_move(-copysign(me.stats.speed, balloon.x - me.x), 0);
}
