// Events say what changed. A frame says all that there is to see. Cell (x, y) is 10y + x.

/** @typedef {{cell: number, kind: "plain" | "fire" | "explosive", damage: number, range: number}} Tower */
/**
 * @typedef {object} Iteration
 * @property {number} iteration
 * @property {boolean} towers_move
 * @property {Tower[]} towers
 * @property {number} new_towers at the end of the list
 * @property {Record<string, number>[]} champions
 * @property {Record<string, number>[]} populations
 */
/** @typedef {{cell: number, resistance: number, stepped: boolean, damage: number, shot_by?: number[], plan?: number[]}} Walker */
/** @typedef {{step: number, walkers: Walker[], towers?: number[]}} Step */
/**
 * @typedef {{type: "iteration", data: Iteration} | {type: "step", data: Step} |
 *   {type: "crossing", data: {outcomes: string[]}} | {type: "result", data: unknown}} Event
 */
/** @typedef {import("../../render/report/web/replay.js").Replay<Event, {fatigue: number}>} Replay */

/**
 * @typedef {object} Side
 * @property {number[]} walked cells, from the entrance to where the champion is
 * @property {boolean} stepped in this frame
 * @property {number[]} plan
 * @property {number[]} shotBy indexes of towers
 * @property {number} damage that they did
 * @property {number} before the resistance of the frame before
 * @property {number} resistance
 * @property {string} state
 */

/**
 * @typedef {object} Frame
 * @property {Event["type"]} type
 * @property {Iteration} iteration
 * @property {number} step
 * @property {(Tower & {from: number, next: number})[]} towers with their cells in the frames before and after.
 *   A step shows them where they shot from, which is also what the bots planned by; they move as the next frame begins.
 * @property {Side[]} sides
 */

export const entrance = 0;
export const exit = 99;

/**
 * @param {Iteration} iteration
 * @returns {Frame}
 */
function opening(iteration) {
  return {
    type: "iteration",
    iteration,
    step: 0,
    towers: iteration.towers.map((tower) => ({ ...tower, from: tower.cell, next: tower.cell })),
    sides: iteration.champions.map(({ resistance }) => ({
      walked: [entrance],
      stepped: false,
      plan: [],
      shotBy: [],
      damage: 0,
      before: resistance,
      resistance,
      state: "ready",
    })),
  };
}

/**
 * @param {Side} side
 * @param {Walker} walker
 * @returns {Side}
 */
function walk(side, { cell, resistance, stepped, damage, shot_by = [], plan = [] }) {
  const standing = cell === exit ? "arrived" : "walking";
  return {
    walked: stepped ? [...side.walked, cell] : side.walked,
    stepped,
    plan,
    shotBy: shot_by,
    damage,
    before: side.resistance,
    resistance,
    state: resistance > 0 ? standing : "fell",
  };
}

/**
 * @param {Frame} last
 * @param {Event} event
 * @returns {Frame}
 */
function advance(last, event) {
  if (event.type === "iteration") return opening(event.data);
  const moved = event.type === "step" ? event.data.towers : undefined;
  const towers = last.towers.map((tower, i) => ({
    ...tower,
    from: tower.cell,
    cell: tower.next,
    next: moved?.[i] ?? tower.next,
  }));
  if (event.type === "step") {
    const { step, walkers } = event.data;
    return { ...last, type: "step", step, towers, sides: last.sides.map((side, seat) => walk(side, walkers[seat])) };
  }
  const sides = last.sides.map((side, seat) => ({
    ...side,
    stepped: false,
    plan: [],
    shotBy: [],
    damage: 0,
    before: side.resistance,
    state: event.type === "crossing" ? event.data.outcomes[seat] : side.state,
  }));
  return { ...last, type: event.type, towers, sides };
}

/** @param {Replay} replay */
export function framesOf({ events }) {
  /** @type {Frame[]} */
  const frames = [];
  for (const event of events) frames.push(advance(frames[frames.length - 1], event));
  return frames;
}
