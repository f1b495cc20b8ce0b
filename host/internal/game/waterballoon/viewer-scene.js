import { points, svg } from "../../render/report/web/dom.js";
import { clamp, figure, ticks } from "../../render/report/web/numbers.js";
import { ofSeat, token } from "../../render/report/web/seats.js";
import { arrow, bearing, polar, star } from "../../render/report/web/shapes.js";
import { part, slotWidth, tokenRadius } from "./viewer-crowd.js";
import { onGround } from "./viewer-flight.js";

/** @import { Point } from "../../render/report/web/shapes.js" */
/** @import { Camera } from "./viewer-camera.js" */
/** @import { Flight, Moment, Place } from "./viewer-flight.js" */

/** A hit counts within this distance of a balloon that is no higher than this. */
const reach = { distance: 4, height: 10 };
/** How many steps each thing stays in view. */
const lasts = { splash: 24, points: 3, hit: 2 };
const worth = { soaking: -4, lastHit: 3 };

/**
 * @param {Camera} camera
 * @param {Place[]} places
 * @param {string} classes
 */
function line(camera, places, classes) {
  return svg("polyline", { class: classes, points: points(places.map(camera.project)) });
}

/**
 * A shape that lies on the ground.
 * @param {Camera} camera
 * @param {Point} centre
 * @param {(angle: number) => number} radius
 * @param {import("../../render/report/web/dom.js").Attributes} attributes
 */
function patch(camera, centre, radius, attributes) {
  const angles = Array.from({ length: 72 }, (_, i) => (i * Math.PI) / 36);
  const outline = angles.map((angle) => camera.project(onGround(polar(centre, angle, radius(angle)))));
  return svg("polygon", { ...attributes, points: points(outline) });
}

/**
 * A disc of lawn, with a grid that is fixed to the ground so that the camera's movement shows.
 * @param {Camera} camera
 */
function lawn(camera) {
  const { focus, ground, radius } = camera;
  const grid = /** @type {const} */ (["x", "y"]).flatMap((axis) =>
    ticks(focus[axis] - ground, focus[axis] + ground, (10 * ground) / radius).map((value) => {
      const other = axis === "x" ? "y" : "x";
      const half = Math.sqrt(Math.max(0, ground ** 2 - (value - focus[axis]) ** 2));
      const ends = [-half, half].map((offset) => onGround({ ...focus, [axis]: value, [other]: focus[other] + offset }));
      return line(camera, ends, value === 0 ? "grid axis" : "grid");
    }),
  );
  return [patch(camera, focus, () => ground, { class: "lawn" }), ...grid];
}

/**
 * The frames of the last few steps, with each one's age as a share of that span.
 * @param {Flight} flight
 * @param {number} newest
 * @param {number} time
 * @param {number} span
 */
function recent(flight, newest, time, span) {
  return Array.from({ length: span }, (_, i) => newest - span + 1 + i)
    .filter((index) => index > 0)
    .map((index) => ({ index, frame: flight.frames[index], age: clamp((time - index) / span, 0, 1) }));
}

/**
 * @param {Flight} flight
 * @param {Moment} moment
 * @param {Camera} camera
 */
function splashes(flight, { settled, time }, camera) {
  return recent(flight, settled, time, lasts.splash)
    .filter(({ frame }) => frame.soaked >= 0 && !camera.locate(onGround(frame.balloon), 0).outside)
    .map(({ index, frame, age }) => {
      const size = 3.6 + Math.min(1, 12 * age);
      /** @param {number} angle */
      const ragged = (angle) => size * (1 + 0.16 * Math.sin(7 * angle + index) + 0.08 * Math.sin(11 * angle));
      const classes = index === settled ? "splash fresh" : "splash";
      return patch(camera, frame.balloon, ragged, { class: classes, opacity: (1 - age) ** 2 });
    });
}

/**
 * For each hit, a line from the player to where the balloon was, and an arrow the way that it was struck.
 * @param {Flight} flight
 * @param {Moment} moment
 * @param {Camera} camera
 */
function hits(flight, moment, camera) {
  return recent(flight, moment.index, moment.time, lasts.hit).flatMap(({ index, frame, age }) => {
    const struck = flight.frames[index - 1].balloon;
    const at = camera.project(struck);
    return frame.hits.map(({ seat, vector }) => {
      const tip = camera.project({ x: struck.x + vector.x, y: struck.y + vector.y, z: struck.z + vector.z });
      const length = Math.hypot(tip.x - at.x, tip.y - at.y);
      return svg(
        "g",
        { ...ofSeat(seat, index === moment.index ? "hit fresh" : "hit"), opacity: 1 - age },
        line(camera, [frame.players[seat], struck], "arm"),
        length > 1 && arrow([at, polar(at, bearing(at, tip), 24 + length)], 8, {}),
        svg("polygon", { class: "spark", points: points(star(at, 15, 8)) }),
      );
    });
  });
}

