// Cooperates first, and then does what the other did last.
import { bot } from "ludus";

bot(({ theirs }) => theirs);
