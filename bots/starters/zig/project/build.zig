const std = @import("std");

pub fn build(b: *std.Build) void {
    const bot = b.addExecutable(.{
        .name = "bot",
        .root_module = b.createModule(.{
            .root_source_file = b.path("bot.zig"),
            .target = b.resolveTargetQuery(.{ .cpu_arch = .wasm32, .os_tag = .wasi }),
            // ReleaseFast spends less fuel, but no longer catches overflows and bad indices.
            .optimize = .ReleaseSafe,
            // Traps and fuel profiles take function names from the module.
            .strip = false,
        }),
    });
    bot.root_module.addAnonymousImport("ludus", .{ .root_source_file = b.path("ludus/ludus.zig") });
    bot.wasi_exec_model = .reactor;
    bot.entry = .disabled;
    bot.rdynamic = true;
    // Raise this if deep recursion or a large local array ends in an out-of-bounds trap.
    bot.stack_size = 64 * 1024;
    b.installArtifact(bot);
}
