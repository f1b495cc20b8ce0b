// Reads each message from stdin, and writes the strategy's reply to stdout.

import { read } from "./arrays.js";
import { inSandbox } from "./host.js";
import { parse, stringify } from "./restore.js";
import { refuel } from "./testing.js";

/** @type {any} */
const globals = globalThis;

/** What a game's messages extend, to have helpers. */
// biome-ignore lint/complexity/noStaticOnlyClass: it is a base class
export class Message {
  /**
   * Makes a message from its JSON or its fields, as for a test.
   * @template {object} T
   * @this {new () => T}
   * @param {string | Partial<T>} fields
   * @returns {T}
   */
  static from(fields) {
    return Object.assign(new this(), typeof fields === "string" ? JSON.parse(fields) : fields);
  }
}

/** @typedef {(message: any, line?: string) => unknown} Answer */

/** @type {Map<string, { answer: Answer, prototype?: object }>} */
const handlers = new Map();

/** @type {Map<string, object>} Prototypes, by their fields' names. */
const forms = new Map();

/** @type {string[]} */
const wanted = [];

/**
 * Has these fields of messages come as typed arrays, or as lists of rows that are, which is far quicker if they are large.
 * A cell is still `turn.board[y][x]`. Call it at the top level. Under Node.js they stay lists.
 * @param {string[]} fields
 */
export function arrays(...fields) {
  wanted.push(...fields);
  if (inSandbox) globals.ludusHost.askForArrays(wanted);
}

/**
 * Has bot give a message that has just the fields of one of these classes as an instance of it.
 * @param {(new () => Message)[]} classes
 */
export function recognise(...classes) {
  for (const form of classes) {
    const names = Object.keys(new form()).join();
    forms.set(names, form.prototype).set(`kind,${names}`, form.prototype);
  }
}

/**
 * Makes a function the bot. It gets a message and returns the reply: an object, or just the value if there is one field.
 *
 * If a game has several kinds of message, one function gets them all, and reads `message.kind`.
 * Or pass an object that has a method for each kind, named after it.
 * @template {Answer | Record<string, any>} T
 * @param {T} strategy
 * @returns {T}
 */
export function bot(strategy) {
  /** @type {Answer} */
  const byKind = (message) => {
    const method = /** @type {Record<string, Answer>} */ (strategy)[message.kind];
    if (method) return method.call(strategy, message);
    if (message.kind === undefined) throw new TypeError("this game has one kind of message, so the bot is a function");
    throw new TypeError(`the bot has no method named ${message.kind}`);
  };
  handle("", undefined, typeof strategy === "function" ? /** @type {Answer} */ (strategy) : byKind);
  return strategy;
}

/**
 * Has answer reply to one kind of message, which it gets as an instance of form. A game's own bot calls this.
 * Under Node.js the bot plays only if the call comes from the main script, so that tests can import it.
 * @param {string} kind
 * @param {{ prototype: object } | undefined} form
 * @param {Answer} answer
 */
export function handle(kind, form, answer) {
  if (!inSandbox && !calledFromMainScript()) return;
  if (handlers.size === 0) {
    const write = console.log;
    console.log = console.info = console.debug = globals.print = console.error;
    setTimeout(inSandbox ? play : playInNode, 0, write); // the rest of the script may define what the strategy needs
  }
  handlers.set(kind, { answer, prototype: form?.prototype });
}

/** @param {(line: string) => void} write */
function play(write) {
  const answer = answerer();
  for (let line = globals.readline(); line !== null; line = globals.readline()) write(answer(line));
}

/** @returns {(line: string) => string} */
function answerer() {
  const [only] = handlers.size === 1 ? handlers.values() : [];
  /** @type {unknown} */
  let kind;
  /** @type {object} That of the last kind of message. */
  let prototype;
  return (line) => {
    const message = parse(line);
    if (inSandbox && wanted.length > 0) read(message, globals.ludusHost.readRaw);
    const handler = only ?? handlers.get(message.kind);
    if (!handler) throw new TypeError(`the bot does not answer the message ${line.slice(0, 60)}`);
    if (!prototype || message.kind !== kind) {
      kind = message.kind;
      prototype = handler.prototype ?? forms.get(Object.keys(message).join()) ?? Object.prototype;
    }
    Object.setPrototypeOf(message, prototype);
    const reply = handler.answer(message, line);
    return typeof reply === "number" ? String(reply) : encode(reply); // JSON.stringify is slow to start
  };
}

/**
 * @param {unknown} reply
 * @returns {string}
 */
function encode(reply) {
  if (reply instanceof Promise) throw new TypeError("a strategy must return its reply, and cannot be async");
  return stringify(reply);
}

function calledFromMainScript() {
  const { argv, getBuiltinModule } = globals.process;
  const fs = getBuiltinModule("fs");
  if (!fs.existsSync(argv[1])) return false;
  return String(new Error().stack).includes(`${getBuiltinModule("url").pathToFileURL(fs.realpathSync(argv[1]))}:`);
}

/** @param {(line: string) => void} write */
async function playInNode(write) {
  const { stdin, getBuiltinModule } = globals.process;
  const answer = answerer();
  for await (const line of getBuiltinModule("readline").createInterface({ input: stdin })) {
    refuel();
    write(answer(line));
  }
}
