// Runs a game's own viewer.js. A worker has no document, and so no links, forms, frames or WebRTC.
// The viewer shares this scope and may change anything in it, so frame.js trusts nothing from here.

/** @import { Drawing, Request, Theme } from "./frame.js" */

/** An element as a viewer describes it. */
class Described {
  /**
   * @param {boolean} isSVG
   * @param {string} tag
   * @param {Record<string, unknown> | null | undefined} attributes
   * @param {unknown[]} children
   */
  constructor(isSVG, tag, attributes, children) {
    this.isSVG = isSVG;
    this.tag = tag;
    this.attributes = attributes ?? {};
    this.children = children;
  }
}

/**
 * @param {boolean} isSVG
 * @returns {(tag: string, attributes?: Record<string, unknown>, ...children: unknown[]) => Described}
 */
function builder(isSVG) {
  return (tag, attributes, ...children) => new Described(isSVG, tag, attributes, children);
}

/** @type {string[]} */
let seatColours = [];
/** @type {number[][] | undefined} */
let sides;
const stage = {
  svg: builder(true),
  html: builder(false),
  width: 0,
  theme: /** @type {Theme} */ ({}),
  /** @param {number} seat */
  colour: (seat) => seatColours[(sides?.findIndex((side) => side.includes(seat)) ?? seat) % seatColours.length],
};

/**
 * @typedef {object} OwnViewer
 * @property {(index: number, progress: number) => unknown} draw
 * @property {(index: number) => number} [seconds]
 * @property {(index: number) => string} [title]
 * @property {string} [column]
 * @property {(index: number, seat: number) => string} [status]
 */

/** @type {OwnViewer} */
let viewer;
let seats = 0;
/** @type {Map<number, Function>[]} The click handlers of the last drawing, and of the one that the reader saw while it was made. */
let handlers = [new Map(), new Map()];
let handlerCount = 0;

/** @param {unknown} value */
const isAbsent = (value) => value === false || value === null || value === undefined;

/**
 * Turns what a viewer drew into what a message can carry.
 * @param {unknown} drawn
 * @returns {Drawing[]}
 */
function flatten(drawn) {
  if (isAbsent(drawn)) return [];
  if (Array.isArray(drawn)) return drawn.flatMap(flatten);
  if (drawn instanceof OffscreenCanvas) return [drawn.transferToImageBitmap()];
  if (!(drawn instanceof Described)) return [String(drawn)];
  const { onclick, ...others } = drawn.attributes;
  const given = Object.entries(others).filter(([, value]) => !isAbsent(value));
  const handler = typeof onclick === "function" ? handlerCount++ : undefined;
  if (handler !== undefined) handlers[0].set(handler, /** @type {Function} */ (onclick));
  return [
    {
      isSVG: drawn.isSVG,
      tag: drawn.tag,
      attributes: given.map(([name, value]) => [name, value === true ? "" : String(value)]),
      handler,
      children: flatten(drawn.children),
    },
  ];
}

/** @param {NonNullable<Request["start"]>} start */
async function load({ script, replay }) {
  const { createViewer, style } = await import(`data:text/javascript;base64,${script}`);
  if (typeof createViewer !== "function") throw new Error("it must export a function createViewer");
  const match = JSON.parse(replay);
  const events = match.events.length;
  seats = match.seats.length;
  sides = match.sides;
  viewer = await createViewer(stage, match);
  if (typeof viewer?.draw !== "function") throw new Error("createViewer must return an object with a function draw");
  return { style, seconds: Float32Array.from({ length: events }, (_, index) => viewer.seconds?.(index) ?? 0) };
}

/** @param {Request & {width: number, theme: Theme, colours: string[], clicked: number[]}} request */
async function answer({ start, index, progress, clicked, width, theme, colours }) {
  Object.assign(stage, { width, theme });
  seatColours = colours;
  const loaded = start && (await load(start));
  for (const handler of clicked) (handlers[0].get(handler) ?? handlers[1].get(handler))?.();
  handlers = [new Map(), handlers[0]];
  const drawn = await viewer.draw(index, progress);
  if (drawn === undefined) throw new Error("draw must return what it drew");
  return {
    ...loaded,
    drawing: flatten(drawn),
    title: viewer.title?.(index),
    column: viewer.column,
    statuses: Array.from({ length: seats }, (_, seat) => viewer.status?.(index, seat)),
  };
}

/**
 * An error with its line in viewer.js. A stack names that file by its address, which is all of it in base64.
 * @param {unknown} error
 */
function explain(error) {
  const frames = error instanceof Error ? (error.stack ?? "").split("\n") : [];
  const own = frames.find((frame) => frame.includes("data:text/javascript"));
  const line = own?.match(/:(\d+):\d+\)?$/)?.[1];
  return line ? `${error}, at viewer.js:${line}` : String(error);
}

addEventListener("message", async ({ data }) => {
  try {
    postMessage(await answer(data));
  } catch (error) {
    postMessage({ error: explain(error) });
  }
});

export {};
