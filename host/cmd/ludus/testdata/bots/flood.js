// flood.py, in JavaScript.

import { bot } from "ludus";

const SIDE = 32;
const STEPS = [
  [1, 0],
  [-1, 0],
  [0, 1],
  [0, -1],
];

function flood() {
  const distance = Array.from({ length: SIDE }, () => Array(SIDE).fill(-1));
  distance[0][0] = 0;
  const queue = [{ x: 0, y: 0 }];
  for (const from of queue) {
    for (const step of STEPS) {
      const x = from.x + step[0];
      const y = from.y + step[1];
      if (x >= 0 && x < SIDE && y >= 0 && y < SIDE && distance[y][x] < 0) {
        distance[y][x] = distance[from.y][from.x] + 1;
        queue.push({ x, y });
      }
    }
  }
  return distance;
}

bot((message) => {
  if (flood()[SIDE - 1][SIDE - 1] !== 2 * (SIDE - 1)) throw new Error("the flood went wrong");
  if (message.smartness) return message.players[0];
  if (message.towers) return "stay";
  return message.kind === "setup" ? { speed: 1, strength: 1, luck: 1 } : "wait";
});
