// A Gladiators bot. It walks the route that costs the least resistance, as if towers never moved.

import { bot, Cell, DIRECTIONS, type Direction, EXIT, type Field, SIDE, showRoute } from "ludus/gladiators";

// The top level runs once, before all matches, so tables belong here. These go by a cell's index.
const CELLS = Array.from({ length: SIDE * SIDE }, (_, i) => new Cell(i % SIDE, Math.floor(i / SIDE)));
const WAYS_IN = CELLS.map((cell) =>
  DIRECTIONS.map((out, i) => ({ from: cell.next(out), step: DIRECTIONS[(i + 2) % 4] }))
    .filter(({ from }) => from.onField())
    .map(({ from, step }) => ({ from: from.index(), step })),
);

/** The best step from each cell. It is kept from move to move. */
const plan: Direction[] = CELLS.map(() => "stay");

export const step = bot((field: Field): Direction => {
  if (field.step === 0 || field.towers_move) replan(field);
  const route: Cell[] = [];
  for (let cell = field.here(); plan[cell.index()] !== "stay"; route.push(cell)) {
    cell = cell.next(plan[cell.index()]);
  }
  showRoute(route);
  return plan[field.here().index()];
});

/** Spreads out from the exit, and visits a cell again whenever it finds a cheaper way out. */
function replan(field: Field): void {
  const toExit = new Float64Array(CELLS.length).fill(Infinity);
  toExit[EXIT.index()] = 0;
  plan.fill("stay");
  const queue = [EXIT.index()];
  for (const cell of queue) {
    const cost = field.cost(CELLS[cell]) + toExit[cell];
    for (const way of WAYS_IN[cell]) {
      if (cost < toExit[way.from] && field.isOpen(CELLS[way.from])) {
        toExit[way.from] = cost;
        plan[way.from] = way.step;
        queue.push(way.from);
      }
    }
  }
}
