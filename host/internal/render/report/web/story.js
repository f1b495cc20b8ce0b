// Tells a referee's events in words. They are a stranger's data, of any shape, so each part has a limit.

import { fill, html } from "./dom.js";
import { figure } from "./numbers.js";
import { badge, shorten } from "./seats.js";

/** @import { Replay } from "./replay.js" */
/** @typedef {{type: string, data: Record<string, unknown>}} Event */

const limits = { lines: 100, text: 600, names: 16, fields: 24, value: 300, depth: 4, stack: 40 };

/**
 * @param {Replay<unknown>} replay
 * @param {number} seat
 */
function nameOf(replay, seat) {
  return html("span", { class: "name" }, badge(seat), html("bdi", {}, shorten(replay.seats[seat].bot, 40)));
}

/**
 * An event's text, with a bot in place of each {0}.
 * @param {Replay} replay
 * @param {Event} event
 */
function wordsOf(replay, { type, data }) {
  const untold = type === "end" ? "The match ends" : `(${type})`;
  const text = typeof data.text === "string" && data.text !== "" ? data.text : untold;
  // Splitting leaves the marks in the odd places.
  return shorten(text, limits.text)
    .split(/(\{\d{1,2}\})/)
    .map((part, i) => {
      const seat = Number(part.slice(1, -1));
      return i % 2 === 1 && i < 2 * limits.names && seat < replay.seats.length ? nameOf(replay, seat) : part;
    });
}

/**
 * The story so far, which ends in the current event.
 * @param {Replay<Event>} replay
 * @param {(index: number) => void} seek
 */
export function createStory(replay, seek) {
  const list = html("ol");
  const element = html("div", { class: "story" }, list);
  /** @type {HTMLElement[]} */
  let lines = [];
  let first = 0;

  /** @param {number} index */
  function lineOf(index) {
    const event = replay.events[index];
    const isFaulty = event.moves?.some((move) => move.fault);
    const line = html(
      "li",
      { class: event.type === "log" && "printed" },
      html("small", { class: isFaulty && "faulty", title: isFaulty && "A bot made a fault" }, figure(index + 1)),
      html("p", {}, ...wordsOf(replay, event)),
    );
    line.addEventListener("click", () => getSelection()?.isCollapsed && seek(index));
    return line;
  }

  return {
    element,
    /** @param {number} index */
    show(index) {
      const from = Math.max(0, index + 1 - limits.lines);
      lines = Array.from({ length: index + 1 - from }, (_, i) => lines[from + i - first] ?? lineOf(from + i));
      first = from;
      fill(list, ...lines);
      element.scrollTop = element.scrollHeight;
    },
  };
}

/**
 * A value on one line, without the quotes of JSON.
 * @param {unknown} value
 * @returns {string}
 */
function spell(value, depth = 0) {
  if (value === null) return "–";
  if (typeof value !== "object") return String(value);
  if (depth === limits.depth) return "…";
  const isList = Array.isArray(value);
  const inner = Object.entries(value)
    .map(([key, item]) => (isList ? "" : `${key}: `) + spell(item, depth + 1))
    .join(", ");
  if (depth === 0) return inner || "none";
  return isList ? `[${inner}]` : `{${inner}}`;
}

/**
 * Lists some of an event's fields.
 * @param {Replay} replay
 * @param {[string, unknown][]} fields
 */
export function listFields(replay, fields) {
  const rows = fields.slice(0, limits.fields).map(([name, value]) => {
    const isSeat = name === "seat" && typeof value === "number" && value in replay.seats;
    const shown = isSeat ? nameOf(replay, value) : shorten(spell(value), limits.value);
    return html("div", {}, html("dt", {}, shorten(name, 40)), html("dd", {}, shown));
  });
  const others = fields.length - rows.length;
  if (others > 0) rows.push(html("div", {}, html("dt", {}, "…"), html("dd", {}, `${figure(others)} more`)));
  return rows.length > 0 && html("dl", { class: "fields" }, ...rows);
}

/**
 * How a match ended: the scores from the highest down, the referee's failure, or both if there is a ruling.
 * @param {Replay<Event>} replay
 */
export function outcomeOf(replay) {
  const last = replay.events[replay.events.length - 1];
  if (last.type !== "failure" && last.type !== "ruling") return scoresOf(replay);
  const calls = Array.isArray(last.data.stack) ? last.data.stack.slice(0, limits.stack) : [];
  const failure = html(
    "div",
    { class: "outcome failure" },
    html("h4", {}, last.type === "ruling" ? "The referee failed" : "The referee failed, so this match has no scores"),
    html("p", {}, ...wordsOf(replay, last)),
    calls.length > 0 && html("pre", {}, calls.map((call) => `in ${shorten(spell(call), limits.value)}`).join("\n")),
  );
  return last.type === "ruling" ? html("div", {}, scoresOf(replay), failure) : failure;
}

/** @param {Replay<unknown>} replay */
export function scoresOf(replay) {
  const scores = replay.seats.map((seat) => seat.score);
  const [least, most] = [Math.min(...scores), Math.max(...scores)];
  const places = [...scores.keys()]
    .sort((a, b) => scores[b] - scores[a])
    .map((seat) =>
      html(
        "li",
        { class: scores[seat] === most && most > least && "best" },
        nameOf(replay, seat),
        html("b", {}, figure(scores[seat], 3)),
      ),
    );
  return html("div", { class: "outcome" }, html("h4", {}, "Final scores"), html("ol", {}, ...places));
}
