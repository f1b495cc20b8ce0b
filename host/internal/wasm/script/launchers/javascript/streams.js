// As much of Node.js's streams as stdin, stdout and a package's files need.

import { input } from "./loop.js";
import { glue, readLine } from "./native.js";
import { Buffer } from "./node/buffer.js";
import { Emitter, iterate } from "./node/events.js";
import { replies, write } from "./output.js";

export const STDIN_NEVER_ENDS =
  'stdin never ends, because the next line comes only after your reply; answer each line as it comes, as in require("readline").createInterface({ input: process.stdin }).on("line", …)';

export class Readable extends Emitter {
  /** @type {string | undefined} */
  encoding;
  paused = false;
  /** @type {any} What read has yet to return. */
  unread = null;

  /** @param {string} [encoding] */
  setEncoding(encoding) {
    this.encoding = encoding;
    return this;
  }
  pause() {
    this.paused = true;
    return this;
  }
  resume() {
    this.paused = false;
    return this;
  }
  destroy() {
    return this.pause();
  }
  /** @param {number} [size] */
  read(size) {
    const { unread } = this;
    if (unread === null || unread.length < (size ?? 0)) return null;
    this.unread = size && size < unread.length ? unread.slice(size) : null;
    return size ? unread.slice(0, size) : unread;
  }
  /** @param {string | Uint8Array} data */
  push(data) {
    const chunk = typeof data === "string" && this.encoding ? data : Buffer.from(data);
    const decoded = this.encoding ? chunk.toString(this.encoding) : chunk;
    if (this.emit("data", decoded)) return;
    const { unread } = this;
    this.unread = unread === null ? decoded : this.encoding ? unread + decoded : Buffer.concat([unread, decoded]);
    this.emit("readable");
  }
  [Symbol.asyncIterator]() {
    return iterate(this, "data", "end");
  }
}

export class Writable extends Emitter {
  /** @param {number} fd 1 or 2 */
  constructor(fd) {
    super();
    this.fd = fd;
  }
  /** @param {string | Uint8Array} data @param {unknown[]} rest which may end in a callback */
  write(data, ...rest) {
    write(this.fd, typeof data === "string" ? data : glue.decode(data));
    const done = rest.at(-1);
    if (typeof done === "function") queueMicrotask(() => done());
    return true;
  }
  end(data = "") {
    if (typeof data !== "function") this.write(data);
    return this;
  }
  cork() {}
  uncork() {}
}

/** Readline listens for this event of stdin, which gives a line without making a chunk of it. */
export const WHOLE_LINE = Symbol("line");

export const stdin = Object.assign(new Readable(), { fd: 0 });

let [lines, repliesBefore] = [0, -1];
const wantsChunks = () => stdin.listenerCount("data") > 0 || stdin.listenerCount("readable") > 0;

input.isWanted = () => !stdin.paused && (stdin.listenerCount(WHOLE_LINE) > 0 || wantsChunks());
input.isAnswered = () => replies > repliesBefore;
input.read = () => {
  if (lines++ === 1 && replies === repliesBefore && stdin.listenerCount("end") > 0) {
    throw new Error(`the bot gave no reply, and waits for the end of its input. But ${STDIN_NEVER_ENDS}`);
  }
  const line = readLine();
  repliesBefore = replies;
  if (!stdin.emit(WHOLE_LINE, line) || wantsChunks()) stdin.push(`${line}\n`);
};
