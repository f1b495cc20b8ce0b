import * as std from "qjs:std";
import { required, resolve } from "../modules.js";
import { stdin, Writable } from "../streams.js";
import { Emitter } from "./events.js";

const nanoseconds = () => Math.round(performance.now() * 1e6);

function hrtime([seconds, rest] = [0, 0]) {
  const since = nanoseconds() - seconds * 1e9 - rest;
  return [Math.floor(since / 1e9), since % 1e9];
}

export default Object.assign(new Emitter(), {
  stdin,
  stdout: new Writable(1),
  stderr: new Writable(2),
  env: std.getenviron(),
  argv: ["node", "/bot.js"],
  platform: "wasi",
  // Libraries choose by this between a browser's ways and these.
  version: "v20.0.0",
  versions: { node: "20.0.0" },
  cwd: () => "/",
  exit: (code = 0) => std.exit(code),
  uptime: () => performance.now() / 1000,
  hrtime: Object.assign(hrtime, { bigint: () => BigInt(nanoseconds()) }),
  /** @param {Function} callback @param {unknown[]} values */
  nextTick: (callback, ...values) => void Promise.resolve().then(() => callback(...values)),
  /** @param {string} name */
  getBuiltinModule: (name) => required(resolve("/", name)),
});
