
const expect = @import("std").testing.expect;

test "saved messages" {
    const message = ludus.testing.message;
    var bot: Bot = .{};
    try expect(bot.vote(&message(ludus.weakest_link.Turn, @embedFile("turn.bin"))) == 7);
    try expect(message(ludus.water_balloon.Setup, @embedFile("setup.bin")).steps == 50);
    const state = message(ludus.water_balloon.State, @embedFile("state.bin"));
    try expect(state.players.len == 2 and state.me().x == 12 and !state.inReach());
    const field = message(ludus.gladiators.Field, @embedFile("field.bin"));
    try expect(field.here().y == 15 and field.cost(.{ .x = 3, .y = 8 }) == 10);
}

test "stand-ins" {
    ludus.testing.seed(7);
    try expect(ludus.random.int(u64) == 7191089600892374487);
    var readings: u32 = 0;
    while (ludus.fuel() > 0) readings += 1;
    ludus.testing.refuel(5000);
    try expect(readings == 999 and ludus.fuel() == 4995);
    ludus.testing.setParam("set", 2);
    try expect(ludus.param("set", 0) == 2 and ludus.param("outside", 0) == 0.25 and ludus.param("unset", 3) == 3);
}
