//! The probe of bot.go, in Zig.

const std = @import("std");
const ludus = @import("ludus");
const wl = ludus.weakest_link;
const wb = ludus.water_balloon;
const gl = ludus.gladiators;

comptime {
    wl.play(Probe);
    wb.play(Probe);
    gl.play(Probe);
}

fn put(values: anytype) void {
    inline for (values) |value| {
        const number: f64 = switch (@typeInfo(@TypeOf(value))) {
            .bool => if (value) 1 else 0,
            .int => @floatFromInt(value),
            .@"enum" => @floatFromInt(@intFromEnum(value)),
            else => value,
        };
        ludus.log("{d}", .{@as(u64, @bitCast(number))});
    }
}

fn putVotes(votes: []const wl.Vote) void {
    put(.{votes.len});
    for (votes) |v| put(.{ v.turn, v.voter, v.target });
}

fn describe(t: *const wl.Turn) void {
    put(.{ t.turn, t.smartness, t.pot, t.tie == .remove_smarter });
    for (0..11) |player| {
        put(.{t.isIn(player)});
        for (0..8) |turn| put(.{t.voteOf(turn, player) orelse 0});
    }
    put(.{t.opponents().len});
    for (t.opponents()) |player| put(.{player});
    for ([_][]const wl.Vote{ t.history(), t.lastVotes(), t.votesAgainstMe() }) |votes| putVotes(votes);
    put(.{t.myLastVote() orelse 0});
}

noinline fn giveUp(smartness: u32) void {
    std.debug.panic("no plan for seat {d}", .{smartness});
}

const Probe = struct {
    times_chosen: [10]u64 = @splat(0),

    pub fn vote(probe: *Probe, t: *const wl.Turn) wl.Player {
        if (t.pot == 1000) describe(t);
        if (t.pot == 1001) {
            put(.{ ludus.random.int(u64) >> 32, ludus.random.uintLessThan(u32, 6), ludus.random.float(f64) });
            put(.{ludus.fuel()});
            put(.{ludus.fuel()});
            // The logarithm shares its name with the host's log.
            std.debug.assert(@log(@as(f64, @floatFromInt(t.smartness))) < 3);
        }
        if (t.pot == 1004) put(.{ ludus.param("depth", 3), ludus.param("greed", 0), ludus.param("unset", -2.5) });
        if (t.pot == 1002) giveUp(t.smartness);
        var weight: [10]u64 = @splat(0);
        for (t.history()) |v| weight[v.target] += 1;
        for (t.lastVotes()) |v| weight[v.target] += 2;
        for (t.votesAgainstMe()) |v| weight[v.voter] += 3;
        weight[t.myLastVote() orelse 0] += 2;
        var choice: wl.Player = 0;
        var most: u64 = 0;
        for (t.opponents()) |player| {
            const w = 1 + weight[player] + probe.times_chosen[player] + ludus.random.int(u64) % 8;
            if (w <= most) continue;
            choice = player;
            most = w;
        }
        probe.times_chosen[choice] += 1;
        return choice;
    }

    pub fn stats(_: *Probe, s: wb.Setup) wb.Stats {
        put(.{ s.player_count, s.steps, s.my_index, wb.stat_points, wb.reach_height, wb.reach_distance });
        return .{ .speed = 1.5, .strength = 2.5, .luck = 3.5 };
    }

    pub fn act(_: *Probe, s: *const wb.State) wb.Action {
        const b = s.balloon;
        put(.{ s.players.len, s.steps, s.my_index, s.step, b.x, b.y, b.height, b.vx, b.vy, b.vz });
        for (s.players) |p| put(.{ p.x, p.y, p.stats.speed, p.stats.strength, p.stats.luck });
        put(.{ s.me().x, s.distanceTo(b.x, b.y), s.inReach() });
        const actions = [_]wb.Action{ .wait, .move(1, 2), .hit(3, 4, 5), s.moveTowards(b.x, b.y) };
        return actions[s.step % 4];
    }

    pub fn step(_: *Probe, f: *const gl.Field) gl.Direction {
        const c = f.champion;
        put(.{ f.iteration, f.step, f.max_steps, f.towers_move, f.fatigue });
        put(.{ c.id, c.age, c.survival_probability, c.expected_generations, c.emotional_intelligence });
        put(.{ c.physical_condition, c.upper_body_strength, c.lower_body_strength, c.resistance });
        put(.{ f.me.x, f.me.y, f.me.resistance, f.opponent.x, f.opponent.y, f.opponent.resistance });
        put(.{ gl.Tower.none, gl.Tower.plain, gl.Tower.fire, gl.Tower.explosive });
        for (0..100) |i| {
            const cell: gl.Cell = .{ .x = @intCast(i % 10), .y = @intCast(i / 10) };
            put(.{ f.towers[cell.index()], f.cost(cell) });
        }
        var route: [256]gl.Cell = @splat(gl.exit);
        route[0] = f.here();
        for (gl.directions, 1..) |direction, i| {
            route[i] = f.here().next(direction);
            put(.{f.isOpen(route[i])});
        }
        if (f.towers_move) gl.showRoute(route[0 .. 5 + f.max_steps]);
        const steps = [_]gl.Direction{ .stay, .up, .right, .down, .left };
        return steps[f.step % 5];
    }
};
