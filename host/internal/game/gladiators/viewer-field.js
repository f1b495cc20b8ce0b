import { fill, html, points, svg } from "../../render/report/web/dom.js";
import { clamp } from "../../render/report/web/numbers.js";
import { ofSeat, token } from "../../render/report/web/seats.js";
import { arrow, bearing, between, polar, star } from "../../render/report/web/shapes.js";
import { entrance, exit } from "./viewer-frames.js";

/** @import { Frame, Tower } from "./viewer-frames.js" */

const columns = 10;
/** The width of a cell, in the picture's units. */
const unit = 40;
const tokenRadius = 10;

/** Each kind has its own outline, drawn around the middle of a cell. */
const outlines = {
  plain: "M-10 14V-5h-2v-9h5.5v4h4v-4h5v4h4v-4H12v9h-2v19z",
  fire: "M0-17C2-9 12-6 12 4a12 11 0 0 1-24 0c0-5 2-8 5-11 0 3 1 4 2 5C-6-8-4-13 0-17z",
  explosive: `M${points(star({ x: 0, y: 0 }, 18, 8))}z`,
};

/**
 * The middle of a cell. Each seat keeps to its own side of it, so that shared routes both show.
 * @param {number} cell
 * @param {number} [seat]
 */
function middle(cell, seat) {
  const aside = seat === undefined ? 0 : 14 * seat - 7;
  return { x: ((cell % columns) + 0.5) * unit + aside, y: (Math.floor(cell / columns) + 0.5) * unit - aside };
}

/**
 * Whether a cell is within a tower's square.
 * @param {Tower} tower
 * @param {number} cell
 */
function covers(tower, cell) {
  const [a, b] = [middle(tower.cell), middle(cell)];
  return Math.max(Math.abs(a.x - b.x), Math.abs(a.y - b.y)) <= tower.range * unit;
}

/**
 * Every cell, shaded and marked with the damage that the towers deal there.
 * @param {Tower[]} towers
 */
function ground(towers) {
  return Array.from({ length: columns * columns }, (_, cell) => {
    const { x, y } = middle(cell);
    const damage = towers.reduce((sum, tower) => sum + (covers(tower, cell) ? tower.damage : 0), 0);
    const free = !towers.some((tower) => tower.cell === cell);
    const gate = (cell === entrance && "IN") || (cell === exit && "EXIT");
    return svg(
      "g",
      { class: "cell", transform: `translate(${x - unit / 2} ${y - unit / 2})` },
      svg("rect", { width: unit, height: unit, "fill-opacity": (0.6 * damage) / (damage + 14) }),
      free && damage > 0 && svg("text", { class: "damage", x: 3, y: 10 }, String(damage)),
      gate && svg("text", { class: "gate", x: unit - 2, y: unit - 3 }, gate),
    );
  });
}

/** @param {Pick<Tower, "kind" | "damage">} tower */
function glyph({ kind, damage }) {
  return [svg("path", { d: outlines[kind] }), svg("text", { y: kind === "explosive" ? 0 : 4 }, String(damage))];
}

/**
 * The towers. A range is outlined while its tower is new, shooting or pointed at, or on request.
 * @param {Frame} frame
 * @param {number} progress
 */
function towers({ type, iteration, towers, sides }, progress) {
  return towers.map((tower, index) => {
    const fresh = type === "iteration" && index >= towers.length - iteration.new_towers;
    const active = fresh || sides.some((side) => side.shotBy.includes(index));
    const { x, y } = between(middle(tower.from), middle(tower.cell), Math.min(1, progress * 4));
    const reach = (tower.range + 0.5) * unit - 2;
    return svg(
      "g",
      { class: `tower ${tower.kind}${active ? " active" : ""}`, transform: `translate(${x} ${y})` },
      svg("title", {}, `${tower.kind} arrows: damage ${tower.damage}, range ${tower.range}`),
      svg("rect", { class: "range", x: -reach, y: -reach, width: 2 * reach, height: 2 * reach, rx: 5 }),
      svg("g", { transform: `scale(${fresh ? Math.min(1, progress * 3) : 1})` }, ...glyph(tower)),
    );
  });
}

