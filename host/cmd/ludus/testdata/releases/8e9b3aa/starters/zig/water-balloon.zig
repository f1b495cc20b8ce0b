//! A Water Balloon Wars bot. The last player to hit gains when the balloon
//! bursts, and somebody nearby loses: so spike it, or else get away.

const copysign = @import("std").math.copysign;
const wb = @import("ludus").water_balloon;

comptime {
    wb.play(Bot);
}

/// Fields added here are kept from move to move.
const Bot = struct {
    pub fn stats(_: *Bot, _: wb.Setup) wb.Stats {
        return .{ .speed = 4, .strength = 1, .luck = 5 };
    }

    pub fn act(_: *Bot, state: *const wb.State) wb.Action {
        const me = state.me();
        const balloon = state.balloon;
        if (balloon.height > wb.reach_height) return state.moveTowards(balloon.x, balloon.y);
        if (state.inReach()) return .hit(0, 0, -me.stats.strength);
        return .move(-copysign(me.stats.speed, balloon.x - me.x), 0);
    }
};
