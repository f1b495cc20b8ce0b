// The bot's side of the ABI: the shared buffer and the host's functions.

import "./builtins";

// @ts-ignore: decorator
@external("ludus", "random")
export declare function random(): u64;

// @ts-ignore: decorator
@external("ludus", "fuel")
export declare function fuel(): i64;

// @ts-ignore: decorator
@external("ludus", "param")
export declare function param(name: ArrayBuffer, length: i32, byDefault: f64): f64;

// @ts-ignore: decorator
@external("ludus", "log")
export declare function log(line: ArrayBuffer, length: i32): void;

/** Holds the message when a move begins, and the reply when it ends. */
export const buffer = memory.data(64 * 1024, 8);

export function ludus_buffer(_size: i32): usize {
  // The first allocation grows memory. Done at start-up, no match pays for it.
  heap.free(heap.alloc(32 * 1024));
  return buffer;
}
