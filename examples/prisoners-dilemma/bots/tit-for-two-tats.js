// Defects only after two defections in a row.
import { bot } from "ludus";

let inARow = 0;

bot(({ theirs }) => {
  inARow = theirs === "defect" ? inARow + 1 : 0;
  return inARow >= 2 ? "defect" : "cooperate";
});
