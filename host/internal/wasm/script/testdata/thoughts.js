// The same work as thoughts.py and thoughts.c. Each line of stdin names a piece.
const SIDE = 32;
const STEPS = [
  [1, 0],
  [-1, 0],
  [0, 1],
  [0, -1],
];

function fill() {
  const distance = new Array(SIDE * SIDE).fill(-1);
  distance[0] = 0;
  const queue = [0];
  for (const cell of queue) {
    const x = cell % SIDE;
    const y = Math.floor(cell / SIDE);
    for (const step of STEPS) {
      const nx = x + step[0];
      const ny = y + step[1];
      if (nx >= 0 && nx < SIDE && ny >= 0 && ny < SIDE && distance[ny * SIDE + nx] < 0) {
        distance[ny * SIDE + nx] = distance[cell] + 1;
        queue.push(ny * SIDE + nx);
      }
    }
  }
  return distance.at(-1);
}

/** @param {number} stones @returns {number} */
function negamax(stones) {
  let best = -1;
  for (let take = 1; take <= 3 && take <= stones; take++) best = Math.max(best, -negamax(stones - take));
  return best;
}

const NUMBERS = Int32Array.from({ length: 1000 }, (_, i) => (i * 7919) % 1009);

/** @type {Record<string, () => number>} */
const thoughts = { fill, search: () => negamax(13), order: () => NUMBERS.toSorted()[500] };
const { readline } = /** @type {any} */ (globalThis);
for (let line = readline(); line !== null; line = readline()) console.log(thoughts[line]());
