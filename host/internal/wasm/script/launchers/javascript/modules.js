// Finds and loads modules of both kinds, CommonJS and ES, and those of Node.js that the folder node has.

import * as std from "qjs:std";
import { absolute, globals, glue, isFile } from "./native.js";

const [AS_MODULE, ONLY_COMPILE] = [1, 32];
const ENTRY = "/bot.js";
const ENDINGS = ["", ".js", ".cjs", ".mjs", ".json", "/index.js"];

/** @param {string} file */
const folderOf = (file) => absolute(`${file}/..`);

/** @param {string} name such as "node:fs/promises", which is the member promises of node/fs.js */
const libraryOf = (name) => `/.ludus/node/${name.slice("node:".length).split("/")[0]}.js`;

/**
 * @param {string} from the file that asks
 * @param {string} name
 */
export function resolve(from, name) {
  if (name.startsWith("qjs:")) return name;
  if (/^ludus(\/|$)/.test(name) && isFile(name)) return name;
  const isPath = name[0] === "." || name[0] === "/";
  const builtIn = name.startsWith("node:") ? name : `node:${name}`;
  if (!isPath && isFile(libraryOf(builtIn))) return builtIn;
  const path = name[0] === "." ? `${from}/../${name}` : name.replace(/^file:/, "");
  for (const ending of ENDINGS) {
    const file = absolute(path + ending);
    if (isFile(file)) return file;
  }
  const advice = isPath ? "its package's files" : "some of Node.js's modules; npm's packages need a TypeScript project";
  const error = new Error(
    `cannot find module '${name}' from ${from.slice(1)} (a bot can import "ludus" and ${advice})`,
  );
  throw Object.assign(error, { code: "MODULE_NOT_FOUND" });
}

/** Globals that are loaded when they are first used, with their modules. */
const LAZY = {
  process: "process",
  Buffer: "buffer",
  URL: "url",
  TextEncoder: "util",
  TextDecoder: "util",
  structuredClone: "util",
};

/**
 * @param {any} owner
 * @param {string} name
 * @param {() => unknown} load
 */
export function defineLazily(owner, name, load) {
  /** @param {unknown} value */
  const set = (value) => Object.defineProperty(owner, name, { value, writable: true, configurable: true })[name];
  Object.defineProperty(owner, name, { get: () => set(load()), set, configurable: true });
}

for (const [name, library] of Object.entries(LAZY)) {
  defineLazily(globals, name, () => required(`node:${library}`)[name] ?? required(`node:${library}`));
}

/**
 * Reads a script, and loads the globals that it mentions: in start-up that is paid for once, and not in every match.
 * @param {string} file
 * @returns {string}
 */
function readSource(file) {
  const source = std.loadFile(file);
  for (const name in LAZY) if (source.includes(name)) globals[name];
  return source;
}

/**
 * Returns the function that a file is as CommonJS, unless it is an ES module.
 * @param {string} file
 * @param {string} source
 * @returns {Function | undefined}
 */
function asCommonJS(file, source) {
  const signs = ["require", "exports", "module", "process", "__dirname", "__filename"];
  const isCertain = file.endsWith(".cjs");
  if (!isCertain && (file.endsWith(".mjs") || !signs.some((sign) => source.includes(sign)))) return undefined;
  try {
    const body = source.replace(/^#!/, "//");
    return glue.evaluate(`(function $topLevel(exports, require, module, __filename, __dirname) {${body}\n})`, file, 0);
  } catch (error) {
    if (isCertain) throw error;
    return undefined;
  }
}

/** @type {Record<string, { exports: any }>} */
const cache = Object.create(null);

/** @param {string} from */
export function requireFrom(from) {
  return Object.assign((/** @type {string} */ name) => required(resolve(from, name)), {
    resolve: (/** @type {string} */ name) => resolve(from, name),
    main: cache[ENTRY],
    cache,
  });
}

/** @param {string} file @param {Function} body */
function runCommonJS(file, body) {
  const module = { id: file, filename: file, exports: {}, parent: cache[ENTRY] ?? null };
  cache[file] = module;
  try {
    body.call(module.exports, module.exports, requireFrom(file), module, file, folderOf(file));
  } catch (error) {
    delete cache[file];
    throw error;
  }
}

/**
 * Imports an ES module without waiting.
 * @param {string} file
 */
function importNow(file) {
  const { rejection, rejectionHandled } = glue;
  glue.rejectionHandled = 1;
  glue.evaluate(
    `import * as all from ${JSON.stringify(file)}; ludusGlue.imported = all;`,
    "/.ludus/require",
    AS_MODULE,
  );
  const { imported, rejection: error, rejectionHandled: isWell } = glue;
  Object.assign(glue, { rejection, rejectionHandled, imported: undefined });
  if (imported) return /** @type {any} */ (imported);
  throw isWell ? new Error(`${file} has a top-level await, so it needs import and not require`) : error;
}

/** @param {string} file */
const isOwn = (file) => file[0] === "/" && !file.startsWith("/.ludus/");

/**
 * Loads a module into the cache, unless it is an ES module.
 * @param {string} file as resolve gives it
 */
function loadCommonJS(file) {
  if (cache[file]) return cache[file];
  if (file.startsWith("node:")) {
    const [library, part] = [importNow(libraryOf(file)).default, file.split("/")[1]];
    if (part && !library[part]) throw new Error(`cannot find module '${file}'`);
    cache[file] = { exports: part ? library[part] : library };
  } else if (file.endsWith(".json")) {
    cache[file] = { exports: JSON.parse(std.loadFile(file).replace(/^\uFEFF/, "")) };
  } else if (isOwn(file) && /\.c?js$/.test(file)) {
    const body = asCommonJS(file, readSource(file));
    if (body) runCommonJS(file, body);
  }
  return cache[file];
}

/** @param {string} file as resolve gives it */
export function required(file) {
  return loadCommonJS(file) ? cache[file].exports : importNow(file);
}

/**
 * Returns an ES module that stands for one of another kind, or nothing if QuickJS is to load the file itself.
 * @param {string} file
 */
export function load(file) {
  if ((file === ENTRY && !cache[file]) || !loadCommonJS(file)) return undefined;
  let source = `const all = ludusGlue.required(${JSON.stringify(file)}); export default all;`;
  for (const name of file.endsWith(".json") ? [] : Object.keys(cache[file].exports ?? {})) {
    if (name !== "default" && /^[a-z_$][\w$]*$/i.test(name))
      source += `const _${name} = all.${name}; export { _${name} as ${name} };`;
  }
  return glue.evaluate(source, file, AS_MODULE | ONLY_COMPILE);
}

/** @param {object} meta a module's import.meta @param {string} file */
export function describe(meta, file) {
  Object.assign(meta, { url: `file://${file}`, filename: file, dirname: folderOf(file), main: file === ENTRY });
}

/** Runs the bot as the first of these that it can be: CommonJS, a plain script, and an ES module. */
export function runEntry() {
  const source = readSource(ENTRY);
  const body = asCommonJS(ENTRY, source);
  if (body) return runCommonJS(ENTRY, body);
  try {
    glue.evaluate(source, ENTRY, ONLY_COMPILE);
  } catch {
    return import(ENTRY);
  }
  return void glue.evaluate(source, ENTRY, 0);
}
