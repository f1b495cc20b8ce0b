//! A Gladiators bot. It walks the route that costs the least resistance, as if towers never moved.

const std = @import("std");
const gl = @import("ludus").gladiators;

const cells = gl.side * gl.side;

comptime {
    gl.play(Bot);
}

const Bot = struct {
    /// The best step from each cell.
    plan: [cells]gl.Direction = @splat(.stay),

    pub fn step(bot: *Bot, field: *const gl.Field) gl.Direction {
        if (field.step == 0 or field.towers_move) bot.plan = replan(field);
        var route: [cells]gl.Cell = undefined;
        var length: usize = 0;
        var cell = field.here();
        while (bot.plan[cell.index()] != .stay) : (length += 1) {
            cell = cell.next(bot.plan[cell.index()]);
            route[length] = cell;
        }
        gl.showRoute(route[0..length]);
        return bot.plan[field.here().index()];
    }
};

/// Sweeps the field, from the exit backwards, until no cell finds a cheaper way out.
fn replan(field: *const gl.Field) [cells]gl.Direction {
    var plan: [cells]gl.Direction = @splat(.stay);
    var to_exit: [cells]f64 = @splat(std.math.inf(f64));
    to_exit[gl.exit.index()] = 0;
    var improved = true;
    while (improved) {
        improved = false;
        var i: i32 = cells - 1;
        while (i >= 0) : (i -= 1) {
            const cell: gl.Cell = .{ .x = @mod(i, gl.side), .y = @divFloor(i, gl.side) };
            for (gl.directions) |direction| {
                const next = cell.next(direction);
                if (!field.isOpen(next)) continue;
                const cost = field.cost(next) + to_exit[next.index()];
                if (cost < to_exit[cell.index()]) {
                    to_exit[cell.index()] = cost;
                    plan[cell.index()] = direction;
                    improved = true;
                }
            }
        }
    }
    return plan;
}
