//! A Water Balloon Wars bot. The last player to hit gains when the balloon
//! bursts, and somebody nearby loses: so hit it, then get away.

const copysign = @import("std").math.copysign;
const wb = @import("ludus").water_balloon;

comptime {
    wb.play(Bot);
}

const Bot = struct {
    /// Since the balloon was last up high.
    has_hit: bool = false,

    pub fn stats(_: *Bot, _: wb.Setup) wb.Stats {
        return .{ .speed = 4, .strength = 2, .luck = 4 };
    }

    pub fn act(bot: *Bot, state: *const wb.State) wb.Action {
        const me = state.me();
        const balloon = state.balloon;
        if (balloon.height > wb.reach_height) {
            bot.has_hit = false;
            return state.moveTowards(balloon.x, balloon.y);
        }
        if (state.inReach() and !bot.has_hit) {
            bot.has_hit = true;
            return .hit(copysign(me.stats.strength, balloon.x - me.x), 0, 0);
        }
        return .move(-copysign(me.stats.speed, balloon.x - me.x), 0);
    }
};
