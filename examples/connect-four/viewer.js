// Draws the rack, the falling disc and the winning line. docs/referees.md describes what a viewer gets.

/**
 * An event of game.c. A cell holds its owner's seat, and the line's cells are [column, row].
 * @typedef {{ seat: number, grid: (number | null)[][], line: number[][] }} Move
 * @typedef {(tag: string, attributes: object, ...children: unknown[]) => unknown} Make
 */

export const style = `
  .rack { fill: var(--strong-line) }
  .label { fill: var(--muted); font-size: 0.3px; text-anchor: middle }
  .won { fill: none; stroke: var(--ink); stroke-width: 0.1 }
`;

const rows = 6;
const columns = 7;
const radius = 0.4;
const cells = Array.from({ length: rows * columns }, (_, i) => [i % columns, Math.floor(i / columns)]);

/** The rack is one shape with holes, so that a disc can fall behind it. */
const rack = `M0 0h${columns}v${rows}H0z${cells.map(hole).join("")}`;

/** @param {number[]} cell */
function hole([column, row]) {
  /** @param {number} across */
  const half = (across) => `a${radius} ${radius} 0 0 0 ${across} 0`;
  return `M${column + 0.5 - radius} ${row + 0.5}${half(2 * radius)}${half(-2 * radius)}z`;
}

/**
 * @param {{ svg: Make, colour: (seat: number) => string }} stage
 * @param {{ events: { data?: Partial<Move> }[] }} replay
 */
export function createViewer(stage, replay) {
  const { svg } = stage;

  /**
   * The last of the referee's events up to an index. Ludus adds others, such as the end.
   * @param {number} index
   */
  const moveAt = (index) => replay.events.findLast((event, i) => i <= index && event.data?.grid)?.data;

  /**
   * @param {number} column
   * @param {number} row
   * @param {object} attributes
   */
  const circle = (column, row, attributes) => svg("circle", { cx: column + 0.5, cy: row + 0.5, ...attributes });

  return {
    /**
     * @param {number} index
     * @param {number} progress
     */
    draw(index, progress) {
      const [before, now] = [moveAt(index - 1), moveAt(index)];
      const discs = cells.map(([column, row]) => {
        const seat = now?.grid?.[row][column] ?? null;
        if (seat === null) return null;
        const isNew = (before?.grid?.[row][column] ?? null) === null;
        const fallen = isNew ? Math.min(row, -1 + rows * (1.5 * progress) ** 2) : row;
        return circle(column, fallen, { r: radius + 0.03, fill: stage.colour(seat), "data-seat": seat });
      });
      const line = progress === 1 || now === before ? (now?.line ?? []) : [];
      return svg(
        "svg",
        { viewBox: `0 -1 ${columns} ${rows + 1.5}`, role: "img", "aria-label": "The rack" },
        discs,
        svg("path", { class: "rack", d: rack, "fill-rule": "evenodd" }),
        line.map(([column, row]) => circle(column, row, { r: radius, class: "won" })),
        cells
          .slice(0, columns)
          .map(([column]) => svg("text", { class: "label", x: column + 0.5, y: 6.4 }, `${column}`)),
      );
    },
    seconds: () => 0.7,
  };
}
