// Takes any number that is allowed.
import { bot, randomBelow } from "ludus";

bot(({ stones }) => 1 + randomBelow(Math.min(3, stones)));
