//! Gladiators.

const ffi = @import("ffi.zig");

/// The field's width and height. The entrance is at (0, 0).
pub const side = 10;
/// The cell to reach.
pub const exit: Cell = .{ .x = side - 1, .y = side - 1 };
/// The steps that go somewhere.
pub const directions = [_]Direction{ .up, .right, .down, .left };

/// Makes `Bot` this module's player. Call it in a `comptime` block. `Bot` has
/// `pub fn step(*Bot, *const Field) Direction`, which returns the next step.
pub fn play(comptime Bot: type) void {
    @export(&struct {
        var bot: Bot = .{};

        fn move(_: usize) callconv(.c) usize {
            reply.route_length = 0;
            reply.step = bot.step(ffi.message(Field));
            const unused = reply.route.len - reply.route_length;
            return ffi.reply(Reply, reply) - unused;
        }
    }.move, .{ .name = "gladiators_v1" });
}

pub const Direction = enum(i32) {
    // Generated from game.toml: words of direction.
    stay,
    /// y - 1.
    up,
    /// x + 1.
    right,
    /// y + 1.
    down,
    /// x - 1.
    left,
    // End of the generated part.
};

/// What stands on a cell.
pub const Tower = enum(u8) {
    // Generated from game.toml: words of tower.
    none,
    /// Damage 1, range 1.
    plain,
    /// Damage 2, range 2.
    fire,
    /// Damage 4, range 2.
    explosive,
    // End of the generated part.
};

/// A place on the field, or off it. `x` runs right and `y` down.
pub const Cell = struct {
    x: i32,
    y: i32,

    /// The cell that a step leads to.
    pub fn next(c: Cell, step: Direction) Cell {
        return switch (step) {
            .stay => c,
            .up => .{ .x = c.x, .y = c.y - 1 },
            .right => .{ .x = c.x + 1, .y = c.y },
            .down => .{ .x = c.x, .y = c.y + 1 },
            .left => .{ .x = c.x - 1, .y = c.y },
        };
    }

    /// Whether the cell is inside the field.
    pub fn onField(c: Cell) bool {
        return c.x >= 0 and c.x < side and c.y >= 0 and c.y < side;
    }

    /// Where a cell that is on the field comes in an array of all of them, row by row.
    pub fn index(c: Cell) usize {
        return @intCast(c.y * side + c.x);
    }
};

/// A champion's nine attributes.
pub const Gladiator = extern struct {
    // Generated from game.toml: fields of gladiator.
    /// Unique in the match.
    id: u32,
    /// In years.
    age: u32,
    /// Of living into the next generation.
    survival_probability: f64,
    /// That it will live after this one.
    expected_generations: f64,
    emotional_intelligence: f64,
    physical_condition: f64,
    upper_body_strength: f64,
    lower_body_strength: f64,
    /// At the entrance.
    resistance: f64,
    // End of the generated part.
};

/// A champion on the field.
pub const Walker = extern struct {
    // Generated from game.toml: fields of walker.
    x: i32,
    y: i32,
    /// What is left; 0 once it has fallen.
    resistance: f64,
    // End of the generated part.
};

/// What a bot knows when it steps. The next move overwrites it.
pub const Field = extern struct {
    // Generated from game.toml: fields of step.
    /// From 1.
    iteration: u32,
    /// Steps taken in this crossing, so from 0.
    step: u32,
    /// The crossing ends after this many.
    max_steps: u32,
    /// Whether towers move after each step of this iteration.
    towers_move: bool align(4),
    _after_towers_move: [3]u8 = @splat(0),
    /// The cost of a step, besides damage.
    fatigue: f64,
    /// The bot's own.
    champion: Gladiator,
    me: Walker,
    opponent: Walker,
    /// towers[cell.index()] is what stands on a cell.
    towers: [side * side]Tower,
    /// damage[cell.index()] is the sum over the towers that reach a cell.
    damage: [side * side]u8,
    // End of the generated part.

    /// The cell of the bot's own champion.
    pub fn here(f: *const Field) Cell {
        return .{ .x = f.me.x, .y = f.me.y };
    }

    /// Whether a cell is on the field and has no tower.
    pub fn isOpen(f: *const Field, cell: Cell) bool {
        return cell.onField() and f.towers[cell.index()] == .none;
    }

    /// The resistance lost by ending a step on an open cell.
    pub fn cost(f: *const Field, cell: Cell) f64 {
        return @as(f64, @floatFromInt(f.damage[cell.index()])) + f.fatigue;
    }
};

const Reply = extern struct { step: Direction, route_length: u32, route: [side * side]u8 };

var reply: Reply = undefined;

/// Has replays draw the cells that the bot means to walk, this step's first.
/// It lasts for this move, and keeps the first 100 cells that are on the field.
pub fn showRoute(route: []const Cell) void {
    reply.route_length = 0;
    for (route) |cell| {
        if (!cell.onField() or reply.route_length == reply.route.len) continue;
        reply.route[reply.route_length] = @intCast(cell.index());
        reply.route_length += 1;
    }
}
