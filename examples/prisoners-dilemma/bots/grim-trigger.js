// Cooperates until the other defects, and never again.
import { bot } from "ludus";

let betrayed = false;

bot(({ theirs }) => {
  betrayed ||= theirs === "defect";
  return betrayed ? "defect" : "cooperate";
});
