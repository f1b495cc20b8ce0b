// Trusts nobody.
import { bot } from "ludus";

bot(() => "defect");
