import { points, svg } from "../../render/report/web/dom.js";
import { clamp, figure, ticks } from "../../render/report/web/numbers.js";
import { ofSeat, token } from "../../render/report/web/seats.js";
import { arrow, bearing, polar, star } from "../../render/report/web/shapes.js";
import { onGround } from "./viewer-flight.js";

/** @import { Point } from "../../render/report/web/shapes.js" */
/** @import { Camera } from "./viewer-camera.js" */
/** @import { Flight, Moment, Place } from "./viewer-flight.js" */

/** A hit counts within this distance of a balloon that is no higher than this. */
const reach = { distance: 4, height: 10 };
/** How many steps each thing stays in view. */
const lasts = { splash: 24, points: 3, hit: 2 };
const tokenRadius = 10;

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
 * Where each player stands in the picture, and where its token goes: pushed aside, in a crowd, so that all can be read.
 * @param {Moment} moment
 * @param {Camera} camera
 */
function arrange(moment, camera) {
  const feet = moment.players.map((place) => camera.locate(place, 26));
  // Players on one spot need some direction to part in.
  const tokens = feet.map((foot, seat) => polar(foot, 2.4 * seat, 0.5));
  for (let round = 0; round < 12; round++) {
    for (let a = 0; a < tokens.length; a++) {
      for (let b = 0; b < a; b++) {
        const overlap = 2 * tokenRadius - Math.hypot(tokens[a].x - tokens[b].x, tokens[a].y - tokens[b].y);
        if (overlap <= 0) continue;
        const apart = bearing(tokens[a], tokens[b]);
        [tokens[a], tokens[b]] = [polar(tokens[a], apart, -overlap / 2), polar(tokens[b], apart, overlap / 2)];
      }
    }
  }
  return feet.map((foot, seat) => ({ foot, at: tokens[seat] }));
}

/**
 * Each token is tied to its player's true place. A player out of sight waits at the edge, with its distance.
 * @param {Moment} moment
 * @param {ReturnType<typeof arrange>} arranged
 */
function players({ players, balloon }, arranged) {
  const under = arranged.map(({ foot, at }, seat) => {
    if (!foot.outside) return svg("polyline", { ...ofSeat(seat, "tether"), points: points([foot, at]) });
    const distance = Math.hypot(players[seat].x - balloon.x, players[seat].y - balloon.y);
    return svg("text", { ...ofSeat(seat, "label"), x: at.x, y: at.y + 20 }, figure(distance));
  });
  const tokens = arranged.map(({ foot, at }, seat) =>
    token(seat, at, tokenRadius, foot.outside ? "runner far" : "runner"),
  );
  return [...under, ...tokens];
}

/**
 * The points won and lost in a burst, rising from the players.
 * @param {Flight} flight
 * @param {Moment} moment
 * @param {ReturnType<typeof arrange>} arranged
 */
function winnings(flight, moment, arranged) {
  return recent(flight, moment.settled, moment.time, lasts.points).flatMap(({ index, frame, age }) =>
    frame.scores.map((score, seat) => {
      const change = score - flight.frames[index - 1].scores[seat];
      if (change === 0) return false;
      const { x, y } = arranged[seat].at;
      const look = ofSeat(seat, change > 0 ? "label gain" : "label loss");
      return svg("text", { ...look, x, y: y - 12 - 12 * age }, `${change > 0 ? "+" : ""}${figure(change)}`);
    }),
  );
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
  const arranged = arrange(moment, camera);
  const slant = camera.above ? place.z / 14 : 0;
  return [
    ...lawn(camera),
    ...splashes(flight, moment, camera),
    patch(camera, place, () => reach.distance, { class: place.z <= reach.height ? "reach open" : "reach" }),
    patch(camera, { x: place.x + slant, y: place.y - slant }, () => 1.4, { class: "shadow" }),
    line(camera, [onGround(place), place], "plumb"),
    line(camera, moment.trail, "trail"),
    ...hits(flight, moment, camera),
    ...players(moment, arranged),
    balloon(place, camera),
    ...winnings(flight, moment, arranged),
  ];
}
