// What the server does not have yet of a draft. The browser keeps it, so it outlasts the tab.

/** @typedef {{source: string, at: number, isMajor?: boolean}} Earlier A text that the draft has lost. */
/** @typedef {{source: string, revision: string, sent?: string, earlier: Earlier[], at: number}} Stashed */

/** Each page has a key of its own, so that two tabs never overwrite each other. */
const page = Math.random();
const mostTexts = 100;
const mostLetters = 1_000_000;

/**
 * Returns the part of a text that lies between the start and the end that it shares with the next.
 * @param {string} old
 * @param {string} next
 */
export function lost(old, next) {
  const shorter = Math.min(old.length, next.length);
  let [start, end] = [0, 0];
  while (start < shorter && old[start] === next[start]) start++;
  while (start + end < shorter && old.at(-1 - end) === next.at(-1 - end)) end++;
  return old.slice(start, old.length - end);
}

/**
 * Returns a list with one more text. If that makes it too long, the oldest that small edits replaced go first.
 * @param {Earlier[]} list
 * @param {Earlier} text
 */
export function withText(list, text) {
  const isMajor = text.isMajor || list.some((other) => other.source === text.source && other.isMajor);
  const kept = list.filter(({ source }) => source !== text.source);
  while (kept.length >= mostTexts || kept.reduce((sum, { source }) => sum + source.length, 0) > mostLetters)
    kept.splice(
      Math.max(
        0,
        kept.findIndex((other) => !other.isMajor),
      ),
      1,
    );
  return [...kept, { ...text, isMajor }];
}

export class Stash {
  #prefixes;

  /**
   * @param {string} viewer empty if signed out
   * @param {string} address the editor's
   */
  constructor(viewer, address) {
    this.#prefixes = [viewer, ""].map((who) => `draft ${who} ${address} `);
  }

  /**
   * Hands over what earlier pages left, also from before signing in, the oldest first. It is forgotten only if adopt has stashed it anew.
   * @param {(left: Stashed[]) => boolean} adopt
   */
  recover(adopt) {
    let keys = [];
    try {
      keys = Object.keys(localStorage).filter((key) => this.#prefixes.some((prefix) => key.startsWith(prefix)));
    } catch {
      return; // the browser allows no storage
    }
    const left = keys.map((key) => JSON.parse(localStorage.getItem(key) ?? "null")).filter(Boolean);
    if (left.length > 0 && adopt(left.sort((a, b) => a.at - b.at)))
      for (const key of keys) localStorage.removeItem(key);
  }

  /**
   * Returns whether the browser has taken it.
   * @param {Stashed | undefined} stashed nothing, once the server has it all
   */
  put(stashed) {
    try {
      if (stashed) localStorage.setItem(this.#prefixes[0] + page, JSON.stringify(stashed));
      else localStorage.removeItem(this.#prefixes[0] + page);
      return true;
    } catch {
      return !stashed;
    }
  }
}
