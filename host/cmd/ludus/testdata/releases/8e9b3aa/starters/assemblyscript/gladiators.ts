// A Gladiators bot. It walks the route that costs the least resistance, as if towers never moved.

import { Cell, DIRECTIONS, Direction, EXIT, Field, SIDE, play, showRoute } from "./ludus/gladiators";

export { gladiators_v1, ludus_buffer } from "./ludus/gladiators";

/** The best step from each cell. It is kept from move to move. */
const plan = new StaticArray<Direction>(SIDE * SIDE);

function step(field: Field): Direction {
  if (field.step == 0 || field.towersMove) replan(field);
  const route: Cell[] = [];
  let cell = field.here();
  while (plan[cell.index()] != Direction.Stay) {
    cell = cell.next(plan[cell.index()]);
    route.push(cell);
  }
  showRoute(route);
  return plan[field.here().index()];
}

/** Spreads out from the exit, and visits a cell again whenever it finds a cheaper way out. */
function replan(field: Field): void {
  const toExit = new StaticArray<f64>(SIDE * SIDE).fill(Infinity);
  toExit[EXIT.index()] = 0;
  plan.fill(Direction.Stay);
  const queue = [EXIT];
  for (let i = 0; i < queue.length; i++) {
    const cell = queue[i];
    const cost = field.cost(cell) + toExit[cell.index()];
    for (let d = 0; d < 4; d++) {
      const from = cell.next(DIRECTIONS[d]);
      if (field.isOpen(from) && cost < toExit[from.index()]) {
        toExit[from.index()] = cost;
        plan[from.index()] = DIRECTIONS[(d + 2) % 4]; // the opposite step
        queue.push(from);
      }
    }
  }
}

play(step);
