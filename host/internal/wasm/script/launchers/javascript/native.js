// What quickjs.go adds to the interpreter, and the files by which a launcher reaches the host.

/// <reference path="./quickjs.d.ts" />
import * as os from "qjs:os";

/** @type {any} */
export const globals = globalThis;

/**
 * The glue puts its functions and findings here, and calls the hooks that launcher.js adds.
 * @type {{
 *   evaluate(source: string, file: string, flags: number): any,
 *   encode(text: string): Uint8Array,
 *   decode(bytes: Uint8Array): string,
 *   randomState: number,
 *   rejection: unknown, rejectionHandled: number,
 *   thrown: unknown, thrownStack: unknown,
 *   [hook: string]: unknown,
 * }}
 */
export const glue = globals.ludusGlue;

/** @type {() => string} */
export const readLine = globals.readline;

/** @param {string} name */
export const device = (name) => os.open(`/.ludus/${name}`, os.O_RDWR);

/** @param {string} text */
export const encode = (text) => glue.encode(/** @type {any} */ (text).toWellFormed());

/** @param {string} path */
export const isFile = (path) => ((os.stat(path)[0]?.mode ?? 0) & os.S_IFMT) === os.S_IFREG;

/**
 * Returns a path from the root, which is the package.
 * @param {string} path
 */
export function absolute(path) {
  const parts = [];
  for (const part of path.split("/")) {
    if (part === "..") parts.pop();
    else if (part && part !== ".") parts.push(part);
  }
  return `/${parts.join("/")}`;
}