/**
 * Where each player stands in the picture, its points from the last bursts, and where its token goes.
 * @param {Flight} flight
 * @param {Moment} moment
 * @param {Camera} camera
 */
function arrange(flight, moment, camera) {
  const feet = moment.players.map((place) => camera.locate(place, 26));
  const won = feet.map(() => /** @type {number[]} */ ([]));
  for (const { frame } of recent(flight, moment.settled, moment.time, lasts.points)) {
    if (frame.soaked < 0) continue;
    won[frame.soaked].push(worth.soaking);
    won[frame.hitter]?.push(worth.lastHit);
  }
  const slots = won.map((changes) => changes.length);
  return part(feet, slots, camera.size).map((at, seat) => ({ seat, foot: feet[seat], at, changes: won[seat] }));
}

/** @typedef {ReturnType<typeof arrange>[number]} Runner */

/**
 * A token is tied to its player's true place. A player out of sight waits at the edge, with its distance if that has room.
 * @param {Runner} runner
 * @param {Runner[]} runners
 * @param {Moment} moment
 * @param {Camera} camera
 */
function whereabouts({ seat, foot, at }, runners, { players, balloon }, camera) {
  if (!foot.outside) return svg("polyline", { ...ofSeat(seat, "tether"), points: points([foot, at]) });
  const y = at.y + 20;
  const isCovered = runners.some((other) => Math.abs(other.at.x - at.x) < 19 && Math.abs(other.at.y + 4 - y) < 14);
  const { width, height } = camera.size;
  if (isCovered || y > height - 5 || Math.min(at.x, width - at.x) < 22) return false;
  const distance = Math.hypot(players[seat].x - balloon.x, players[seat].y - balloon.y);
  return svg("text", { ...ofSeat(seat, "label"), x: at.x, y }, figure(distance));
}

/** @param {Runner} runner */
function tokenOf({ seat, foot, at }) {
  return token(seat, at, tokenRadius, foot.outside ? "runner far" : "runner");
}

/**
 * A token with the points that it won or lost, in one outline. Loose above it, they would land on a neighbour.
 * @param {Runner} runner
 */
function scorer(runner) {
  const { seat, at, changes } = runner;
  const rim = tokenRadius + 2;
  const outline = {
    x: at.x - rim,
    y: at.y - rim,
    width: 2 * rim + changes.length * slotWidth,
    height: 2 * rim,
    rx: rim,
  };
  const labels = changes.map((change, slot) =>
    svg(
      "text",
      { ...ofSeat(seat, change > 0 ? "gain" : "loss"), x: at.x + (slot + 1) * slotWidth - 2, y: at.y },
      `${change > 0 ? "+" : ""}${figure(change)}`,
    ),
  );
  const look = ofSeat(seat, changes.includes(worth.soaking) ? "scorer soaked" : "scorer");
  return [svg("rect", { ...look, ...outline }), tokenOf(runner), ...labels];
}

/**
 * From above, height shows as size, and as distance from the shadow.
 * @param {Place} place
 * @param {Camera} camera
 */
function balloon(place, camera) {
  const at = camera.project(place);
  const size = clamp(at.scale * (camera.above ? 0.8 + place.z / 40 : 1.5), 6, 26);
  return svg(
    "g",
    { class: "balloon", transform: `translate(${at.x} ${at.y}) scale(${size})` },
    svg("path", { d: "M0-1.05.22-1.42h-.44z" }),
    svg("path", { d: "M0-1.15C.45-1.15 1-.5 1 .1A1 1 0 0 1-1 .1C-1-.5-.45-1.15 0-1.15z" }),
    svg("ellipse", { class: "shine", cx: -0.38, cy: -0.25, rx: 0.17, ry: 0.3, transform: "rotate(20)" }),
  );
}

/**
 * Everything in the picture, from the ground up.
 * @param {Flight} flight
 * @param {Moment} moment
 * @param {Camera} camera
 */
export function scene(flight, moment, camera) {
  const place = moment.balloon;
  const runners = arrange(flight, moment, camera);
  const slant = camera.above ? place.z / 14 : 0;
  return [
    ...lawn(camera),
    ...splashes(flight, moment, camera),
    patch(camera, place, () => reach.distance, { class: place.z <= reach.height ? "reach open" : "reach" }),
    patch(camera, { x: place.x + slant, y: place.y - slant }, () => 1.4, { class: "shadow" }),
    line(camera, [onGround(place), place], "plumb"),
    line(camera, moment.trail, "trail"),
    ...hits(flight, moment, camera),
    ...runners.map((runner) => whereabouts(runner, runners, moment, camera)),
    ...runners.filter(({ changes }) => changes.length === 0).map(tokenOf),
    balloon(place, camera),
    ...runners.filter(({ changes }) => changes.length > 0).flatMap(scorer),
  ];
}
