// Keeps the reader's place in the page's address, so that a reload or a copied link returns to it.

/**
 * A place is an event of a match, or else the first fault of a kind ("any" will do) by a bot.
 * @typedef {{game?: string, match?: string, at?: string, fault?: string, bot?: string}} Place
 */

// Browsers refuse a page that rewrites its history more often.
const quietMilliseconds = 400;

/** @type {Record<string, Place>} The address has room for one player's place. The history keeps them all, by game. */
const places = history.state?.places ?? {};
/** @type {Place | undefined} */
let unwritten;
let timer = 0;

function write() {
  if (!unwritten) {
    timer = 0;
    return;
  }
  history.replaceState({ places }, "", `#${new URLSearchParams(unwritten)}`);
  unwritten = undefined;
  timer = setTimeout(write, quietMilliseconds);
}

/**
 * @param {string} game
 * @param {Place} place
 */
export function remember(game, place) {
  places[game] = unwritten = place;
  if (!timer) write();
}

/**
 * The place that the address names, unless it is another game's.
 * @param {string} game
 */
export function addressed(game) {
  /** @type {Place} */
  const place = Object.fromEntries(new URLSearchParams(location.hash.slice(1)));
  return (place.match ?? place.at ?? place.fault) && (place.game ?? game) === game ? place : undefined;
}

/**
 * Where a player was before the page was loaded again.
 * @param {string} game
 */
export function recalled(game) {
  return Object.hasOwn(places, game) ? places[game] : undefined;
}

/**
 * The index of the event at a place.
 * @param {Place} place
 * @param {import("./replay.js").Match} match
 */
export function eventAt({ at, fault, bot }, { replay: { events }, entries }) {
  if (fault === undefined) return Math.trunc(Number(at)) || 0;
  /** @param {import("./replay.js").Move} move */
  const isIt = (move) =>
    move.fault && [move.fault.kind, "any"].includes(fault) && (bot === undefined || entries[move.seat] === bot);
  return events.findIndex((event) => event.moves?.some(isIt));
}

// A link within the page starts a new entry of the history, which must keep the places too.
addEventListener("hashchange", () => {
  unwritten = undefined;
  if (Object.keys(places).length > 0) history.replaceState({ places }, "");
});
