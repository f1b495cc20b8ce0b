import { absolute } from "../native.js";

/** @param {string} path */
function normalize(path) {
  /** @type {string[]} */
  const parts = [];
  for (const part of path.split("/")) {
    if (part === ".." && parts.length > 0 && parts.at(-1) !== "..") parts.pop();
    else if (part && part !== ".") parts.push(part);
  }
  const plain = path[0] === "/" ? absolute(path) : parts.join("/") || ".";
  return path.endsWith("/") && plain !== "/" ? `${plain}/` : plain;
}

/** @param {string[]} paths */
const resolve = (...paths) => absolute(paths.reduce((from, to) => (to[0] === "/" ? to : `${from}/${to}`), ""));

/** @param {string} path */
function basename(path, ending = "") {
  const name = path.split("/").findLast(Boolean) ?? "";
  return ending && name !== ending && name.endsWith(ending) ? name.slice(0, -ending.length) : name;
}

/** @param {string} path */
const dirname = (path) => path.replace(/\/?[^/]*\/*$/, "") || (path[0] === "/" ? "/" : ".");

/** @param {string} path */
const extname = (path) => /(?<=[^.].*)\.[^.]*$/.exec(basename(path))?.[0] ?? "";

/** @param {string} from @param {string} to */
function relative(from, to) {
  const [up, down] = [from, to].map((path) => resolve(path).split("/").filter(Boolean));
  let shared = 0;
  while (shared < up.length && up[shared] === down[shared]) shared++;
  return [...up.slice(shared).fill(".."), ...down.slice(shared)].join("/");
}

const path = {
  sep: "/",
  delimiter: ":",
  normalize,
  resolve,
  relative,
  basename,
  dirname,
  extname,
  join: (/** @type {string[]} */ ...paths) => normalize(paths.filter(Boolean).join("/")),
  isAbsolute: (/** @type {string} */ path) => path[0] === "/",
};

export default Object.assign(path, { posix: path });
