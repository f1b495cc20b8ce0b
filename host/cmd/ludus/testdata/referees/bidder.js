// Repeats its message in its remark. It crashes if its hand is empty.
import { bot } from "ludus";

bot({
  greet: () => ({}),
  /** @param {{ hand: number[] }} message */
  bid: (message) => ({ amount: -message.hand.reduce((a, b) => a + b), remark: `${JSON.stringify(message)}\\é\n` }),
});
