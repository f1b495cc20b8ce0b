// Node.js's hooks for loading modules. They find "ludus" for a script that is not in a project.

const fs = /** @type {any} */ (globalThis).process.getBuiltinModule("fs");

/** @typedef {{ url: string, format?: string }} Resolved */

/**
 * @param {string} specifier
 * @param {{ parentURL?: string }} context
 * @param {(specifier: string, context: object) => Promise<Resolved>} next
 * @returns {Promise<Resolved>}
 */
export async function resolve(specifier, context, next) {
  try {
    const found = await next(specifier, context);
    return isModule(found.url) ? { ...found, format: "module" } : found;
  } catch (error) {
    const sdk = /^ludus(?:\/([\w-]+))?$/.exec(specifier);
    if (sdk) return next(new URL(`./javascript/${sdk[1] ?? "index"}.js`, import.meta.url).href, context);
    const found = specifier.startsWith(".") && withEnding(specifier, context.parentURL);
    if (!found) throw error;
    return resolve(found, context, next);
  }
}

/**
 * The sandbox takes an import without its ending, and Node.js does not.
 * @param {string} specifier
 * @param {string | undefined} from
 */
function withEnding(specifier, from) {
  const names = [".js", ".cjs", ".mjs", "/index.js"].map((ending) => specifier + ending);
  return names.find((name) => fs.existsSync(new URL(name, from)));
}

/**
 * Without a package.json, Node.js 20 takes every .js file for CommonJS.
 * @param {string} url
 */
function isModule(url) {
  if (!url.startsWith("file:") || !url.endsWith(".js") || url.includes("/node_modules/")) return false;
  return /^\s*(import[\s{*"']|export\s)/m.test(fs.readFileSync(new URL(url), "utf8"));
}
