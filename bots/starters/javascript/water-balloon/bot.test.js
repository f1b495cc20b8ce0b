import assert from "node:assert/strict";
import test from "node:test";
import { hit, State } from "ludus/water-balloon";
import { strategy } from "./bot.js";

test("spikes a balloon in reach", () => {
  const me = { x: 0, y: 0, stats: { speed: 4, strength: 1, luck: 5 } };
  const state = State.from({ players: [me], balloon: { x: 1, y: 1, height: 8 } });
  assert.deepEqual(strategy.act(state), hit(0, 0, -1));
});
