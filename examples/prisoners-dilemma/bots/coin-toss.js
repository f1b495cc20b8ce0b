// Cooperates half of the time.
import { bot } from "ludus";

bot(() => (Math.random() < 0.5 ? "cooperate" : "defect"));
