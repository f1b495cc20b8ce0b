// The referee of examples/turf, in JavaScript.
import { game } from "ludus";

const wall = 3;
const steps = { stay: [0, 0], north: [0, -1], east: [1, 0], south: [0, 1], west: [-1, 0] };

game((match) => {
  const rows = match.case.text.trim().split("\n");
  const board = rows.map((row) => Uint8Array.from(row, (cell) => (cell === "#" ? wall : 0)));
  const floor = rows.flatMap((row, y) => [...row].flatMap((cell, x) => (cell === "#" ? [] : [[x, y]])));
  const painters = [0, 1, 2, 3].map((seat) => floor.find(([x, y]) => rows[y][x] === String(seat)));
  const own = painters.map((_, seat) => ({ seat }));
  match.record("start", `The map is ${match.case.name}`, { rows, painters });
  for (let turn = 0; turn < match.rules.turns; turn++) {
    for (const [seat, reply] of match.askAll("move", own, { turn, painters, board }).entries()) {
      const [x, y] = steps[reply?.step ?? "stay"].map((step, axis) => step + painters[seat][axis]);
      if ((board[y]?.[x] ?? wall) !== wall) painters[seat] = [x, y];
    }
    const isMet = ([x, y], seat) => painters.some((other, i) => (i + seat) % 2 && other[0] === x && other[1] === y);
    const changes = painters.flatMap((at, seat) => (isMet(at, seat) ? [] : [[...at, 1 + (seat % 2)]]));
    for (let i = 0; i < match.rules.rain; i++) changes.push([...floor[match.dice("rain", floor.length)], 0]);
    for (const [x, y, colour] of changes) board[y][x] = colour;
    match.record("turn", `Turn ${turn + 1}`, { painters, changes });
  }
  const paint = [1, 2].map((colour) => board.reduce((sum, row) => sum + row.filter((c) => c === colour).length, 0));
  return painters.map((_, seat) => (paint[0] + paint[1] > 0 ? paint[seat % 2] / (paint[0] + paint[1]) : 0.5));
});
