// The probe of bot.go, in JavaScript. A test adds a call of start.

import * as ludus from "ludus";
import * as gl from "ludus/gladiators";
import * as wb from "ludus/water-balloon";
import * as wl from "ludus/weakest-link";

/** @param {(number | boolean | null)[]} values */
function put(...values) {
  for (const bits of new BigUint64Array(Float64Array.from(values, Number).buffer)) ludus.log(String(bits));
}

/** @param {wl.Turn} t */
function describe(t) {
  put(t.turn, t.smartness, t.pot, t.tie === "remove-smarter");
  for (let player = 0; player < 11; player++) {
    put(t.isIn(player));
    for (let turn = 0; turn < 8; turn++) put(t.voteOf(turn, player));
  }
  put(t.opponents().length, ...t.opponents());
  for (const votes of [t.history(), t.lastVotes(), t.votesAgainstMe()]) {
    put(votes.length, ...votes.flatMap((v) => [v.turn, v.voter, v.target]));
  }
  put(t.myLastVote());
}

/** @param {wl.Turn} t */
function giveUp(t) {
  throw new Error(`no plan for seat ${t.smartness}`);
}

const depth = ludus.param("depth", 3);
const timesChosen = Array(10).fill(0);

/** @param {wl.Turn} t */
function vote(t) {
  if (t.pot === 1000) describe(t);
  if (t.pot === 1001) {
    put(Number(ludus.random() >> 32n), ludus.randomBelow(6), ludus.randomFloat(), ludus.fuel(), ludus.fuel());
  }
  if (t.pot === 1004) put(depth, ludus.param("greed", 0), ludus.param("unset", -2.5));
  if (t.pot === 1002) giveUp(t);
  const weight = Array(10).fill(0);
  for (const v of t.history()) weight[v.target] += 1;
  for (const v of t.lastVotes()) weight[v.target] += 2;
  for (const v of t.votesAgainstMe()) weight[v.voter] += 3;
  weight[t.myLastVote() ?? 0] += 2;
  const weights = t.opponents().map((player) => weight[player] + timesChosen[player] + ludus.randomBelow(8));
  const choice = t.opponents()[weights.indexOf(Math.max(...weights))];
  timesChosen[choice] += 1;
  return choice;
}

/** @type {wb.Bot} */
const balloonBot = {
  stats(s) {
    put(s.player_count, s.steps, s.my_index, wb.STAT_POINTS, wb.REACH_HEIGHT, wb.REACH_DISTANCE);
    return { speed: 1.5, strength: 2.5, luck: 3.5 };
  },

  act(s) {
    const b = s.balloon;
    put(s.players.length, s.steps, s.my_index, s.step, b.x, b.y, b.height, b.vx, b.vy, b.vz);
    for (const p of s.players) put(p.x, p.y, p.stats.speed, p.stats.strength, p.stats.luck);
    put(s.me().x, s.distanceTo(b.x, b.y), s.inReach());
    return [wb.wait(), wb.move(1, 2), wb.hit(3, 4, 5), s.moveTowards(b.x, b.y)][s.step % 4];
  },
};

/**
 * @param {gl.Field} f
 * @returns {gl.Direction}
 */
function step(f) {
  const c = f.champion;
  put(f.iteration, f.step, f.max_steps, f.towers_move, f.fatigue);
  put(c.id, c.age, c.survival_probability, c.expected_generations, c.emotional_intelligence);
  put(c.physical_condition, c.upper_body_strength, c.lower_body_strength, c.resistance);
  put(f.me.x, f.me.y, f.me.resistance, f.opponent.x, f.opponent.y, f.opponent.resistance);
  /** @type {gl.Tower[]} */
  const kinds = ["none", "plain", "fire", "explosive"];
  put(...kinds.keys());
  for (let i = 0; i < 100; i++) {
    const cell = new gl.Cell(i % 10, Math.floor(i / 10));
    put(kinds.indexOf(f.towers.flat()[cell.index()]), f.cost(cell));
  }
  const around = gl.DIRECTIONS.map((direction) => f.here().next(direction));
  put(...around.map((cell) => f.isOpen(cell)));
  if (f.towers_move) gl.showRoute([f.here(), ...around, ...Array(f.max_steps).fill(gl.EXIT)]);
  return gl.DIRECTIONS[(f.step % 5) - 1] ?? "stay";
}

/** @param {string} name */
export function start(name) {
  if (name === "weakest_link_v1") wl.bot(vote);
  if (name === "water_balloon_v1") wb.bot(balloonBot);
  if (name === "gladiators_v1") gl.bot(step);
}
