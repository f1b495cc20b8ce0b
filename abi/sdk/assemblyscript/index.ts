// What every game offers a bot: random numbers, parameters, a log and its fuel gauge.

import * as ffi from "./ffi";

/** The next number of the seat's own stream, which differs from match to match. */
export function random(): u64 {
  return ffi.random();
}

/** A random number from 0 to n - 1, for an n above 0. */
export function randomBelow(n: i32): i32 {
  return i32(random() % u64(n));
}

/** A random number from 0 up to, but not including, 1. */
export function randomFloat(): f64 {
  return f64(random() >> 11) / 9007199254740992.0;
}

/** The number that is set as in fox.wasm:depth=3, or else the default. It never changes, so read it once. */
export function param(name: string, byDefault: f64): f64 {
  const bytes = String.UTF8.encode(name);
  return ffi.param(bytes, bytes.byteLength, byDefault);
}

/** The fuel left in this move. */
export function fuel(): i64 {
  return ffi.fuel();
}

/** Adds a line to the seat's log. So do console.log and trace. */
export function log(line: string): void {
  const bytes = String.UTF8.encode(line);
  ffi.log(bytes, bytes.byteLength);
}
