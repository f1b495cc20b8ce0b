// A seat is always shown by its number as well as its colour.

import { html, svg } from "./dom.js";

const colours = 10;

/**
 * Attributes that give an element its seat's colour, as --seat, and let the player pick it out.
 * @param {number} seat
 */
export function ofSeat(seat, classes = "") {
  return { class: `${classes} colour-${seat % colours}`.trim(), "data-seat": seat };
}

/** @param {number} seat */
export function badge(seat) {
  return html("span", { class: `badge colour-${seat % colours}`, "data-badge": seat }, String(seat + 1));
}

/**
 * Gives the seats of each side one colour, in all that has been drawn.
 * @param {Element} drawn
 * @param {number[][]} sides
 */
export function colourBySide(drawn, sides) {
  for (const element of drawn.querySelectorAll("[data-seat], [data-badge]")) {
    const seat = Number(element.getAttribute("data-seat") ?? element.getAttribute("data-badge"));
    const side = sides.findIndex((seats) => seats.includes(seat));
    element.classList.replace(`colour-${seat % colours}`, `colour-${side % colours}`);
  }
}

/**
 * A numbered disc.
 * @param {number} seat
 * @param {{x: number, y: number}} centre
 * @param {number} radius
 */
export function token(seat, { x, y }, radius, classes = "") {
  return svg(
    "g",
    { ...ofSeat(seat, `token ${classes}`), transform: `translate(${x} ${y})` },
    svg("circle", { r: radius }),
    svg("text", { "font-size": radius * (seat < 9 ? 1.2 : 1.05) }, String(seat + 1)),
  );
}

/**
 * Keeps a name that runs from right to left from turning the sentence around it.
 * @param {string} name
 */
export function isolate(name) {
  return /^[ -~]*$/.test(name) ? name : `\u2068${name}\u2069`;
}

/**
 * Cuts a name that would not fit a drawing. The seat list has it in full.
 * @param {string} name
 * @param {number} limit in characters
 */
export function shorten(name, limit) {
  const characters = [...name.slice(0, 2 * limit + 1)];
  return characters.length > limit ? `${characters.slice(0, limit - 1).join("")}…` : name;
}
