import { points, svg } from "./dom.js";
import { mix } from "./numbers.js";

/** @import { Attributes } from "./dom.js" */
/** @typedef {{x: number, y: number}} Point */

/**
 * @param {Point} from
 * @param {Point} to
 * @param {number} share of the way
 */
export function between(from, to, share) {
  return { x: mix(from.x, to.x, share), y: mix(from.y, to.y, share) };
}

/**
 * The point at a distance and an angle, in radians, from another.
 * @param {Point} from
 * @param {number} angle
 * @param {number} distance
 */
export function polar(from, angle, distance) {
  return { x: from.x + distance * Math.cos(angle), y: from.y + distance * Math.sin(angle) };
}

/**
 * @param {Point} from
 * @param {Point} to
 */
export function bearing(from, to) {
  return Math.atan2(to.y - from.y, to.x - from.x);
}

/**
 * A line through some points, with a head at the last. It takes the colour of text.
 * @param {Point[]} path of at least two points
 * @param {number} head its length
 * @param {Attributes} attributes
 */
export function arrow(path, head, attributes) {
  const tip = path[path.length - 1];
  const back = bearing(tip, path[path.length - 2]);
  const shaft = path.filter((point, i) => i === 0 || Math.hypot(point.x - tip.x, point.y - tip.y) > head);
  return svg(
    "g",
    attributes,
    svg("polyline", { points: points([...shaft, polar(tip, back, head * 0.8)]), fill: "none", stroke: "currentColor" }),
    svg("polygon", {
      points: points([tip, polar(tip, back - 0.42, head), polar(tip, back + 0.42, head)]),
      fill: "currentColor",
    }),
  );
}

/**
 * The corners of a star.
 * @param {Point} centre
 * @param {number} radius
 * @param {number} spikes
 */
export function star(centre, radius, spikes) {
  return Array.from({ length: 2 * spikes }, (_, i) =>
    polar(centre, (Math.PI * i) / spikes - Math.PI / 2, i % 2 ? radius * 0.55 : radius),
  );
}
