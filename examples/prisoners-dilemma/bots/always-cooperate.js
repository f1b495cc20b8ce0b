// Trusts everyone.
import { bot } from "ludus";

bot(() => "cooperate");
