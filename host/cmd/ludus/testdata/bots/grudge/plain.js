const grudge = Array(10).fill(0);
const nextLine = /** @type {any} */ (globalThis).readline;

for (let line = nextLine(); line !== null; line = nextLine()) {
  const turn = JSON.parse(line);
  for (const [i, target] of (turn.votes.at(-1) ?? []).entries()) grudge[i + 1] += Number(target === turn.smartness);
  const lean = turn.pot + turn.turn + Number(turn.tie === "remove-smarter");
  /** @type {number[]} */
  const players = turn.players;
  const weights = players.map((p) => (p === turn.smartness ? -1 : 3 * grudge[p] + ((p * lean) % 5)));
  console.log(JSON.stringify({ vote: players[weights.indexOf(Math.max(...weights))] }));
}
