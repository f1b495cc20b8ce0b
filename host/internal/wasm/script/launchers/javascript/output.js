// Writes replies and the log.

import * as std from "qjs:std";
import { globals } from "./native.js";

const printLine = globals.print;

/** How many lines have been written to stdout, at least. */
export let replies = 0;

/** @param {unknown} value */
export function show(value) {
  if (typeof value !== "object" || value === null || value instanceof Error) return String(value);
  try {
    return JSON.stringify(value instanceof Set || value instanceof Map ? [...value] : value);
  } catch {
    return String(value); // a cycle, or a BigInt
  }
}

/** @type {Record<string, (value: any) => unknown>} */
const conversions = {
  d: (n) => (typeof n === "bigint" ? n : Number(n)),
  i: Number.parseInt,
  f: Number.parseFloat,
  j: JSON.stringify,
  c: () => "",
};

/** @param {unknown[]} values */
export function format(...values) {
  const [first] = values;
  if (values.length > 1 && typeof first === "string" && first.includes("%")) {
    values[0] = first.replace(/%([sdifjoOc%])/g, (mark, letter) => {
      if (letter === "%") return letter;
      return values.length > 1 ? String((conversions[letter] ?? show)(values.splice(1, 1)[0])) : mark;
    });
  }
  return values.map(show).join(" ");
}

/** @param {unknown[]} values */
export function say(...values) {
  replies++;
  printLine(values.length === 1 ? show(values[0]) : format(...values));
}

/** @param {unknown[]} values */
export function log(...values) {
  std.err.puts(`${format(...values)}\n`);
}

/** @param {number} fd 1 or 2 @param {string} text */
export function write(fd, text) {
  (fd === 1 ? std.out : std.err).puts(text);
  if (fd === 1 && text.includes("\n")) replies++;
}
