// The event loop: timers, and lines of stdin for a script that listens for them.

import * as os from "qjs:os";
import { fail } from "./faults.js";
import { glue } from "./native.js";

const now = performance.now.bind(performance);

/** @type {Timer[]} Those that are pending, soonest first. */
const timers = [];
let lastNumber = 0;

class Timer {
  number = ++lastNumber;
  due = 0;
  holds = true;

  /** @param {() => void} run @param {unknown} delay @param {boolean} repeats */
  constructor(run, delay, repeats) {
    this.run = run;
    this.delay = Math.max(Number(delay) || 0, repeats ? 1 : 0);
    this.repeats = repeats;
    this.refresh();
  }
  refresh() {
    clear(this);
    this.due = now() + this.delay;
    timers.splice(timers.findLastIndex((timer) => timer.due <= this.due) + 1, 0, this);
    return this;
  }
  ref() {
    this.holds = true;
    return this;
  }
  unref() {
    this.holds = false;
    return this;
  }
  valueOf() {
    return this.number;
  }
}

/** @param {Timer | number} timer */
function clear(timer) {
  const at = timers.findIndex(({ number }) => number === +timer);
  if (at >= 0) timers.splice(at, 1);
}

/** @type {Record<string, (first: any, ...rest: any[]) => unknown>} */
export const timing = {
  setTimeout: (callback, delay, ...values) => new Timer(() => callback(...values), delay, false),
  setInterval: (callback, delay, ...values) => new Timer(() => callback(...values), delay, true),
  setImmediate: (callback, ...values) => new Timer(() => callback(...values), 0, false),
  clearTimeout: clear,
  clearInterval: clear,
  clearImmediate: clear,
};

/** What process.stdin replaces. To read is to end the move, so that waits while a timer may yet reply. */
export const input = { isWanted: () => false, isAnswered: () => true, read() {} };

/** Timers that were due by this time run before the next read. */
let horizon = Number.NaN;

/** Does one thing, once no promise has work left, and returns 0 if there is nothing to do. */
export function turn() {
  try {
    if (glue.rejectionHandled === 0) fail(glue.rejection);
    const [next] = timers;
    if (next) horizon ||= now();
    if (next && (next.due <= horizon || (!(input.isWanted() && input.isAnswered()) && timers.some((t) => t.holds)))) {
      if (next.due > now()) os.sleep(Math.ceil(next.due - now()));
      timers.shift();
      if (next.repeats) next.refresh();
      next.run();
    } else if (input.isWanted()) {
      horizon = Number.NaN;
      input.read();
    } else {
      return 0;
    }
  } catch (error) {
    fail(error);
  }
  return 1;
}
