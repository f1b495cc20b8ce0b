// Weakest Link: the pot, the ring of seats, and a record of the votes so far.

import { fill, html, svg } from "../../render/report/web/dom.js";
import { badge, ofSeat } from "../../render/report/web/seats.js";
import { drawRing } from "./viewer-ring.js";

// Events name players by smartness, which is the seat plus 1.
/** @typedef {{turn: number, pot: number, votes: number[], removed: number, tied: boolean}} Turn */
/** @typedef {{pot: number, finalists: [number, number], winner: number}} FaceOff */
/** @typedef {{type: "turn", data: Turn} | {type: "face-off", data: FaceOff}} Event */
/** @typedef {import("../../render/report/web/replay.js").Replay<Event>} Replay */

/**
 * A row for each turn and a column for each voter. Turns to come are blank.
 * @param {Turn[]} turns
 * @param {number} index
 */
function record(turns, index) {
  const voters = turns[0].votes.map((_, seat) => html("th", { scope: "col" }, badge(seat)));
  const rows = turns.map(({ turn, votes, removed, pot }) => {
    const known = turn <= index;
    return html(
      "tr",
      { "aria-current": turn === index && "step" },
      html("th", { scope: "row" }, String(turn)),
      ...votes.map((vote, seat) =>
        html("td", ofSeat(seat, known && vote === removed ? "carried" : ""), known && vote > 0 && String(vote)),
      ),
      html("td", {}, known && badge(removed - 1)),
      html("td", {}, known && String(pot)),
    );
  });
  const [turn, out, pot] = ["Turn", "Out", "Pot"].map((name) => html("th", { scope: "col" }, name));
  return [html("thead", {}, html("tr", {}, turn, ...voters, out, pot)), html("tbody", {}, ...rows)];
}

/**
 * @param {HTMLElement} stage
 * @param {Replay} replay
 * @returns {import("../../render/report/web/replay.js").Viewer}
 */
export function createViewer(stage, replay) {
  const { events } = replay;
  const turns = events.flatMap((event) => (event.type === "turn" ? [event.data] : []));
  const pot = html("b");
  const ring = svg("svg", { role: "img", "aria-label": "The nine seats, with an arrow for each vote" });
  const votes = html("table");
  let recorded = -1;
  stage.append(
    html("div", { class: "link-ring" }, html("p", { class: "pot" }, "Pot", pot), ring),
    html(
      "figure",
      { class: "link-record" },
      html("figcaption", {}, "Whom each seat voted for ", html("small", {}, "a seat's number is its smartness")),
      votes,
    ),
  );

  return {
    draw(index, progress) {
      drawRing(ring, replay, index, progress);
      if (index === recorded) return;
      recorded = index;
      pot.textContent = String(events[index].data.pot);
      fill(votes, ...record(turns, index));
    },
    seconds: () => 2.4,
    title: (index) => (events[index].type === "turn" ? `Turn ${index}` : "Face-off"),
    column: "Move",
    status(index, seat) {
      const { type, data } = events[index];
      if (type === "turn") return data.votes[seat] ? `votes ${data.votes[seat]}` : "out";
      if (data.winner === seat + 1) return `wins ${data.pot}`;
      return data.finalists.includes(seat + 1) ? "loses" : "out";
    },
  };
}
