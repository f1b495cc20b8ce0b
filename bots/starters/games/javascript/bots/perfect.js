// Leaves a multiple of four, if it can.
import { bot } from "ludus";

bot(({ stones }) => stones % 4 || 1);
