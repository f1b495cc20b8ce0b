// Draws the map on a canvas, since a large one has too many cells for an element each.

/**
 * An event of game.py. A change is [x, y, colour].
 * @typedef {{ rows?: string[], painters?: number[][], changes?: number[][] }} Turn
 */

const wall = 3;
const cell = 12; // pixels
const keptEvery = 100; // events. A board is worked out from the last that was kept, so any turn is drawn at once

/**
 * @param {{ colour: (seat: number) => string, theme: Record<string, string> }} stage
 * @param {{ events: { data: Turn }[] }} replay
 */
export function createViewer(stage, { events }) {
  const rows = events.find((event) => event.data.rows)?.data.rows ?? [""];
  const width = rows[0].length;
  const kept = [Uint8Array.from(rows.join(""), (mark) => (mark === "#" ? wall : 0))];

  /** @param {number} index */
  function boardAt(index) {
    const from = Math.min(Math.floor(index / keptEvery), kept.length - 1);
    const board = kept[from].slice();
    for (let i = from * keptEvery; i <= index; i++) {
      if (i === kept.length * keptEvery) kept.push(board.slice());
      for (const [x, y, colour] of events[i].data.changes ?? []) board[y * width + x] = colour;
    }
    return board;
  }

  return {
    /** @param {number} index */
    draw(index) {
      const canvas = new OffscreenCanvas(width * cell, rows.length * cell);
      const pen = /** @type {OffscreenCanvasRenderingContext2D} */ (canvas.getContext("2d"));
      const colours = [stage.theme.sunken, stage.colour(0), stage.colour(1), stage.theme.strongLine];
      for (const [i, colour] of boardAt(index).entries()) {
        pen.fillStyle = colours[colour];
        pen.fillRect((i % width) * cell, Math.floor(i / width) * cell, cell, cell);
      }
      const painters = events.findLast((event, i) => i <= index && event.data.painters)?.data.painters ?? [];
      for (const [seat, [x, y]] of painters.entries()) {
        [pen.fillStyle, pen.strokeStyle, pen.lineWidth] = [stage.colour(seat), stage.theme.ink, 2];
        pen.beginPath();
        pen.arc((x + 0.5) * cell, (y + 0.5) * cell, cell * 0.45, 0, 2 * Math.PI);
        pen.fill();
        pen.stroke();
      }
      return canvas;
    },
    seconds: () => 0.05,
    column: "Paint",
    /**
     * @param {number} index
     * @param {number} seat
     */
    status: (index, seat) => String(boardAt(index).filter((colour) => colour === 1 + (seat % 2)).length),
  };
}
