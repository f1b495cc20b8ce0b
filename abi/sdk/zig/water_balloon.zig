//! Water Balloon Wars.

const ffi = @import("ffi.zig");
const testing = @import("testing.zig");

/// The most that speed, strength and luck may add up to.
pub const stat_points = 10;
/// A hit counts only if the balloon is at most this high.
pub const reach_height = 10;
/// A hit counts only if the balloon is at most this far away in the plane.
pub const reach_distance = 4;

/// Makes `Bot` this module's player. Call it in a `comptime` block. `Bot` has
/// `pub fn stats(*Bot, Setup) Stats`, called once when a match begins, and
/// `pub fn act(*Bot, *const State) Action`, called at every step.
pub fn play(comptime Bot: type) void {
    @export(&struct {
        var bot: Bot = .{};

        fn move(_: usize) callconv(.c) usize {
            const message = ffi.message(Message);
            if (message.kind == .setup) return ffi.reply(Stats, bot.stats(message.setup));
            return ffi.reply(Action, bot.act(&message.state()));
        }
    }.move, .{ .name = "water_balloon_v1" });
}

/// Both kinds of message: the first ends after `setup`.
const Message = extern struct {
    kind: enum(i32) { setup, state },
    setup: Setup,
    step: u32,
    balloon: Balloon,
    players: [64]Player,

    var saved: Message = undefined;

    fn state(message: *const Message) State {
        return .{
            .step = message.step,
            .steps = message.setup.steps,
            .balloon = message.balloon,
            .players = message.players[0..message.setup.player_count],
            .my_index = message.setup.my_index,
        };
    }
};

/// What a bot knows when a match begins.
pub const Setup = extern struct {
    // Generated from game.toml: fields of setup.
    player_count: u32,
    /// How many the match has.
    steps: u32,
    /// Among the players, from 0.
    my_index: u32,
    // End of the generated part.

    /// Reads a saved message, for `testing.message`.
    pub fn decode(bytes: []const u8) Setup {
        return testing.message(Message, bytes).setup;
    }
};

/// Each is above 0, and their sum at most `stat_points`.
pub const Stats = extern struct {
    // Generated from game.toml: fields of stats.
    /// The longest move.
    speed: f64,
    /// The longest hit.
    strength: f64,
    luck: f64,
    // End of the generated part.
};

pub const Balloon = extern struct {
    // Generated from game.toml: fields of balloon.
    x: f64,
    y: f64,
    height: f64,
    vx: f64,
    vy: f64,
    vz: f64,
    // End of the generated part.
};

pub const Player = extern struct {
    // Generated from game.toml: fields of player.
    x: f64,
    y: f64,
    stats: Stats,
    // End of the generated part.
};

pub const Action = extern struct {
    verb: enum(i32) { wait, move, hit },
    x: f64 = 0,
    y: f64 = 0,
    z: f64 = 0,

    /// Does nothing for a step.
    pub const wait: Action = .{ .verb = .wait };

    /// Goes by (x, y), which may be no longer than the bot's speed.
    pub fn move(x: f64, y: f64) Action {
        return .{ .verb = .move, .x = x, .y = y };
    }

    /// Pushes the balloon along (x, y, z), which may be no longer than the bot's strength.
    pub fn hit(x: f64, y: f64, z: f64) Action {
        return .{ .verb = .hit, .x = x, .y = y, .z = z };
    }
};

/// What a bot knows when it acts. The next move overwrites `players`.
pub const State = struct {
    /// From 0.
    step: u32,
    /// How many the match has.
    steps: u32,
    balloon: Balloon,
    players: []const Player,
    /// In `players`.
    my_index: u32,

    /// Reads a saved message, for `testing.message`. The next one overwrites `players`.
    pub fn decode(bytes: []const u8) State {
        Message.saved = testing.message(Message, bytes);
        return Message.saved.state();
    }

    /// The bot's own place and stats.
    pub fn me(s: *const State) Player {
        return s.players[s.my_index];
    }

    /// How far the bot is from a point in the plane.
    pub fn distanceTo(s: *const State, x: f64, y: f64) f64 {
        const dx = x - s.me().x;
        const dy = y - s.me().y;
        return @sqrt(dx * dx + dy * dy);
    }

    /// Whether a hit would count now.
    pub fn inReach(s: *const State) bool {
        return s.balloon.height <= reach_height and s.distanceTo(s.balloon.x, s.balloon.y) <= reach_distance;
    }

    /// Goes straight to a point, or as far as the bot's speed allows.
    pub fn moveTowards(s: *const State, x: f64, y: f64) Action {
        const share = @min(1, s.me().stats.speed / s.distanceTo(x, y));
        return .move((x - s.me().x) * share, (y - s.me().y) * share);
    }
};
