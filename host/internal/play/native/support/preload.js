// Runs in Node.js before a bot under `ludus play --exec`, and gives it the globals that the sandbox would.

/** @type {any} */
const globals = globalThis;
const { argv, getBuiltinModule } = globals.process;
const { Buffer } = getBuiltinModule("buffer");
const fs = getBuiltinModule("fs");
const paths = getBuiltinModule("path");

// Ludus puts the SDK beside this file.
const { refuel, standIn } = await import(new URL("./javascript/testing.js", import.meta.url).href);

getBuiltinModule("module").register("./resolve.js", import.meta.url);

const chunk = Buffer.alloc(64 << 10);
let unread = Buffer.alloc(0);

/** @returns {string | null} the next line of stdin, or null at its end */
function readline() {
  while (!unread.includes("\n")) {
    const count = fs.readSync(0, chunk);
    if (count === 0) return null;
    unread = Buffer.concat([unread, chunk.subarray(0, count)]);
  }
  const end = unread.indexOf("\n");
  const line = unread.toString("utf8", 0, end);
  unread = unread.subarray(end + 1);
  refuel();
  return line;
}

/**
 * Node's own would print an object as source and not as JSON, and on some systems not until readline returns.
 * @param {unknown[]} values
 */
function say(...values) {
  const words = values.map((value) => (typeof value === "object" ? JSON.stringify(value) : String(value)));
  fs.writeFileSync(1, `${words.join(" ")}\n`);
}

/** @param {string} path from the script's folder, which stands for its package */
function readFile(path) {
  return fs.readFileSync(paths.join(paths.dirname(argv[1]), path));
}

Object.assign(console, { log: say, info: console.error, debug: console.error });
Object.assign(globals, {
  readline,
  print: say,
  ludusHost: {
    ...standIn,
    log: console.error,
    readFile: (/** @type {string} */ path) => new Uint8Array(readFile(path)),
    readText: (/** @type {string} */ path) => readFile(path).toString(),
  },
});

export {};
