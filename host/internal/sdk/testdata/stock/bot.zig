//! See bot.go.

const std = @import("std");

var buffer: []u32 = undefined;
var moves: u32 = 0;

export fn ludus_buffer(size: usize) [*]u32 {
    buffer = std.heap.wasm_allocator.alloc(u32, size) catch @trap();
    return buffer.ptr;
}

export fn weakest_link_v1(_: usize) usize {
    var counts = std.AutoHashMap(usize, u32).init(std.heap.wasm_allocator);
    defer counts.deinit();
    for (0..500) |i| (counts.getOrPutValue(i * i % 10, 0) catch @trap()).value_ptr.* += 1;
    moves += 1;
    std.debug.print("move {d}: {d} squares end in 6\n", .{ moves, counts.get(6).? });
    buffer[0] = moves;
    return 4;
}

pub fn main() void {}
