import { Readable, stdin, WHOLE_LINE, Writable } from "../streams.js";
import { Emitter, iterate } from "./events.js";

class Interface extends Emitter {
  /** @type {((line: string) => void) | undefined} */
  #asker;
  #prompt;
  #detach;

  /** @param {any} options or the input @param {Writable} [output] */
  constructor(options, output) {
    super();
    const { input, prompt = "> " } = options instanceof Readable ? { input: options } : options;
    this.input = input;
    this.output = output ?? options.output;
    this.#prompt = prompt;
    let partial = "";
    /** @param {string} line */
    const take = (line) => {
      const asker = this.#asker;
      this.#asker = undefined;
      if (asker) asker(line);
      else this.emit("line", line);
    };
    /** @param {unknown} chunk */
    const split = (chunk) => {
      const lines = (partial + chunk).split(/\r?\n/);
      partial = lines.pop() ?? "";
      for (const line of lines) take(line);
    };
    const end = () => {
      if (partial) take(partial);
      this.close();
    };
    const [event, listener] = input === stdin ? [WHOLE_LINE, take] : ["data", split];
    input.on(event, listener).resume();
    if (input !== stdin) input.on("end", end);
    this.#detach = () => input.off(event, listener).off("end", end);
  }
  /** @param {string} event @param {(...values: any[]) => unknown} listener */
  on(event, listener) {
    // So that a bot which replies only on "close" is told why that never comes.
    if (event === "close" && this.input === stdin && stdin.listenerCount("end") === 0) stdin.on("end", () => {});
    return super.on(event, listener);
  }
  /** @param {string} query @param {any[]} rest which ends in a callback, unless a promise is wanted */
  question(query, ...rest) {
    this.output?.write(query);
    this.resume();
    if (typeof rest.at(-1) === "function") {
      this.#asker = rest.at(-1);
      return undefined;
    }
    return new Promise((resolve) => {
      this.#asker = resolve;
    });
  }
  /** @param {string} prompt */
  setPrompt(prompt) {
    this.#prompt = prompt;
  }
  prompt() {
    this.output?.write(this.#prompt);
  }
  pause() {
    this.input.pause();
    return this;
  }
  resume() {
    this.input.resume();
    return this;
  }
  close() {
    this.#detach();
    this.emit("close");
  }
  [Symbol.asyncIterator]() {
    return iterate(this, "line", "close");
  }
}

/** @param {unknown} options @param {Writable} [output] */
const createInterface = (options, output) => new Interface(options, output);

export default { Interface, createInterface, promises: { Interface, createInterface } };
