// The probe of bot.go, in AssemblyScript.

import * as ludus from "./ludus";
import * as gl from "./ludus/gladiators";
import * as wb from "./ludus/water-balloon";
import * as wl from "./ludus/weakest-link";

const depth = ludus.param("depth", 3);

export { gladiators_v1 } from "./ludus/gladiators";
export { water_balloon_v1 } from "./ludus/water-balloon";
export { ludus_buffer, weakest_link_v1 } from "./ludus/weakest-link";

function put(values: f64[]): void {
  for (let i = 0; i < values.length; i++) ludus.log(reinterpret<u64>(values[i]).toString());
}

function putVotes(votes: wl.Vote[]): void {
  put([votes.length]);
  for (let i = 0; i < votes.length; i++) put([votes[i].turn, votes[i].voter, votes[i].target]);
}

function describe(t: wl.Turn): void {
  put([t.turn, t.smartness, t.pot, f64(t.tie == wl.Tie.RemoveSmarter)]);
  for (let player = 0; player < 11; player++) {
    put([f64(t.isIn(player))]);
    for (let turn = 0; turn < 8; turn++) put([t.voteOf(turn, player)]);
  }
  put([t.opponents().length]);
  put(t.opponents().map<f64>((player: i32) => f64(player)));
  putVotes(t.history());
  putVotes(t.lastVotes());
  putVotes(t.votesAgainstMe());
  put([t.myLastVote()]);
}

const timesChosen = new StaticArray<i32>(10);

function vote(t: wl.Turn): i32 {
  if (t.pot == 1000) describe(t);
  if (t.pot == 1001) {
    put([f64(ludus.random() >> 32), ludus.randomBelow(6), ludus.randomFloat()]);
    put([f64(ludus.fuel())]);
    put([f64(ludus.fuel())]);
  }
  if (t.pot == 1004) put([depth, ludus.param("greed", 0), ludus.param("unset", -2.5)]);
  if (t.pot == 1002) throw new Error(`no plan for seat ${t.smartness}`);
  if (t.pot == 1003) {
    console.log("through the console: π");
    trace("traced", 2, 1.5, 2.5);
    console.log(Math.random().toString());
  }
  const weight = new StaticArray<i32>(10);
  let votes = t.history();
  for (let i = 0; i < votes.length; i++) weight[votes[i].target] += 1;
  votes = t.lastVotes();
  for (let i = 0; i < votes.length; i++) weight[votes[i].target] += 2;
  votes = t.votesAgainstMe();
  for (let i = 0; i < votes.length; i++) weight[votes[i].voter] += 3;
  weight[t.myLastVote()] += 2;
  let choice = 0;
  let most = 0;
  const opponents = t.opponents();
  for (let i = 0; i < opponents.length; i++) {
    const player = opponents[i];
    const w = 1 + weight[player] + timesChosen[player] + ludus.randomBelow(8);
    if (w <= most) continue;
    choice = player;
    most = w;
  }
  timesChosen[choice] += 1;
  return choice;
}

class BalloonBot implements wb.Bot {
  stats(s: wb.Setup): wb.Stats {
    put([s.playerCount, s.steps, s.myIndex, wb.STAT_POINTS, wb.REACH_HEIGHT, wb.REACH_DISTANCE]);
    return new wb.Stats(1.5, 2.5, 3.5);
  }

  act(s: wb.State): wb.Action {
    const b = s.balloon;
    const players = s.players();
    put([players.length, s.steps, s.myIndex, s.step, b.x, b.y, b.height, b.vx, b.vy, b.vz]);
    for (let i = 0; i < players.length; i++) {
      const p = players[i];
      put([p.x, p.y, p.stats.speed, p.stats.strength, p.stats.luck]);
    }
    put([s.me.x, s.distanceTo(b.x, b.y), f64(s.inReach())]);
    return [wb.wait(), wb.move(1, 2), wb.hit(3, 4, 5), s.moveTowards(b.x, b.y)][s.step % 4];
  }
}

function step(f: gl.Field): gl.Direction {
  const c = f.champion;
  put([f.iteration, f.step, f.maxSteps, f64(f.towersMove), f.fatigue]);
  put([c.id, c.age, c.survivalProbability, c.expectedGenerations, c.emotionalIntelligence]);
  put([c.physicalCondition, c.upperBodyStrength, c.lowerBodyStrength, c.resistance]);
  put([f.me.x, f.me.y, f.me.resistance, f.opponent.x, f.opponent.y, f.opponent.resistance]);
  put([gl.Tower.None, gl.Tower.Plain, gl.Tower.Fire, gl.Tower.Explosive]);
  for (let i = 0; i < 100; i++) {
    const cell = new gl.Cell(i % 10, i / 10);
    put([f.tower(cell), f.cost(cell)]);
  }
  const route = [f.here()];
  for (let d = 0; d < 4; d++) {
    put([f64(f.isOpen(f.here().next(gl.DIRECTIONS[d])))]);
    route.push(f.here().next(gl.DIRECTIONS[d]));
  }
  for (let i = 0; i < f.maxSteps; i++) route.push(gl.EXIT);
  if (f.towersMove) gl.showRoute(route);
  return [gl.Direction.Stay, gl.Direction.Up, gl.Direction.Right, gl.Direction.Down, gl.Direction.Left][f.step % 5];
}

wl.play(vote);
wb.play(new BalloonBot());
gl.play(step);
