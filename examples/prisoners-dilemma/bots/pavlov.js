// Win-stay, lose-shift: repeats a move that earned 3 or 5, and changes one that earned less.
import { bot } from "ludus";

bot(({ mine, theirs }) => (mine === theirs ? "cooperate" : "defect"));
