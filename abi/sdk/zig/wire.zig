//! The types that a game's generated messages are made of. Each lies in memory as it is sent.

const std = @import("std");

/// Up to `room` items. A text is a list of the bytes of UTF-8.
pub fn List(comptime T: type, comptime room: usize) type {
    return extern struct {
        len: u32,
        /// Only the first `len` mean anything.
        buffer: [room]T,

        pub const empty: @This() = .{ .len = 0, .buffer = undefined };

        pub fn of(values: []const T) @This() {
            var list = empty;
            for (values) |value| list.append(value);
            return list;
        }

        pub fn items(list: *const @This()) []const T {
            return list.buffer[0..list.len];
        }

        /// Panics if the list is full.
        pub fn append(list: *@This(), value: T) void {
            if (list.len == room) std.debug.panic("a list has room for only {d} items", .{room});
            list.buffer[list.len] = value;
            list.len += 1;
        }
    };
}

/// Small numbers: bit `n` is set if `n` is a member.
pub fn Set(comptime Bits: type) type {
    return extern struct {
        bits: Bits,

        pub fn of(members: []const u6) @This() {
            var set: @This() = .{ .bits = 0 };
            for (members) |member| set.bits |= @as(Bits, 1) << @intCast(member);
            return set;
        }

        pub fn contains(set: @This(), n: usize) bool {
            return n < @bitSizeOf(Bits) and (set.bits >> @intCast(n)) & 1 != 0;
        }

        pub fn count(set: @This()) usize {
            return @popCount(set.bits);
        }

        /// The least member.
        pub fn first(set: @This()) ?u6 {
            return if (set.bits == 0) null else @intCast(@ctz(set.bits));
        }

        /// Takes out the least member: `while (copy.pop()) |member|` visits them all.
        pub fn pop(set: *@This()) ?u6 {
            const least = set.first() orelse return null;
            set.bits &= set.bits - 1;
            return least;
        }
    };
}

/// A cell of a grid, counted from 0.
pub fn XY(comptime Index: type, comptime width: u64, comptime height: u64) type {
    return extern struct {
        index: Index,

        /// Panics if the cell is off the grid.
        pub fn at(column: usize, row: usize) @This() {
            if (column >= width or row >= height) std.debug.panic("({d}, {d}) is off the grid", .{ column, row });
            return .{ .index = @intCast(row * width + column) };
        }

        pub fn x(cell: @This()) usize {
            return @intCast(@as(u64, cell.index) % width);
        }

        pub fn y(cell: @This()) usize {
            return @intCast(@as(u64, cell.index) / width);
        }
    };
}

/// A list's item that is a bool or an enum, and is stored in more than one byte.
pub fn Wide(comptime T: type, comptime size: usize) type {
    return extern struct { value: T align(size), padding: [size - 1]u8 = @splat(0) };
}
