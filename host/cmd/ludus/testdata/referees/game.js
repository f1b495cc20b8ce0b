import { game } from "ludus";

game((match) => {
  const { type, share, strict, trumps, pace } = match.rules;
  match.record("rules", pace, { number: type, share, strict, seats: match.seats });
  for (let seat = 0; seat < match.seats; seat++) {
    const greeted = match.ask(seat, "greet") !== null;
    const hand = Array.from({ length: seat }, () => match.dice("deck", 1000));
    const bid = match.ask(seat, "bid", { trumps, hand });
    if (seat === 1) match.illegal(seat, "too low");
    match.record("bid", bid?.remark ?? "nothing", { greeted, hand, amount: bid?.amount ?? null });
  }
  return [-1, share, type];
});
