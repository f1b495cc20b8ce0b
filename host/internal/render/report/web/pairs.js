// Looks up any bot's or pair's record under a report's cross table. The address names them by their places: #game=nim&pair=3-7.

import { fill, html } from "./dom.js";
import { describe } from "./matches.js";
import { figure } from "./numbers.js";
import { inflate } from "./replay.js";

/** @typedef {{wins: number, draws: number, losses: number, own: string, other: string}} Result the last two are means */

/**
 * Unpacks the records that cross.go's newLookUp packed.
 * @param {string} packed
 * @param {number} bots
 * @param {number} decimals
 * @returns {Promise<(bot: number, opponent: number) => Result | undefined>} by places, from 1
 */
async function readRecords(packed, bots, decimals) {
  const bytes = new Uint8Array(await inflate(packed).arrayBuffer());
  const pairs = (bots * (bots - 1)) / 2;
  let at = 0;
  const values = new Float64Array(5 * pairs).map(() => {
    let value = 0;
    for (let unit = 1, more = true; more; unit *= 128) {
      value += (bytes[at] & 127) * unit;
      more = bytes[at++] > 127;
    }
    return value % 2 ? -(value + 1) / 2 : value / 2;
  });
  const format = new Intl.NumberFormat("en", { minimumFractionDigits: decimals, maximumFractionDigits: decimals });
  return (bot, opponent) => {
    const [low, high] = [Math.min(bot, opponent) - 1, Math.max(bot, opponent) - 1];
    const fields = bot > opponent ? [0, 1, 2, 3, 4] : [2, 1, 0, 4, 3];
    const [wins, draws, losses, ...means] = fields.map(
      (field) => values[field * pairs + (high * (high - 1)) / 2 + low],
    );
    const [own, other] = means.map((mean) => format.format(mean / 10 ** decimals).replace("-", "−"));
    return bot !== opponent && wins + draws + losses > 0 ? { wins, draws, losses, own, other } : undefined;
  };
}

/** @param {string} word */
function forShell(word) {
  return /^[\w.:=,+][\w.:=,+-]*$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`;
}

/** @param {HTMLElement} panel */
function mount(panel) {
  const { game = "", decimals } = panel.dataset;
  /** @type {[own: string, called: string][]} */
  const bots = JSON.parse(panel.dataset.bots ?? "");
  const packed = panel.querySelector("template")?.content.textContent ?? "";
  /** @type {ReturnType<typeof readRecords> | undefined} */
  let records;
  /** @param {number} place */
  const nameAt = (place) => html("bdi", {}, bots[place - 1][1]);
  /** @param {(number | string)[]} places */
  const address = (...places) => `#game=${game}&pair=${places.filter(Number).join("-")}`;

  const lists = [
    ["Bot", "Choose a bot"],
    ["Opponent", "every bot"],
  ].map(([label, none]) => {
    const options = bots.map(([, called], i) => html("option", { value: i + 1 }, `${called} (${i + 1})`));
    return html(
      "select",
      { name: label.toLowerCase(), "aria-label": label },
      html("option", { value: 0 }, none),
      ...options,
    );
  });
  const answer = html("div", { class: "answer" });

  /**
   * @param {number} bot
   * @param {Awaited<ReturnType<typeof readRecords>>} recordOf
   */
  function opponentsOf(bot, recordOf) {
    const rows = bots.map((_, i) => {
      const result = recordOf(bot, i + 1);
      if (!result) return undefined;
      const { wins, draws, losses, own, other } = result;
      const shade = Math.ceil((4 * Math.abs(wins - losses)) / (wins + draws + losses));
      const record = html(
        "a",
        { href: address(bot, i + 1), tabindex: -1 },
        [wins, draws, losses].map((n) => figure(n)).join("–"),
      );
      return html(
        "tr",
        {},
        html("th", { scope: "row" }, html("div", {}, html("small", {}, String(i + 1)), nameAt(i + 1))),
        html("td", { class: shade > 0 && `${wins > losses ? "rise" : "fall"} shade-${shade}` }, record),
        ...[own, other].map((mean) => html("td", {}, mean)),
      );
    });
    const titles = ["Opponent", "Wins–draws–losses", "Mean", "Opponent's mean"];
    const head = html("thead", {}, html("tr", {}, ...titles.map((title) => html("th", { scope: "col" }, title))));
    return [
      html("div", { class: "scroller records", tabindex: 0 }, html("table", {}, head, html("tbody", {}, ...rows))),
    ];
  }

  /**
   * @param {number} bot
   * @param {number} opponent
   * @param {Result | undefined} result
   */
  function pairOf(bot, opponent, result) {
    if (!result) return [html("p", {}, nameAt(bot), " did not meet ", nameAt(opponent), " in the main stage.")];
    const { wins, draws, losses, own, other } = result;
    const figures = {
      Won: figure(wins),
      Drew: figure(draws),
      Lost: figure(losses),
      Mean: own,
      "Opponent's mean": other,
    };
    const carried = [
      ...(panel.closest("section")?.querySelectorAll(/** @type {"template"} */ (".player template")) ?? []),
    ]
      .map(describe)
      .filter(({ places }) => places.includes(bot) && places.includes(opponent))
      .map(({ number, name, label }) =>
        html("li", {}, html("a", { href: `#game=${game}&match=${number}` }, name), ` ${label}`),
      );
    const [first, second] = [bot, opponent].map((place) => forShell(bots[place - 1][0]));
    return [
      html(
        "dl",
        {},
        ...Object.entries(figures).map(([term, value]) => html("div", {}, html("dt", {}, term), html("dd", {}, value))),
      ),
      carried.length > 0 && html("ul", {}, ...carried),
      html(
        "p",
        { class: "hint" },
        `${carried.length > 0 ? "Those are the ones in this report." : "None of their matches is in this report."} To list them all: `,
        html("code", {}, `ludus matches . --game ${game} --bot ${first} --with ${second}`),
      ),
    ];
  }

  async function follow() {
    const asked = new URLSearchParams(location.hash.slice(1));
    if (asked.get("game") !== game || !asked.has("pair")) return;
    const [bot, opponent] = [0, 1].map((i) => {
      const place = Number(asked.get("pair")?.split("-")[i]);
      return place - 1 in bots ? place : 0;
    });
    records ??= readRecords(packed, bots.length, Number(decimals));
    const recordOf = await records;
    [lists[0].selectedIndex, lists[1].selectedIndex] = [bot, opponent];
    if (!bot) fill(answer);
    else fill(answer, ...(opponent ? pairOf(bot, opponent, recordOf(bot, opponent)) : opponentsOf(bot, recordOf)));
    const table = panel.parentElement?.querySelector("tbody");
    for (const cell of table?.querySelectorAll("[aria-current]") ?? []) cell.removeAttribute("aria-current");
    if (opponent) table?.rows[bot - 1]?.cells[opponent]?.setAttribute("aria-current", "true");
    panel.scrollIntoView({ block: "nearest" });
  }

  for (const list of lists) {
    list.addEventListener("change", () => {
      if (Number(lists[0].value) || list === lists[0])
        location.replace(address(lists[0].value, Number(lists[0].value) && lists[1].value));
    });
  }
  panel.append(html("div", { class: "question" }, lists[0], " against ", lists[1]), answer);
  addEventListener("hashchange", follow);
  follow();
}

for (const panel of document.querySelectorAll(/** @type {"div"} */ (".look-up"))) mount(panel);
