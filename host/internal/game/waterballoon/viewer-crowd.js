// Finds room for the players' tokens, so that each can be read in any crowd.

import { clamp } from "../../render/report/web/numbers.js";
import { polar } from "../../render/report/web/shapes.js";

/** @import { Point } from "../../render/report/web/shapes.js" */

export const tokenRadius = 10;
/** The points of a burst stand beside the token, each in a slot of this width. */
export const slotWidth = 24;
/** What others keep clear of a token with points, so that those are nearest to their own. */
const berth = 6;
const mostRounds = 60;

/**
 * Pushes tokens apart, and keeps them in the picture.
 * @param {Point[]} feet where the players stand
 * @param {number[]} slots how many each has to its right
 * @param {{width: number, height: number}} size of the picture
 */
export function part(feet, slots, { width, height }) {
  // Players on one spot need some direction to part in.
  const tokens = feet.map((foot, seat) => polar(foot, 2.4 * seat, 0.5));
  const tails = slots.map((count) => count * slotWidth);
  const radii = slots.map((count) => tokenRadius + (count > 0 ? berth : 0));
  const edge = tokenRadius + 3;

  for (let round = 0, worst = Infinity; round < mostRounds && worst > 0.5; round++) {
    worst = 0;
    for (let a = 0; a < tokens.length; a++) {
      for (let b = 0; b < a; b++) {
        // Each is a level line with round ends. This is the shortest way from a's to b's.
        const apart = tokens[b].x - tokens[a].x;
        const [x, y] = [apart - clamp(apart, -tails[b], tails[a]), tokens[b].y - tokens[a].y || 0.01 * (a - b)];
        const distance = Math.sqrt(x * x + y * y);
        const overlap = radii[a] + radii[b] - distance;
        if (overlap <= 0) continue;
        worst = Math.max(worst, overlap);
        const push = overlap / distance / 2;
        tokens[a] = { x: tokens[a].x - push * x, y: tokens[a].y - push * y };
        tokens[b] = { x: tokens[b].x + push * x, y: tokens[b].y + push * y };
      }
    }
    tokens.forEach(({ x, y }, seat) => {
      // Tokens held on one line could never pass each other, so each has an edge slightly its own.
      const own = edge + (seat % 7) / 4;
      tokens[seat] = { x: clamp(x, own, width - own - tails[seat]), y: clamp(y, own, height - own) };
    });
  }
  return tokens;
}
