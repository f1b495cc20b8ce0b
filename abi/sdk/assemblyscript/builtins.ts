// Stand-ins for what the standard library would import from JavaScript.
// asconfig.json puts them in place.

import { log as logLine, random } from "./index";

export namespace console {
  export function log(message: string = ""): void {
    logLine(message);
  }
  export function debug(message: string = ""): void {
    logLine(message);
  }
  export function info(message: string = ""): void {
    logLine(message);
  }
  export function warn(message: string = ""): void {
    logLine(message);
  }
  export function error(message: string = ""): void {
    logLine(message);
  }
  export function assert<T>(condition: T, message: string = ""): void {
    if (!condition) logLine("Assertion failed: " + message);
  }
}

export function trace(
  message: string,
  count: i32 = 0,
  a0: f64 = 0,
  a1: f64 = 0,
  a2: f64 = 0,
  a3: f64 = 0,
  a4: f64 = 0,
): void {
  logLine(count > 0 ? message + " " + [a0, a1, a2, a3, a4].slice(0, count).join(", ") : message);
}

/** Seeds Math.random when it is first used. Its bits are the seed, and must not spell a NaN. */
export function seed(): f64 {
  return reinterpret<f64>(random() >> 2);
}
