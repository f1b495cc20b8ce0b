import { fill, html } from "./dom.js";
import { figure } from "./numbers.js";
import { badge } from "./seats.js";

/** @import { Move, Replay, Viewer } from "./replay.js" */

const faultNames = { fuel: "Out of fuel", trap: "Trap", illegal: "Illegal move", referee: "Referee fault" };

/**
 * @param {Element} element
 * @param {string} text
 */
function write(element, text) {
  if (element.textContent !== text) element.textContent = text;
}

/** @param {Move} move */
function remarks({ logs, fault }) {
  return [
    logs && html("pre", { class: "log" }, logs.join("\n")),
    fault && html("p", { class: "fault" }, html("b", {}, faultNames[fault.kind]), fault.reason && `: ${fault.reason}`),
    fault?.stack && html("pre", { class: "stack" }, fault.stack.map((name) => `in ${name}`).join("\n")),
  ];
}

/**
 * For each seat, the event after which a fault kept its bot from being called again.
 * @param {Replay} replay
 */
function stoppages(replay) {
  const stopped = replay.seats.map(() => Infinity);
  replay.events.forEach((event, index) => {
    for (const { seat, fault } of event.moves ?? []) {
      if (fault && fault.kind !== "illegal") stopped[seat] = Math.min(stopped[seat], index);
    }
  });
  return stopped;
}

/**
 * The list of seats, with each one's fuel, logs and faults in the current event.
 * @param {Replay} replay
 * @param {Viewer} viewer
 * @param {(seat: number) => void} pick called when a bot's name is pressed
 */
export function createMoves(replay, viewer, pick) {
  const stopped = stoppages(replay);
  const rows = replay.seats.map(({ bot }, seat) => {
    const name = html("button", { type: "button", "aria-pressed": "false" }, badge(seat), html("bdi", {}, bot));
    name.addEventListener("click", () => pick(seat));
    const status = html("td", { class: "status" });
    const fuel = html("td", { class: "fuel" });
    const said = html("td", { colspan: 3 });
    const main = html("tr", {}, html("th", { scope: "row" }, name), status, fuel);
    return { name, status, fuel, said, body: html("tbody", {}, main, html("tr", { class: "remarks" }, said)) };
  });
  const headings = ["Seat", viewer.column, "Fuel"].map((heading) => html("th", { scope: "col" }, heading));
  const table = html("table", {}, html("thead", {}, html("tr", {}, ...headings)), ...rows.map((row) => row.body));

  const element = html("div", { class: "moves" }, table);

  return {
    element,
    /** Scrolls a long list to its first fault, or else its first log, unless that is in view. */
    reveal() {
      const remark = element.querySelector(".fault") ?? element.querySelector(".log");
      if (!remark) return;
      const below = remark.getBoundingClientRect().top - element.getBoundingClientRect().top;
      if (below < 0 || below > element.clientHeight - 20) element.scrollTop += below - element.clientHeight / 3;
    },
    /** Brings the event's first fault into the window, with its calls. On a phone the list is under the picture. */
    showFault() {
      const fault = element.querySelector(".fault");
      for (const part of [fault?.parentElement?.lastElementChild, fault]) part?.scrollIntoView({ block: "nearest" });
    },
    /**
     * Fills the viewer's own column, which a framed viewer supplies some time after the event is shown.
     * @param {number} index
     */
    showStatus(index) {
      write(headings[1], viewer.column);
      for (const [seat, row] of rows.entries()) write(row.status, viewer.status(index, seat));
    },
    /** @param {number} index */
    show(index) {
      rows.forEach((row, seat) => {
        const moves = replay.events[index].moves?.filter((move) => move.seat === seat) ?? [];
        const fuel = moves.reduce((sum, move) => sum + move.fuel, 0);
        const idle = index > stopped[seat] ? "stopped" : "–";
        row.fuel.textContent = moves.length > 0 ? figure(fuel) : idle;
        fill(row.said, ...moves.flatMap(remarks));
      });
    },
    /** @param {number | undefined} picked */
    mark(picked) {
      for (const [seat, row] of rows.entries()) row.name.setAttribute("aria-pressed", String(seat === picked));
    },
  };
}
