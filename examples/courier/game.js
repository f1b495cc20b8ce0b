// The referee of Courier. rules.md has the rules.
import { game } from "ludus";

const bicycle = 50;

game((match) => {
  const lines = match.case.text.trim().split("\n"); // each has a parcel's x, y and weight
  const parcels = lines.map((line) => line.trim().split(/\s+/).map(Number)).map(([x, y, weight]) => ({ x, y, weight }));
  const listed = [...parcels.keys()];

  /** @type {number[]} */
  let route = match.ask(0, "plan", { parcels })?.route ?? listed;
  if (route.length !== parcels.length || !listed.every((index) => route.includes(index))) {
    match.illegal(0, "the route must name each parcel once");
    route = listed;
  }

  const depot = { x: 0, y: 0, weight: 0 };
  let [at, cost, load] = [depot, 0, parcels.reduce((sum, parcel) => sum + parcel.weight, bicycle)];
  for (const to of [...route.map((index) => parcels[index]), depot]) {
    cost += load * (Math.abs(to.x - at.x) + Math.abs(to.y - at.y));
    match.record("ride", `{0} rides to (${to.x}, ${to.y}) with a load of ${load}`, { scores: [cost] });
    [at, load] = [to, load - to.weight];
  }
  return [cost];
});
