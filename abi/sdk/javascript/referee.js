// Lets a function be a game's referee. docs/referees.md has the lines that it exchanges with Ludus.

import { pack } from "./arrays.js";
import { inSandbox, randomBelow, randomFloat } from "./host.js";
import { parse, stringify } from "./restore.js";

/** @type {any} */
const globals = globalThis;

// Ludus reads a line when it ends, which is at the next ask or at this many bytes.
const longestLine = 1 << 20;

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

/** The line under way: the part that is not written yet, what comes before its next request, and its arrays and bytes. */
let [waiting, joint, arrays, size] = ["", "[", /** @type {ArrayBufferView[]} */ ([]), 0];

/** @param {object} request */
function add(request) {
  const encoded = stringify(request);
  waiting += joint + encoded;
  joint = ",";
  size += encoded.length;
}

/**
 * Leaves out the shared fields, and sends typed arrays as they are.
 * @param {Record<string, any>} request
 * @param {any} fields
 * @param {object} shared
 */
function addMessage(request, fields, shared = {}) {
  request.message = fields;
  for (const name in fields) {
    const value = fields[name];
    const packed = typeof value === "object" && !Object.hasOwn(shared, name) && pack(value);
    if (!packed && !Object.hasOwn(shared, name)) continue;
    request.message = { ...request.message, [name]: undefined };
    if (!packed) continue;
    request.arrays = [...(request.arrays ?? []), { field: name, type: packed.type, shape: packed.shape }];
    arrays = arrays.concat(packed.rows);
    size += packed.rows.length * packed.rows[0].byteLength;
  }
  add(request);
}

/**
 * The fields that are the very same object in several messages.
 * @param {any[]} messages
 */
function commonTo(messages) {
  /** @type {Record<string, unknown>} */
  const common = {};
  for (const name in messages.length > 1 ? messages[0] : {}) {
    const value = messages[0][name];
    if (typeof value === "object" && messages.every((fields) => fields[name] === value)) common[name] = value;
  }
  return common;
}

/**
 * Writes it at once, so that Ludus has it even if the referee never gets to its next ask.
 * @param {object} request
 */
function note(request) {
  add(request);
  globals.ludusHost.writeRaw(waiting);
  waiting = "";
  if (size > longestLine) send();
}

/** @returns {any[]} */
function send() {
  globals.ludusHost.writeRaw(size > 0 ? `${waiting}]\n` : "[]\n");
  for (const row of arrays) globals.ludusHost.writeRaw(row);
  [waiting, joint, arrays, size] = ["", "[", [], 0];
  const answers = parse(globals.readline());
  if (typeof answers === "string") throw new Error(answers);
  return answers;
}

/** One match, as its referee sees it. Seats count from 0. */
export class Match {
  random = random;

  /** @param {{ seats: number, rules: Record<string, any>, sides?: number[][], case?: { name: string, text: string } }} setup */
  constructor(setup) {
    this.seats = setup.seats;
    /** The contest's settings. */
    this.rules = setup.rules;
    /** Each side's seats. Without sides in the manifest, each seat is one. */
    this.sides = setup.sides ?? Array.from({ length: this.seats }, (_, seat) => [seat]);
    /** It is null if the contest has no cases. */
    this.case = /** @type {{ name: string, text: string }} */ (setup.case ?? null);
  }

  /**
   * Sends a seat one of the manifest's messages.
   * @param {number} seat
   * @param {string} kind
   * @param {object} fields
   * @returns {any} the reply, or null after a fault
   */
  ask(seat, kind, fields = {}) {
    addMessage({ ask: String(kind), seat: this.#checked(seat) }, fields);
    return send()[0];
  }

  /**
   * Asks several seats at once. A seat whose fields are null or missing is not asked.
   * @param {string} kind
   * @param {(object | null | undefined)[]} fieldsBySeat
   * @param {object} shared fields that all of them get, which are encoded once. So is any one list that is in all messages
   * @returns {any[]} the replies by seat, with null where there is none
   */
  askAll(kind, fieldsBySeat, shared = {}) {
    /** @type {any[]} */
    const replies = [];
    const common = commonTo(fieldsBySeat.filter(Boolean));
    const all = { ...shared, ...common };
    const isShared = Object.keys(all).length > 0 || undefined;
    if (isShared) addMessage({ share: String(kind) }, all);
    for (const [seat, message] of fieldsBySeat.entries()) {
      if (message) addMessage({ ask: String(kind), seat: this.#checked(seat), shared: isShared }, message, common);
      if (size > longestLine) replies.push(...send());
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
  const scores = referee(match);
  if (typeof scores?.length !== "number") {
    throw new TypeError(`a referee returns a list with a score for each seat, not ${scores}`);
  }
  add({ scores: Array.from(scores, (score) => (Number.isFinite(+score) && score !== null ? +score : String(score))) });
  send();
}
