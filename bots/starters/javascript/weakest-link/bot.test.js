import assert from "node:assert/strict";
import test from "node:test";
import { Turn } from "ludus/weakest-link";
import { vote } from "./bot.js";

test("removes the weakest", () => {
  assert.equal(vote(Turn.from({ smartness: 4 })), 1);
});
