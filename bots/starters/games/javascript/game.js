import { game } from "ludus";

game((match) => {
  let stones = match.rules.stones;
  for (let seat = match.random.below(2); ; seat = 1 - seat) {
    let count = match.ask(seat, "take", { stones })?.count ?? 1; // the reply is null after a fault
    if (count < 1 || count > Math.min(3, stones)) {
      match.illegal(seat, "take 1 to 3, and no more than are left");
      count = 1;
    }
    stones -= count;
    match.record("take", `{${seat}} takes ${count}, leaving ${stones}`, { stones }); // {0} is the bot in seat 0
    if (stones === 0) return seat === 0 ? [1, 0] : [0, 1];
  }
});
