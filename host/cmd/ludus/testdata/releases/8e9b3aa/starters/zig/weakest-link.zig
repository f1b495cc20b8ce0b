//! A Weakest Link bot. Players are known by their smartness, from 1 to 9.

const ludus = @import("ludus");
const wl = ludus.weakest_link;

comptime {
    wl.play(Bot);
}

/// Fields added here are kept from move to move.
const Bot = struct {
    pub fn vote(_: *Bot, turn: *const wl.Turn) wl.Player {
        const opponents = turn.opponents(); // least smart first

        // Removing the weakest keeps the pot growing. One is spared, to beat in the face-off.
        if (opponents[1] < turn.smartness) return opponents[0];

        // A smarter player who has voted against me may do so again.
        for (turn.votesAgainstMe()) |attack| {
            if (attack.voter > turn.smartness and turn.isIn(attack.voter)) {
                ludus.log("paying back {d}", .{attack.voter});
                return attack.voter;
            }
        }
        return opponents[opponents.len - 1];
    }
};
