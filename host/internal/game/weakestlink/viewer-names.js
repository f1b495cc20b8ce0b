// Fits the bots' names between the seats, by their width on the screen and not by their length.

import { clamp } from "../../render/report/web/numbers.js";

/** @typedef {{x: number, y: number}} Point */

/** A name that is much wider would stray from its token. */
const widest = { pixels: 170, share: 0.36 };
const gap = 4;
/** How far a line of text reaches above and below its baseline. */
const [ascent, descent] = [13, 4];

const pen = /** @type {CanvasRenderingContext2D} */ (document.createElement("canvas").getContext("2d"));
const letters = new Intl.Segmenter();

/**
 * The longest start of a name that fits a width, and the width that it takes.
 * @param {string} name
 * @param {number} room
 */
function cut(name, room) {
  let fitted = { text: name, width: pen.measureText(name).width };
  if (fitted.width <= room) return fitted;
  fitted = { text: "", width: 0 };
  for (const { index } of letters.segment(name)) {
    const text = `${name.slice(0, index)}…`;
    const { width } = pen.measureText(text);
    if (width > room) break;
    fitted = { text, width };
  }
  return fitted;
}

/**
 * Cuts each name, and moves it sideways, until it is clear of the others, their tokens and the picture's edges.
 * @param {{name: string, token: Point, baselines: number[]}[]} seats the name's baseline comes before a remark's
 * @param {{radius: number, width: number, font: string}} layout
 */
export function fitNames(seats, { radius, width, font }) {
  pen.font = font;
  return seats.map((seat) => {
    const { x } = seat.token;
    const [y] = seat.baselines;
    let [left, right] = [1, width - 1];
    for (const other of seats) {
      if (other === seat) continue;
      const sharesLine = other.baselines.some((theirs) => Math.abs(theirs - y) < ascent + descent);
      const passesToken = other.token.y + radius + gap > y - ascent && other.token.y - radius - gap < y + descent;
      const apart = Math.abs(other.token.x - x);
      const reach = Math.min(sharesLine ? apart / 2 : Infinity, passesToken ? apart - radius - gap : Infinity) - gap;
      if (other.token.x < x) left = Math.max(left, x - reach);
      else right = Math.min(right, x + reach);
    }
    const fitted = cut(seat.name, Math.min(widest.pixels, widest.share * width, right - left));
    return { text: fitted.text, x: clamp(x, left + fitted.width / 2, right - fitted.width / 2) };
  });
}
