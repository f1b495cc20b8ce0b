import { fill, html, points, svg } from "./dom.js";
import { brief, figure, mix, ticks } from "./numbers.js";
import { ofSeat, token } from "./seats.js";

/**
 * @typedef {object} Series
 * @property {number} seat gives the line its colour
 * @property {number[]} values one for each x, from the chart's first
 * @property {boolean} [minor] drawn dashed, and without the seat's number at its end
 */

/**
 * @typedef {object} ChartOptions
 * @property {string} title
 * @property {Series[]} series
 * @property {string} [note] explains the lines
 * @property {number} [first] the first x
 * @property {number} [height] in pixels
 * @property {boolean} [stepped] values jump, and do not slope
 * @property {boolean} [compounding] values grow by factors, and so may need a log scale
 */

const tokenRadius = 8;
/** A chart that may have a log scale takes one once its values span this factor. */
const widestLinear = 100;

/**
 * A scale from 0, with round levels.
 * @param {number[]} values
 * @param {number} count of levels, roughly
 */
function linearScale(values, count) {
  const low = values.reduce((a, b) => Math.min(a, b), 0);
  const high = values.reduce((a, b) => Math.max(a, b), low + 1);
  return { levels: ticks(low, high, count), share: (/** @type {number} */ value) => (value - low) / (high - low) };
}

/**
 * A scale with powers of ten for levels, if the values are all positive and far enough apart to need one.
 * @param {number[]} values
 * @param {number} count of levels, roughly
 */
function logScale(values, count) {
  const least = values.reduce((a, b) => Math.min(a, b), Infinity);
  const most = values.reduce((a, b) => Math.max(a, b), 0);
  if (least <= 0 || most < widestLinear * least) return undefined;
  const [low, high] = [Math.log10(least), Math.log10(most)];
  return {
    levels: ticks(low, high, count, 1).map((power) => 10 ** power),
    share: (/** @type {number} */ value) => (Math.log10(value) - low) / (high - low),
  };
}

/**
 * The corners of a line, without the points along its level stretches.
 * @param {number[]} values
 * @param {boolean} stepped
 */
function corners(values, stepped) {
  return values.flatMap((y, x) => {
    if (y === values[x - 1] && (stepped ? x < values.length - 1 : y === values[x + 1])) return [];
    return stepped && x > 0
      ? [
          { x, y: values[x - 1] },
          { x, y },
        ]
      : [{ x, y }];
  });
}

/**
 * Moves heights apart until they are a gap from each other, within bounds.
 * @param {number[]} heights in rising order
 * @param {number} gap
 * @param {number} bottom
 */
function spread(heights, gap, bottom) {
  const placed = [...heights];
  for (let i = 1; i < placed.length; i++) placed[i] = Math.max(placed[i], placed[i - 1] + gap);
  for (let i = placed.length - 1; i >= 0; i--) placed[i] = Math.min(placed[i], (placed[i + 1] ?? bottom + gap) - gap);
  return placed;
}

/**
 * A line chart of a whole match, with a cursor on the present. It fits itself to its width when drawn.
 * @param {ChartOptions} options
 */
export function createChart({ title, series, note, first = 0, height = 170, stepped = false, compounding = false }) {
  const all = series.flatMap((line) => line.values);
  const log = compounding ? logScale(all, height / 32) : undefined;
  const scale = log ?? linearScale(all, height / 40);
  const longestLevel = Math.max(4, ...scale.levels.map((value) => brief(value).length));
  const margin = { top: 12, right: series.length > 4 ? 42 : 27, bottom: 22, left: 8 + 7 * longestLevel };
  const plot = svg("svg", { height, role: "img", "aria-label": title });
  const future = svg("rect", { class: "future", y: 0, height: height - margin.bottom + 2 });
  const cursor = svg("line", { class: "cursor", y1: margin.top - 4, y2: height - margin.bottom });
  const span = Math.max(1, ...series.map((line) => line.values.length - 1));
  let width = 0;

  /** @param {number} offset from the first x */
  const across = (offset) => mix(margin.left, width - margin.right, offset / span);
  /** @param {number} value */
  const up = (value) => mix(height - margin.bottom, margin.top, scale.share(value));

  function axes() {
    const levels = scale.levels.flatMap((value) => [
      svg("line", { class: value ? "rule" : "zero", x1: across(0), x2: across(span), y1: up(value), y2: up(value) }),
      svg("text", { class: "level", x: margin.left - 6, y: up(value) }, brief(value)),
    ]);
    const times = ticks(first, first + span, Math.max(3, width / 90), 1).map((x) =>
      svg("text", { class: "time", x: across(x - first), y: height - 5 }, figure(x)),
    );
    return [...levels, ...times];
  }

  // Each line's end leads to its seat's number. With too many for two staggered columns, only a picked seat's shows.
  function endTokens() {
    const ends = series
      .filter((line) => !line.minor)
      .map(({ seat, values }) => ({ seat, y: up(values.at(-1) ?? 0) }))
      .sort((a, b) => a.y - b.y);
    const room = (height - 2 * tokenRadius) / ends.length;
    const crowded = room < tokenRadius;
    const staggered = !crowded && room < 2 * tokenRadius;
    const gap = staggered ? tokenRadius : 2 * tokenRadius;
    const heights = spread(
      ends.map((end) => end.y),
      crowded ? 0 : gap,
      height - tokenRadius,
    );
    const places = ends.map((_, i) => ({ x: across(span) + 18 + (staggered ? (i % 2) * 15 : 0), y: heights[i] }));
    const classes = crowded ? "crowded" : "";
    return [
      ...ends.map(({ seat, y }, i) =>
        svg("polyline", { ...ofSeat(seat, `leader ${classes}`), points: points([{ x: across(span), y }, places[i]]) }),
      ),
      ...ends.map(({ seat }, i) => token(seat, places[i], tokenRadius, classes)),
    ];
  }

  function layOut() {
    const lines = series.map(({ seat, values, minor }) =>
      svg("polyline", {
        ...ofSeat(seat, minor ? "series minor" : "series"),
        points: points(corners(values, stepped).map(({ x, y }) => ({ x: across(x), y: up(y) }))),
      }),
    );
    fill(plot, ...axes(), ...lines, future, cursor, ...endTokens());
  }

  const notes = [log && "log\u00a0scale", note].filter(Boolean).join("; ");
  return {
    element: html(
      "figure",
      { class: "chart" },
      html("figcaption", {}, title, notes && " ", notes && html("small", {}, notes)),
      plot,
    ),
    /** @param {number} x the present */
    draw(x) {
      if (plot.clientWidth !== width) {
        width = plot.clientWidth;
        layOut();
      }
      const now = across(x - first);
      cursor.setAttribute("x1", String(now));
      cursor.setAttribute("x2", String(now));
      future.setAttribute("x", String(now));
      future.setAttribute("width", String(Math.max(0, across(span) - now + 1)));
    },
  };
}
