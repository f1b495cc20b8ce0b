// Runs in Node.js before a bot under `ludus play --exec`, and gives it what the sandbox would.

/** @type {any} */
const globals = globalThis;
const { getBuiltinModule } = globals.process;
const { Buffer } = getBuiltinModule("buffer");

getBuiltinModule("module").register("./resolve.js", import.meta.url);

const chunk = Buffer.alloc(64 << 10);
let unread = Buffer.alloc(0);

/** @returns {string | null} the next line of stdin, or null at its end */
function readline() {
  while (!unread.includes("\n")) {
    const count = getBuiltinModule("fs").readSync(0, chunk);
    if (count === 0) return null;
    unread = Buffer.concat([unread, chunk.subarray(0, count)]);
  }
  const end = unread.indexOf("\n");
  const line = unread.toString("utf8", 0, end);
  unread = unread.subarray(end + 1);
  return line;
}

/**
 * Node's own would print an object as source, and not as JSON.
 * @param {unknown[]} values
 */
function say(...values) {
  const words = values.map((value) => (typeof value === "object" ? JSON.stringify(value) : String(value)));
  globals.process.stdout.write(`${words.join(" ")}\n`);
}

Object.assign(globals, { readline, print: say });
Object.assign(console, { log: say, info: console.error, debug: console.error });

export {};