/**
 * A champion steps in the first half of a frame, and is then shot at.
 * @param {Frame} frame
 * @param {number} seat
 * @param {number} progress
 */
function champion(frame, seat, progress) {
  const { walked, stepped, plan, shotBy, state } = frame.sides[seat];
  const route = walked.map((cell) => middle(cell, seat));
  const goal = route[route.length - 1];
  const at = stepped ? between(route[route.length - 2], goal, Math.min(1, progress * 2)) : goal;
  const flown = clamp(progress * 2.5 - 0.75, 0, 1);
  const arrows = (flown > 0 ? shotBy : []).map((index) => {
    const { cell, kind } = frame.towers[index];
    const bow = middle(cell);
    const head = between(bow, polar(goal, bearing(goal, bow), tokenRadius), flown);
    return arrow([bow, head], 7, ofSeat(seat, `shot ${kind}`));
  });
  const fallen = state === "fell" && (flown === 1 || !stepped);
  const ahead = plan.map((cell) => middle(cell, seat));
  return {
    routes: [
      plan.length > 0 && svg("polyline", { ...ofSeat(seat, "route planned"), points: points([at, ...ahead]) }),
      svg("polyline", { ...ofSeat(seat, "route walked"), points: points([...route.slice(0, -1), at]) }),
      ...arrows,
    ],
    figure: [
      fallen && svg("path", { ...ofSeat(seat, "cross"), d: `M${at.x - 11} ${at.y - 11}l22 22m0-22l-22 22` }),
      token(seat, at, tokenRadius, fallen ? "gladiator fallen" : "gladiator"),
    ],
  };
}

/** @param {Tower[]} examples */
function legend(examples) {
  /**
   * @param {string} label
   * @param {SVGElement} sample
   */
  const entry = (label, sample) =>
    html("li", {}, svg("svg", { viewBox: "-18 -18 36 36", "aria-hidden": "true" }, sample), label);
  const kinds = Object.keys(outlines).flatMap((kind) => examples.find((tower) => tower.kind === kind) ?? []);
  return [
    ...kinds.map((tower) =>
      entry(`${tower.kind}, range ${tower.range}`, svg("g", { class: `tower ${tower.kind}` }, ...glyph(tower))),
    ),
    ...["walked", "planned"].map((kind) => entry(kind, svg("path", { class: `route ${kind}`, d: "M-17 0h34" }))),
    html("li", {}, "numbers give damage"),
  ];
}

export function createField() {
  const [cells, pieces, key] = [svg("g"), svg("g"), html("ul")];
  const note = html("span");
  const allRanges = html("label", {}, html("input", { type: "checkbox", name: "ranges" }), "Outline all ranges");
  const size = columns * unit;
  const label = "The field, with its towers and both champions";
  const picture = svg("svg", { viewBox: `0 0 ${size} ${size}`, role: "img", "aria-label": label }, cells, pieces);
  /** @type {Frame | undefined} */
  let shown;
  return {
    element: html("figure", { class: "arena-field" }, html("figcaption", {}, note, allRanges), picture, key),
    /**
     * @param {Frame} frame
     * @param {number} progress
     */
    draw(frame, progress) {
      if (frame !== shown) {
        shown = frame;
        note.textContent = `${frame.towers.length} towers, ${frame.iteration.towers_move ? "on the move" : "at rest"}`;
        fill(cells, ...ground(frame.towers));
        fill(key, ...legend(frame.towers));
      }
      const sides = frame.sides.map((_, seat) => champion(frame, seat, progress));
      const [routes, figures] = [sides.flatMap((side) => side.routes), sides.flatMap((side) => side.figure)];
      fill(pieces, ...routes, ...towers(frame, progress), ...figures);
    },
  };
}
