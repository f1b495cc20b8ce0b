import assert from "node:assert/strict";
import test from "node:test";
import { Field } from "ludus/gladiators";
import { step } from "./bot.js";

test("walks round a tower", () => {
  const field = new Field();
  field.towers[0][1] = "plain";
  assert.equal(step(field), "down");
});
