// Write Ludus bots in JavaScript. This is a whole bot:
//
//     import { bot } from "ludus";
//
//     bot((turn) => {
//       console.log("pot:", turn.pot); // goes to the log
//       return Math.max(...turn.players.filter((p) => p !== turn.smartness));
//     });
//
// That works for any game. The messages of the built-in games also have helpers, which "ludus/weakest-link",
// "ludus/water-balloon" and "ludus/gladiators" describe. Each of those has a bot of its own, with types.
// "ludus/testing" is for unit tests.
//
// Variables last from move to move, and every match starts from the state that the script's top level left.

import "./gladiators.js";
import "./water-balloon.js";
import "./weakest-link.js";

export { fuel, log, param, random, randomBelow, randomFloat } from "./host.js";
export { arrays, bot, handle, Message, recognise } from "./loop.js";
export { game, Match } from "./referee.js";
export { restore } from "./restore.js";
