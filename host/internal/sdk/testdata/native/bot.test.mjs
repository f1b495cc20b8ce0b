import assert from "node:assert";
import { readFileSync } from "node:fs";
import { start } from "./ludus/testing.mjs";

const bot = start("fox.wasm", { seed: 7, fuel: 5000, params: { set: 2 } });
const { draw, readings, params } = bot.exports;
assert.deepEqual([draw(), readings(), params()], [7191089600892374487n, 999, 5.25]);
assert.equal(bot.move(readFileSync("turn.bin")).readInt32LE(), 7);
console.log("passed");
