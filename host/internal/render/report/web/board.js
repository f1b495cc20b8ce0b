// Draws the field `grid` of a referee's events. docs/referees.md says what a cell may be.

import { svg } from "./dom.js";
import { ofSeat } from "./seats.js";

/** @typedef {(string | number | boolean | null)[][]} Grid */
/** @typedef {{seat?: number, text: string}} Cell An empty one has neither. */

const longestSide = 64;
const longestMark = 4;
const wall = "#";
const size = 40; // of a cell, in the drawing's units

/**
 * Whether a value is a grid that is small enough to draw.
 * @param {unknown} grid
 * @returns {grid is (string | Grid[number])[]}
 */
export function isGrid(grid) {
  /** @param {unknown} row */
  const isRow = (row) =>
    typeof row === "string"
      ? row.length <= 2 * longestSide && [...row].length <= longestSide
      : Array.isArray(row) && row.length <= longestSide && row.every((cell) => !(cell instanceof Object));
  return Array.isArray(grid) && grid.length <= longestSide && grid.every(isRow) && grid.some((row) => row.length > 0);
}

/**
 * The seat that each mark belongs to.
 * @param {unknown} marks "XO", or for each seat a string of characters or a list of texts
 * @param {number} seats
 */
function ownersOf(marks, seats) {
  /** @param {unknown} value */
  const items = (value) => (typeof value === "string" || Array.isArray(value) ? [...value] : []);
  const bySeat = items(marks).slice(0, seats);
  return new Map(bySeat.flatMap((own, seat) => items(own).map((mark) => [mark, seat])));
}

/**
 * @param {(string | Grid[number])[]} grid
 * @param {number} seats
 * @param {Map<unknown, number>} owners
 * @returns {Cell[][]}
 */
function cellsOf(grid, seats, owners) {
  /**
   * @param {Grid[number][number]} value
   * @param {boolean} inString
   */
  function cellOf(value, inString) {
    const text = [...String(value).slice(0, 2 * longestMark)].slice(0, longestMark).join("");
    if (owners.has(value)) return { seat: owners.get(value), text };
    if ([null, false, -1, "", ".", " "].includes(value)) return { text: "" };
    if (value === true) return { text: wall };
    const seat = inString && owners.size === 0 && /\d/.test(text) ? Number(value) : value;
    const isSeat = typeof seat === "number" && Number.isInteger(seat) && seat >= 0 && seat < seats;
    return isSeat ? { seat, text: String(seat + 1) } : { text };
  }
  return grid.map((row) => [...row].map((value) => cellOf(value, typeof row === "string")));
}

/**
 * @param {Cell} cell
 * @param {number} x
 * @param {number} y
 * @param {boolean} changed
 */
function drawCell({ seat, text }, x, y, changed) {
  const isWall = text === wall && seat === undefined;
  const fontSize = [0, 17, 14, 11, 9][[...text].length] * (seat === undefined ? 1.25 : 1);
  const label = text !== "" && !isWall && svg("text", { "font-size": fontSize }, text);
  return svg(
    "g",
    { class: `cell${isWall ? " wall" : ""}${changed ? " changed" : ""}`, transform: `translate(${x} ${y})` },
    svg("rect", { x: -18.5, y: -18.5, width: 37, height: 37, rx: 5 }),
    seat === undefined ? label : svg("g", ofSeat(seat, "token"), svg("circle", { r: 15 }), label),
  );
}

/** @param {number} seats */
export function createBoard(seats) {
  const element = svg("svg", { class: "board", role: "img" });
  /** @type {{look: string, drawn: Element}[]} A large board is slow to build, so only the cells that differ are. */
  let shown = [];
  return {
    element,
    /**
     * @param {(string | Grid[number])[]} grid
     * @param {(string | Grid[number])[] | undefined} before the grid to mark the changes from
     * @param {unknown} marks
     */
    draw(grid, before, marks) {
      const owners = ownersOf(marks, seats);
      const rows = cellsOf(grid, seats, owners);
      const earlier = before && cellsOf(before, seats, owners);
      const columns = Math.max(...rows.map((row) => row.length));
      const old = shown;
      let count = 0;
      shown = rows.flatMap((row, y) =>
        row.map((cell, x) => {
          const was = earlier?.[y]?.[x] ?? { text: "" };
          const changed = earlier !== undefined && (was.seat !== cell.seat || was.text !== cell.text);
          const look = [x, y, changed, cell.seat, cell.text].join();
          const kept = old[count++];
          if (kept?.look === look) return kept;
          const drawn = drawCell(cell, (x + 0.5) * size, (y + 0.5) * size, changed);
          if (kept) kept.drawn.replaceWith(drawn);
          else element.append(drawn);
          return { look, drawn };
        }),
      );
      for (const { drawn } of old.slice(count)) drawn.remove();
      const viewBox = `0 0 ${columns * size} ${rows.length * size}`;
      if (element.getAttribute("viewBox") === viewBox) return;
      element.setAttribute("viewBox", viewBox);
      element.setAttribute("aria-label", `A board ${columns} wide and ${rows.length} high`);
      element.style.maxWidth = `${columns * 6}rem`;
    },
  };
}
