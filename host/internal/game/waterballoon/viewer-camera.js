import { between } from "../../render/report/web/shapes.js";

/** @import { Moment, Place } from "./viewer-flight.js" */
/** @typedef {ReturnType<typeof createCamera>} Camera */

/** Half of the view, in the game's units: room for a balloon at its release. */
const usualRadius = 21;
/** In radii of the view: how far the eye stands back, and how much ground is drawn. */
const eyeDistance = 4.5;
const groundRadius = 2.2;

/**
 * A camera on the balloon, which draws back when the balloon would leave the picture.
 * @param {{above: boolean, turn: number, tilt: number, zoom: number}} view angles are in radians
 * @param {{width: number, height: number}} size in pixels
 * @param {Moment} moment
 */
export function createCamera({ above, turn, tilt, zoom }, { width, height }, { focus, balloon }) {
  const strayed = Math.hypot(balloon.x - focus.x, balloon.y - focus.y);
  const radius = Math.max(usualRadius / zoom, 1.4 * strayed, above ? 0 : (0.7 * balloon.z) / Math.max(1, zoom));
  const pixels = Math.min(width, height) / 2 / radius;
  const middle = { x: width / 2, y: height / 2 };
  const lookAt = Math.max(Math.min(12, 0.55 * radius), balloon.z - 0.85 * radius);

  /**
   * Where a place falls in the picture, and the pixels to a unit there.
   * @param {Place} place
   */
  function project({ x, y, z }) {
    const [east, north] = [x - focus.x, y - focus.y];
    if (above) return { x: middle.x + east * pixels, y: middle.y - north * pixels, scale: pixels };
    const right = east * Math.cos(turn) - north * Math.sin(turn);
    const away = east * Math.sin(turn) + north * Math.cos(turn);
    const up = away * Math.sin(tilt) + (z - lookAt) * Math.cos(tilt);
    const depth = away * Math.cos(tilt) - (z - lookAt) * Math.sin(tilt);
    const scale = pixels / Math.max(0.1, 1 + depth / (eyeDistance * radius));
    return { x: middle.x + right * scale, y: middle.y - up * scale, scale };
  }

  const ground = above ? Math.hypot(width, height) / 2 / pixels + 1 : groundRadius * radius;

  /**
   * Like project, but a place that is out of sight is held at the edge, in its direction.
   * @param {Place} place on the ground
   * @param {number} margin in pixels
   */
  function locate(place, margin) {
    const distance = Math.hypot(place.x - focus.x, place.y - focus.y);
    const at = project({ ...between(focus, place, Math.min(1, ground / distance)), z: 0 });
    const over = Math.max(
      Math.abs(at.x - middle.x) / (middle.x - margin),
      Math.abs(at.y - middle.y) / (middle.y - margin),
    );
    return { ...(over > 1 ? between(middle, at, 1 / over) : at), outside: over > 1 || distance > ground };
  }

  return { above, focus, ground, radius, size: { width, height }, project, locate };
}
