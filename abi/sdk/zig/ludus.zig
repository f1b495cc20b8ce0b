//! Write Ludus bots in Zig: pass a type to a game's `play`. This file has what
//! every game offers: random numbers, parameters, a log and the fuel gauge.
//!
//! A bot starts every match as `.{}`, so its fields need default values.

const std = @import("std");
const host = @import("ffi.zig").host;

pub const testing = @import("testing.zig");

pub const weakest_link = @import("weakest_link.zig");
pub const water_balloon = @import("water_balloon.zig");
pub const gladiators = @import("gladiators.zig");

/// Draws from the seat's own stream, which differs from match to match.
pub const random: std.Random = .{ .ptr = undefined, .fillFn = fill };

fn fill(_: *anyopaque, bytes: []u8) void {
    var rest = bytes;
    while (rest.len > 0) {
        const count = @min(rest.len, 8);
        @memcpy(rest[0..count], std.mem.toBytes(host.random())[0..count]);
        rest = rest[count..];
    }
}

/// The number that is set as in `fox.wasm:depth=3`, or else the default. It never changes.
pub fn param(name: []const u8, default: f64) f64 {
    return host.param(name.ptr, name.len, default);
}

/// The fuel left in this move.
pub fn fuel() u64 {
    return host.fuel();
}

/// Adds a line of up to 1,024 bytes to the seat's log. `std.debug.print` and panics go there too.
pub fn log(comptime format: []const u8, arguments: anytype) void {
    var line: [1024]u8 = undefined;
    var writer = std.Io.Writer.fixed(&line);
    writer.print(format, arguments) catch {}; // what fitted is still worth showing
    host.log(&line, writer.end);
}
