//! Stands in for Ludus under `zig build test`. All tests share what it sets.

const std = @import("std");

/// Nothing is metered, so fuel runs out after this many calls of `ludus.fuel`.
pub const readings_per_move = 1000;

const full_gauge = 1_000_000_000;
const allocator = std.heap.page_allocator;

var stream: std.Random.SplitMix64 = .init(0);
var budget: u64 = full_gauge;
var left: u64 = full_gauge;
var params: std.StringHashMapUnmanaged(f64) = .empty;

/// Restarts the seat's stream, as a new match does. It begins as after `seed(0)`.
pub fn seed(number: u64) void {
    stream = .init(number);
}

/// Fills the gauge, as a new move does. It begins with 1,000,000,000.
pub fn refuel(amount: u64) void {
    budget = amount;
    left = amount;
}

/// Sets what `ludus.param` gives from now on. Until then that is LUDUS_PARAM_name in the environment, if any.
pub fn setParam(comptime name: []const u8, value: f64) void {
    params.put(allocator, name, value) catch @panic("out of memory");
}

/// Reads a .bin file that `ludus replay` saved: `message(Turn, @embedFile("turn.bin"))`.
pub fn message(comptime T: type, bytes: []const u8) T {
    if (@hasDecl(T, "decode")) return T.decode(bytes);
    var whole: [@sizeOf(T)]u8 = @splat(0); // a message ends with its last list's items
    @memcpy(whole[0..bytes.len], bytes);
    return std.mem.bytesToValue(T, &whole);
}

/// What a bot would import from the host.
pub const host = struct {
    pub fn random() u64 {
        return stream.next();
    }

    pub fn fuel() u64 {
        left -|= @max(1, budget / readings_per_move);
        return left;
    }

    pub fn param(name: [*]const u8, length: usize, default: f64) f64 {
        if (params.get(name[0..length])) |value| return value;
        var room: [80]u8 = undefined;
        const variable = std.fmt.bufPrint(&room, "LUDUS_PARAM_{s}", .{name[0..length]}) catch @panic("the name is too long");
        const written = std.process.getEnvVarOwned(allocator, variable) catch return default;
        defer allocator.free(written);
        return std.fmt.parseFloat(f64, written) catch std.debug.panic("{s} is not a number", .{variable});
    }

    pub fn log(line: [*]const u8, length: usize) void {
        std.debug.print("{s}\n", .{line[0..length]});
    }
};
