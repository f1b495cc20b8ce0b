// A play-off as it stood after some of its matches. playoff.go draws the whole of it, and marks each part with the count after which it is known.

import { fill } from "./dom.js";
import { figure } from "./numbers.js";

/**
 * @typedef {object} Bout one match
 * @property {string} number
 * @property {string} title "Final, match 2"
 * @property {string} label who won
 * @property {string} [packed] the address to fetch it from
 * @property {number} series counted through all rounds
 * @property {{seed: number, seat: number, score: number, won: boolean}[]} scorers from the highest score down
 */

/**
 * @param {ParentNode} parent
 * @param {string} selector
 */
export const all = (parent, selector) => [...parent.querySelectorAll(/** @type {"div"} */ (selector))];

/**
 * @param {ParentNode} parent
 * @returns {Bout[]} in the order of showing
 */
export function boutsOf(parent) {
  return all(parent, ".series").flatMap((card, series) =>
    all(card, ".games a").map(({ title: label, dataset: { number = "", title = "", packed, scorers = "" } }) => {
      return { number, title, label, packed, series, scorers: JSON.parse(scorers) };
    }),
  );
}

/**
 * @param {Bout[]} bouts
 * @param {number} seed
 */
export function tally(bouts, seed) {
  const own = bouts.flatMap(({ scorers }) => scorers.filter((scorer) => scorer.seed === seed));
  const total = own.reduce((sum, { score }) => sum + score, 0);
  return { played: own.length, wins: own.filter(({ won }) => won).length, mean: total / own.length };
}

/**
 * Turns the table of places into that of the matches so far.
 * @param {Element} body
 * @param {Bout[]} bouts
 */
function rankSoFar(body, bouts) {
  const rows = all(body, "tr").map((row) => ({
    row,
    seed: Number(row.dataset.seed),
    ...tally(bouts, Number(row.dataset.seed)),
  }));
  rows.sort((a, b) => Math.sign(b.played) - Math.sign(a.played) || b.mean - a.mean || a.seed - b.seed);
  rows.forEach(({ row, played, wins, mean }, index) => {
    const figures =
      played > 0 ? [index + 1, played, wins, mean].map((value) => figure(value, 3)) : ["–", "0", "0", "–"];
    for (const [i, cell] of all(row, "td").entries()) cell.textContent = figures[i];
  });
  fill(body, ...rows.map(({ row }) => row));
}

/**
 * Returns a copy of the play-off with nothing that follows from later matches.
 * @param {HTMLTemplateElement} whole
 * @param {Bout[]} bouts
 * @param {number} shown how many of them are known
 */
export function revealed(whole, bouts, shown) {
  const [playoff] = all(document.importNode(whole.content, true), ".playoff");
  const known = bouts.slice(0, shown);
  for (const part of all(playoff, "[data-after]")) {
    if (Number(part.dataset.after) > shown) part.remove();
  }
  all(playoff, ".series").forEach((card, series) => {
    const played = known.filter((bout) => bout.series === series);
    card.classList.toggle("up-next", bouts[shown]?.series === series);
    for (const contender of all(card, ".contender")) {
      const wins = played.length > 0 ? figure(tally(played, Number(contender.dataset.seed)).wins) : "";
      for (const count of all(contender, "b.wins")) count.textContent = wins;
      delete contender.dataset.seed;
    }
  });
  const table = playoff.querySelector(".placings tbody");
  if (table && shown < bouts.length) rankSoFar(table, known);
  return playoff;
}
