// Always rides to the nearest parcel's door.
import { bot } from "ludus";

bot((/** @type {{ parcels: { x: number, y: number }[] }} */ { parcels }) => {
  const [route, left] = [/** @type {number[]} */ ([]), [...parcels.keys()]];
  let at = { x: 0, y: 0 };
  const distance = (/** @type {number} */ i) => Math.abs(parcels[i].x - at.x) + Math.abs(parcels[i].y - at.y);
  while (left.length > 0) {
    const next = left.reduce((best, i) => (distance(i) < distance(best) ? i : best));
    route.push(...left.splice(left.indexOf(next), 1));
    at = parcels[next];
  }
  return { route };
});
