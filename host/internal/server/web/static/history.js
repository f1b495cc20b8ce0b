// The editor's dialog of earlier texts, and its view of two that conflict.

/** @import { Draft } from "./drafts.js" */

/** @param {string} id */
export const byId = (id) => /** @type {HTMLElement} */ (document.getElementById(id));

/**
 * Shows a text, marks the lines that another lacks, and scrolls to the first of those.
 * @param {HTMLElement} holder
 * @param {string} source
 * @param {string} other
 */
export function showAgainst(holder, source, other) {
  const shared = new Set(other.split("\n"));
  holder.replaceChildren();
  for (const [i, line] of source.split("\n").entries()) {
    if (i > 0) holder.append("\n");
    holder.append(shared.has(line) ? line : Object.assign(document.createElement("mark"), { textContent: line }));
  }
  holder.scrollTop = (holder.querySelector("mark")?.offsetTop ?? 0) - 40;
}

/**
 * Opens the dialog. The starter is always its last text.
 * @param {Draft} draft
 * @param {{current: string, starter: string, atStarter: boolean}} texts
 * @param {(source: string) => void} restore
 */
export async function showHistory(draft, { current, starter, atStarter }, restore) {
  const { texts, isWhole } = await draft.history();
  const list = /** @type {HTMLSelectElement} */ (byId("earlier-list"));
  const sources = [...texts.map(({ source }) => source), starter];
  const when = new Intl.DateTimeFormat(undefined, { dateStyle: "medium", timeStyle: "medium" });
  const labels = [
    ...texts.map(({ source, at }) => `${when.format(at)} · ${source.split("\n").length} lines`),
    "The starter",
  ];
  list.replaceChildren(...labels.map((label) => new Option(label)));
  list.selectedIndex = atStarter ? texts.length : 0;
  list.onchange = () => showAgainst(byId("earlier-text"), sources[list.selectedIndex], current);
  byId("restore").onclick = () => restore(sources[list.selectedIndex]);
  byId("earlier-title").textContent = atStarter ? "Replace your draft with the starter?" : "History";
  if (!isWhole) byId("earlier-title").append(" (the server's part cannot be reached)");
  /** @type {HTMLDialogElement} */ (byId("earlier")).showModal();
  list.dispatchEvent(new Event("change"));
}
