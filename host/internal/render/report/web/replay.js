// What the player hands to a game's viewer, and what it expects back.

/** @typedef {{kind: "fuel" | "trap" | "illegal" | "referee", reason?: string, stack?: string[]}} Fault */
/** @typedef {{seat: number, fuel: number, logs?: string[], fault?: Fault}} Move */
/** @typedef {{bot: string, sha256: string, score: number}} Seat */

/**
 * @template [Event={type: string, data: unknown}]
 * @template [Rules=unknown]
 * @typedef {object} Replay
 * @property {string} game
 * @property {number} match
 * @property {Rules} rules
 * @property {Seat[]} seats
 * @property {number[][]} [sides] each one's seats
 * @property {(Event & {moves?: Move[]})[]} events
 */

/**
 * A game's viewer.js exports `createViewer(stage, replay, redraw)`, which fills the stage and returns this.
 * It calls `redraw` when one of its own controls has changed the picture.
 * @typedef {object} Viewer
 * @property {(index: number, progress: number, picked?: number) => void} draw
 *   Draws an event. While playing, progress runs from 0, the previous event, to 1; at rest it is 1.
 * @property {(index: number) => number} seconds How long an event takes at normal speed.
 * @property {(index: number) => string} title Names an event: "Turn 3".
 * @property {(index: number) => string[]} [tell] Describes an event, where the game's words suit only a terminal.
 * @property {string} column The heading of the seat list's own column.
 * @property {(index: number, seat: number) => string} status A seat's entry in that column.
 * @property {{name: string, indexes: number[]}} [chapters] Events worth jumping between.
 * @property {HTMLElement} [aside] Stands under the seat list, in place of the event's description.
 * @property {() => void} [close] Is called when the match is no longer shown.
 */

/**
 * What the player gives a viewer as a fourth argument: its element's data attributes, and a way to go to an event.
 * @typedef {{data: DOMStringMap, seek: (index: number) => void}} Player
 */

/**
 * A replay with the game's own words for each event. Its seats go by what their bots are called, and entries has their own names.
 * @typedef {{replay: Replay, told: (string[] | null)[] | null, entries: string[]}} Match
 */

/**
 * Unpacks what the host embedded as gzip in base64.
 * @param {string} packed
 */
export function inflate(packed) {
  const zipped = atob(packed);
  const bytes = new Uint8Array(zipped.length).map((_, i) => zipped.charCodeAt(i));
  return new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip")));
}

/**
 * @param {string} packed
 * @returns {Promise<Match>}
 */
export function unpack(packed) {
  return inflate(packed).json();
}
