import { absolute } from "../native.js";

/** A file's address, as in new URL("./book.txt", import.meta.url). A bot can reach no other kind. */
class URL {
  protocol = "file:";

  /** @param {unknown} address @param {unknown} [base] */
  constructor(address, base) {
    const [to, from] = [String(address), String(base ?? address)];
    if (!from.startsWith("file:") || /^(?!file)\w+:/.test(to))
      throw new TypeError(`only a file has a URL here, not ${to}`);
    const path = (/^(file:|\/)/.test(to) ? to : from.replace(/[^/]*$/, to)).replace(/^file:/, "");
    this.pathname = `${absolute(path)}${/\/\.{0,2}$/.test(path) ? "/" : ""}`.replace("//", "/");
    this.href = `file://${this.pathname}`;
  }
  toString() {
    return this.href;
  }
}

export default {
  URL,
  fileURLToPath: (/** @type {unknown} */ url) => decodeURIComponent(new URL(url).pathname),
  pathToFileURL: (/** @type {string} */ path) => new URL(`file://${absolute(path)}`),
};
