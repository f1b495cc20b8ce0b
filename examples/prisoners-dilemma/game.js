import { game } from "ludus";

/** @typedef {"cooperate" | "defect"} Move */

/** A bot's points, by its own move and then the other's. */
const payoff = { cooperate: { cooperate: 3, defect: 0 }, defect: { cooperate: 5, defect: 1 } };
const opposite = /** @type {const} */ ({ cooperate: "defect", defect: "cooperate" });

game((match) => {
  const { turns, noise } = match.rules;
  const scores = [0, 0];
  /** @type {Move[]} */
  let moves = ["cooperate", "cooperate"];
  for (let turn = 0; turn < turns; turn++) {
    const views = [0, 1].map((seat) => ({ turn, mine: moves[seat], theirs: moves[1 - seat], noise }));
    const replies = match.askAll("choose", views);
    /** @type {Move[]} */
    const meant = [0, 1].map((seat) => replies[seat]?.move ?? "cooperate");
    moves = meant.map((move) => (noise > 0 && match.random.float() < noise ? opposite[move] : move));
    const told = moves.map((move, seat) => {
      scores[seat] += payoff[move][moves[1 - seat]];
      return `{${seat}} ${move}s${move === meant[seat] ? "" : " by mistake"}`;
    });
    match.record("turn", `${told.join(", ")}: ${scores.join(" to ")}`, { moves, scores });
  }
  return scores;
});
