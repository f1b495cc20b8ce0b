// Write Ludus bots in JavaScript. This is a whole bot:
//
//     import { bot } from "ludus";
//
//     bot((turn) => {
//       console.log("pot:", turn.pot); // goes to the log
//       return Math.max(...turn.players.filter((p) => p !== turn.smartness));
//     });
//
// That works for any game. "ludus/weakest-link", "ludus/water-balloon" and "ludus/gladiators" each have a
// bot of their own, whose messages have types and helpers. "ludus/testing" is for unit tests.
//
// Variables last from move to move, and every match starts from the state that the script's top level left.

export { fuel, log, random, randomBelow, randomFloat } from "./host.js";
export { bot, handle, Message } from "./loop.js";
