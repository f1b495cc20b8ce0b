// Node.js's hooks for loading modules. They find "ludus" for a script that is not in a project.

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
    if (!sdk) throw error;
    return next(new URL(`./javascript/${sdk[1] ?? "index"}.js`, import.meta.url).href, context);
  }
}

/**
 * Without a package.json, Node.js 20 takes every .js file for CommonJS.
 * @param {string} url
 */
function isModule(url) {
  if (!url.startsWith("file:") || !url.endsWith(".js") || url.includes("/node_modules/")) return false;
  const fs = /** @type {any} */ (globalThis).process.getBuiltinModule("fs");
  return /^\s*(import[\s{*"']|export\s)/m.test(fs.readFileSync(new URL(url), "utf8"));
}
