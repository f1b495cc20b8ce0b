import { fill, svg } from "../../render/report/web/dom.js";
import { clamp } from "../../render/report/web/numbers.js";
import { ofSeat, token } from "../../render/report/web/seats.js";
import { arrow, bearing, between, polar } from "../../render/report/web/shapes.js";
import { fitNames } from "./viewer-names.js";

/** @import { Point } from "../../render/report/web/shapes.js" */
/** @import { FaceOff, Replay, Turn } from "./viewer.js" */
/** @typedef {{centre: Point, places: Point[], radius: number, names: string[], width: number, font: string}} Layout */
/** @typedef {{state: "in" | "out" | "leaving" | "winner", remark?: string, at?: Point}} Player */

/** The share of an event's time that its movement takes. The rest shows the outcome. */
const moving = 0.4;

/**
 * @param {Replay} replay
 * @param {number} width
 * @param {number} height
 * @param {string} font of the names
 * @returns {Layout}
 */
function layOut({ seats }, width, height, font) {
  const narrow = width < 520;
  const centre = { x: width / 2, y: height / 2 + 4 };
  const across = Math.min(width / 2 - 50, height * 0.62);
  const places = seats.map((_, seat) => {
    const unit = polar({ x: 0, y: 0 }, (2 * Math.PI * seat) / seats.length - Math.PI / 2, 1);
    return { x: centre.x + unit.x * across, y: centre.y + unit.y * (height / 2 - 62) };
  });
  return { centre, places, radius: narrow ? 16 : 21, names: seats.map(({ bot }) => bot), width, font };
}

/**
 * Each seat's token, with its name and a remark on the side away from the arrows.
 * @param {Layout} layout
 * @param {Player[]} players
 */
function contestants(layout, players) {
  const { centre, places, radius, names } = layout;
  const seats = players.map(({ remark, at }, seat) => {
    const { x, y } = at ?? places[seat];
    const offsets = y < centre.y - radius ? [-radius - 25, -radius - 11] : [radius + 20, radius + 34];
    // A name without a remark stays next to its token.
    const used = remark ? offsets : [offsets[offsets[0] < 0 ? 1 : 0]];
    return { name: names[seat], token: { x, y }, baselines: used.map((offset) => y + offset) };
  });
  return fitNames(seats, layout).map((name, seat) => {
    const [{ state, remark }, { token: at, baselines }] = [players[seat], seats[seat]];
    return svg(
      "g",
      ofSeat(seat, `contestant ${state}`),
      (state === "leaving" || state === "winner") &&
        svg("circle", { class: "halo", cx: at.x, cy: at.y, r: radius + 4 }),
      token(seat, at, radius),
      svg("text", { class: "name", x: name.x, y: baselines[0] }, name.text),
      remark && svg("text", { class: "remark", x: at.x, y: baselines[1] }, remark),
    );
  });
}

/**
 * The course of a vote. It bends, so that two votes for each other do not overlap.
 * @param {Layout} layout
 * @param {number} seat
 * @param {number} target
 */
function course({ centre, places, radius }, seat, target) {
  const shares = Array.from({ length: 61 }, (_, i) => i / 60);
  const [from, to] = [places[seat], places[target]];
  if (seat === target) {
    const inward = bearing(from, centre);
    const middle = polar(from, inward, radius * 1.7);
    return shares.map((share) => polar(middle, inward + (share - 0.5) * 4.6, radius * 0.7));
  }
  const bend = polar(between(between(from, to, 0.5), centre, 0.3), bearing(from, to) + Math.PI / 2, radius);
  const start = polar(from, bearing(from, bend), radius);
  const end = polar(to, bearing(to, bend), radius + 7);
  return shares.map((share) => between(between(start, bend, share), between(bend, end, share), share));
}

/**
 * @param {Layout} layout
 * @param {Turn} turn
 * @param {number} moved from 0 to 1
 */
function voting(layout, { votes, removed, tied }, moved) {
  const counted = moved === 1;
  const arrows = votes.map((vote, seat) => {
    if (vote === 0) return false;
    const path = course(layout, seat, vote - 1);
    return arrow(path.slice(0, Math.max(2, Math.ceil(moved * path.length))), 11, {
      ...ofSeat(seat, counted && vote === removed ? "vote carried" : "vote"),
      "aria-label": `${seat + 1} votes for ${vote}`,
    });
  });
  /** @type {Player[]} */
  const players = votes.map((vote, seat) => {
    if (vote === 0) return { state: "out" };
    const against = votes.filter((other) => other === seat + 1).length;
    if (!counted || against === 0) return { state: "in" };
    const tally = against === 1 ? "1 vote" : `${against} votes`;
    if (seat + 1 !== removed) return { state: "in", remark: tally };
    return { state: "leaving", remark: tied ? "leaves on a tie" : `${tally}, leaves` };
  });
  return [...arrows, ...contestants(layout, players)];
}

/**
 * The finalists step into the middle, under a bar of their odds.
 * @param {Layout} layout
 * @param {FaceOff} faceOff
 * @param {number} moved from 0 to 1
 */
function duel(layout, { finalists, winner, pot }, moved) {
  const { centre, places, width } = layout;
  const reach = Math.min(width * 0.15, 90);
  /** @type {Player[]} */
  const players = places.map((place, seat) => {
    const side = finalists.indexOf(seat + 1);
    if (side < 0) return { state: "out" };
    const at = between(place, { x: centre.x + (side ? reach : -reach), y: centre.y }, moved);
    const won = moved === 1 && seat + 1 === winner;
    return won ? { state: "winner", remark: `wins ${pot}`, at } : { state: "in", at };
  });
  const total = finalists[0] + finalists[1];
  const odds = finalists.flatMap((smartness, side) => {
    const length = (2 * reach * smartness) / total - 1;
    const x = side ? centre.x + reach - length : centre.x - reach;
    const label = { class: "odds", x: centre.x + (side ? reach : -reach), y: centre.y - 54 };
    return [
      svg("rect", { ...ofSeat(smartness - 1, "chance"), x, y: centre.y - 47, width: length, height: 8, rx: 3 }),
      svg("text", label, `${Math.round((100 * smartness) / total)}%`),
    ];
  });
  const heading = svg("text", { class: "remark", x: centre.x, y: centre.y - 54 }, "chance");
  return [...contestants(layout, players), svg("g", { opacity: moved }, heading, ...odds)];
}

/**
 * @param {SVGSVGElement} ring
 * @param {Replay} replay
 * @param {number} index
 * @param {number} progress
 */
export function drawRing(ring, replay, index, progress) {
  const height = clamp(ring.clientWidth, 400, 460);
  ring.setAttribute("height", String(height));
  const { fontSize, fontFamily } = getComputedStyle(ring);
  const layout = layOut(replay, ring.clientWidth, height, `600 ${fontSize} ${fontFamily}`);
  const { type, data } = replay.events[index];
  const moved = Math.min(1, progress / moving);
  fill(ring, ...(type === "turn" ? voting(layout, data, moved) : duel(layout, data, moved)));
}
