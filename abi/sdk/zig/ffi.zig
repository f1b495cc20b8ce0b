//! The bot's side of the ABI: the shared buffer and the host's functions.

pub const host = if (@import("builtin").cpu.arch.isWasm()) struct {
    pub extern "ludus" fn random() u64;
    pub extern "ludus" fn fuel() u64;
    pub extern "ludus" fn param(name: [*]const u8, length: usize, default: f64) f64;
    pub extern "ludus" fn log(line: [*]const u8, length: usize) void;
} else @import("testing.zig").host;

/// Holds the message when a move begins, and the reply when it ends.
var buffer: [64 * 1024]u8 align(8) = @splat(0);

export fn ludus_buffer(_: usize) [*]u8 {
    return &buffer;
}

pub fn message(comptime T: type) *const T {
    return @ptrCast(&buffer);
}

/// Writes a reply and returns its length.
pub fn reply(comptime T: type, value: T) usize {
    @as(*T, @ptrCast(&buffer)).* = value;
    return @sizeOf(T);
}
