//! Weakest Link.

const ffi = @import("ffi.zig");

/// A player, known by its smartness: from 1 to 9.
pub const Player = u32;

/// The number of players that a match begins with.
pub const players = 9;

const turns = players - 2;

/// Makes `Bot` this module's player. Call it in a `comptime` block. `Bot` has
/// `pub fn vote(*Bot, *const Turn) Player`, which returns the player to vote for.
pub fn play(comptime Bot: type) void {
    @export(&struct {
        var bot: Bot = .{};

        fn move(_: usize) callconv(.c) usize {
            return ffi.reply(Player, bot.vote(ffi.message(Turn)));
        }
    }.move, .{ .name = "weakest_link_v1" });
}

/// Who leaves when several players draw the most votes.
pub const Tie = enum(u8) {
    // Generated from game.toml: words of tie.
    /// The least smart of the tied players leaves.
    keep_smarter,
    /// The smartest of them leaves.
    remove_smarter,
    // End of the generated part.
};

/// A vote cast in an earlier turn.
pub const Vote = struct { turn: u32, voter: Player, target: Player };

/// What a bot knows when it votes. The next move overwrites it, and the slices that it returns.
pub const Turn = extern struct {
    // Generated from game.toml: fields of vote.
    /// From 0.
    turn: u32,
    /// The bot's own.
    smartness: Player,
    /// With this turn's money in.
    pot: u32,
    /// Who is still in, the bot included. A set of numbers from 1 to 9.
    still_in: u32,
    /// votes[t][s - 1] is whom player s voted for in turn t, or 0 if s had left. As many as
    /// turn says, up to 7.
    votes: [7][9]u8,
    /// Who leaves when several draw the most votes.
    tie: Tie,
    // End of the generated part.

    var opponents_list: [players]Player = undefined;
    var history_list: [turns * players]Vote = undefined;
    var last_list: [players]Vote = undefined;
    var against_list: [turns * players]Vote = undefined;

    /// Whether a player is still in.
    pub fn isIn(t: *const Turn, player: Player) bool {
        return player >= 1 and player <= players and (t.still_in >> @intCast(player)) & 1 != 0;
    }

    /// The others who are still in, least smart first.
    pub fn opponents(t: *const Turn) []const Player {
        var count: usize = 0;
        var player: Player = 1;
        while (player <= players) : (player += 1) {
            if (player == t.smartness or !t.isIn(player)) continue;
            opponents_list[count] = player;
            count += 1;
        }
        return opponents_list[0..count];
    }

    /// Whom `voter` voted for in a turn, if there was such a vote.
    pub fn voteOf(t: *const Turn, turn: u32, voter: Player) ?Player {
        if (turn >= t.turn or voter < 1 or voter > players) return null;
        const target = t.votes[turn][voter - 1];
        return if (target == 0) null else target;
    }

    /// Every vote so far, by turn and then by voter.
    pub fn history(t: *const Turn) []const Vote {
        return t.collect(&history_list, 0, null);
    }

    /// Last turn's votes, the bot's own and the leaver's included.
    pub fn lastVotes(t: *const Turn) []const Vote {
        return t.collect(&last_list, t.turn -| 1, null);
    }

    /// Every vote so far for this bot.
    pub fn votesAgainstMe(t: *const Turn) []const Vote {
        return t.collect(&against_list, 0, t.smartness);
    }

    /// Whom the bot voted for last turn; nobody, in the first turn.
    pub fn myLastVote(t: *const Turn) ?Player {
        return if (t.turn == 0) null else t.voteOf(t.turn - 1, t.smartness);
    }

    fn collect(t: *const Turn, list: []Vote, first: u32, only_for: ?Player) []const Vote {
        var count: usize = 0;
        var turn = first;
        while (turn < t.turn) : (turn += 1) {
            var voter: Player = 1;
            while (voter <= players) : (voter += 1) {
                const target = t.voteOf(turn, voter) orelse continue;
                if (target != (only_for orelse target)) continue;
                list[count] = .{ .turn = turn, .voter = voter, .target = target };
                count += 1;
            }
        }
        return list[0..count];
    }
};
