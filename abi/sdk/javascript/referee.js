// Lets a function be a game's referee. docs/referees.md has the lines that it exchanges with Ludus.

import { inSandbox, randomBelow, randomFloat } from "./host.js";
import { parse, stringify } from "./restore.js";

/** @type {any} */
const globals = globalThis;
const write = console.log;

// Events wait for the next ask, since an exchange costs more than they do. This keeps a line short.
const mostWaiting = 32 << 10;

/** Draws from the match's own stream. */
const random = {
  below: randomBelow,
  float: randomFloat,
  /**
   * @template T
   * @param {readonly T[]} items
   * @returns {T}
   */
  choice: (items) => items[randomBelow(items.length)],
  /**
   * Shuffles in place.
   * @template T
   * @param {T[]} items
   * @returns {T[]}
   */
  shuffle(items) {
    for (let i = items.length - 1; i > 0; i--) {
      const j = randomBelow(i + 1);
      [items[i], items[j]] = [items[j], items[i]];
    }
    return items;
  },
};

/** The requests that Ludus has not been sent yet. */
let waiting = "";

/** @param {object} request */
function add(request) {
  const encoded = stringify(request);
  waiting += waiting ? `,${encoded}` : encoded;
}

/** @param {object} request */
function note(request) {
  add(request);
  if (waiting.length > mostWaiting) send();
}

/** @returns {any[]} */
function send() {
  write(`[${waiting}]`);
  waiting = "";
  const answers = parse(globals.readline());
  if (typeof answers === "string") throw new Error(answers);
  return answers;
}

/** One match, as its referee sees it. Seats count from 0. */
export class Match {
  random = random;

  /** @param {{ seats: number, rules: Record<string, any> }} setup */
  constructor(setup) {
    this.seats = setup.seats;
    /** The contest's settings. */
    this.rules = setup.rules;
  }

  /**
   * Sends a seat one of the manifest's messages.
   * @param {number} seat
   * @param {string} kind
   * @param {object} fields
   * @returns {any} the reply, or null after a fault
   */
  ask(seat, kind, fields = {}) {
    add({ ask: String(kind), seat: this.#checked(seat), message: fields });
    return send()[0];
  }

  /**
   * Asks several seats at once. A seat whose fields are null or missing is not asked.
   * @param {string} kind
   * @param {(object | null | undefined)[]} fieldsBySeat
   * @returns {any[]} the replies by seat, with null where there is none
   */
  askAll(kind, fieldsBySeat) {
    /** @type {any[]} */
    const replies = [];
    for (const [seat, message] of fieldsBySeat.entries()) {
      if (message) add({ ask: String(kind), seat: this.#checked(seat), message });
      if (waiting.length > mostWaiting) replies.push(...send());
    }
    replies.push(...send());
    return Array.from(fieldsBySeat, (message) => (message ? replies.shift() : null));
  }

  /**
   * Charges a seat for its last reply, which the rules forbid.
   * @param {number} seat
   * @param {string} reason
   */
  illegal(seat, reason) {
    note({ illegal: String(reason).slice(0, 1000), seat: this.#checked(seat) });
  }

  /**
   * Adds an event to the replay. "{0}" in the text is shown as the bot in seat 0.
   * @param {string} type
   * @param {string} text
   * @param {object} fields
   */
  record(type, text = "", fields = {}) {
    note({ record: { ...fields, type, text } });
  }

  /**
   * A number from 0 to n - 1, from a stream that no other draw moves.
   * @param {string} name
   * @param {number} n
   * @returns {number}
   */
  dice(name, n) {
    if (!(Number.isSafeInteger(n) && n > 0)) throw new RangeError(`dice needs a whole number above 0, not ${n}`);
    add({ dice: String(name), below: n });
    return send()[0];
  }

  /** @param {number} seat */
  #checked(seat) {
    if (Number.isInteger(seat) && seat >= 0 && seat < this.seats) return seat;
    throw new RangeError(`there is no seat ${seat}: the match has seats 0 to ${this.seats - 1}`);
  }
}

/**
 * Makes a function the game's referee. It gets a Match, and returns a score for each seat.
 * @template {(match: Match) => ArrayLike<number>} T
 * @param {T} referee
 * @returns {T}
 */
export function game(referee) {
  if (inSandbox) {
    console.log = console.info = console.debug = globals.print = console.error;
    setTimeout(play, 0, referee); // the rest of the script may define what the referee needs
  }
  return referee;
}

/** @param {(match: Match) => ArrayLike<number>} referee */
function play(referee) {
  const match = new Match(JSON.parse(globals.readline()));
  let scores;
  try {
    scores = referee(match);
  } catch (error) {
    if (waiting) send(); // so that the replay goes up to the mistake
    throw error;
  }
  if (typeof scores?.length !== "number") {
    throw new TypeError(`a referee returns a list with a score for each seat, not ${scores}`);
  }
  add({ scores: Array.from(scores, (score) => (Number.isFinite(+score) && score !== null ? +score : String(score))) });
  send();
}
