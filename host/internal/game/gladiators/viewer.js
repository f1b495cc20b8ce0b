// Gladiators: the field, the two champions, and their populations over the generations.

import { createChart } from "../../render/report/web/chart.js";
import { fill, html } from "../../render/report/web/dom.js";
import { brief, figure, mix } from "../../render/report/web/numbers.js";
import { badge, isolate, ofSeat } from "../../render/report/web/seats.js";
import { createField } from "./viewer-field.js";
import { framesOf } from "./viewer-frames.js";

/** @import { Frame, Iteration, Replay } from "./viewer-frames.js" */

const seats = [0, 1];

/** @type {[label: string, key: string, write: (value: number) => string][]} */
const attributes = [
  ["Id", "id", String],
  ["Age", "age", String],
  ["Chance to survive", "survival_probability", (share) => `${tenths(100 * share)}%`],
  ["Generations expected", "expected_generations", tenths],
  ["Emotional intelligence", "emotional_intelligence", tenths],
  ["Physical condition", "physical_condition", tenths],
  ["Upper-body strength", "upper_body_strength", tenths],
  ["Lower-body strength", "lower_body_strength", tenths],
  ["Resistance", "resistance", tenths],
];

/**
 * Genes compound, so a long match has numbers of any size.
 * @param {number} value
 */
function tenths(value) {
  return value < 1e4 ? value.toFixed(1) : brief(value);
}

/** @param {Iteration} iteration */
function championTable({ champions }) {
  const heads = seats.map((seat) => html("th", { scope: "col" }, badge(seat)));
  const rows = attributes.map(([label, key, write]) =>
    html(
      "tr",
      {},
      html("th", { scope: "row" }, label),
      ...seats.map((seat) => html("td", ofSeat(seat), write(champions[seat][key]))),
    ),
  );
  return [
    html("thead", {}, html("tr", {}, html("th", { scope: "col" }, "Champion"), ...heads)),
    html("tbody", {}, ...rows),
  ];
}

/**
 * @param {number} seat
 * @param {string} bot
 */
function createResistanceBar(seat, bot) {
  const left = html("span", { class: "left" });
  const level = html("div");
  const meter = html("div", { role: "meter", "aria-label": `Resistance of ${bot}`, "aria-valuemin": 0 }, level);
  return {
    element: html("div", ofSeat(seat, "resistance"), badge(seat), html("bdi", {}, bot), left, meter),
    /**
     * @param {Frame} frame
     * @param {number} progress
     */
    draw({ iteration, sides }, progress) {
      const full = iteration.champions[seat].resistance;
      const { before, resistance } = sides[seat];
      left.textContent = `${tenths(resistance)} of ${tenths(full)}`;
      meter.setAttribute("aria-valuemax", String(full));
      meter.setAttribute("aria-valuenow", String(resistance));
      level.style.width = `${(100 * mix(before, resistance, progress)) / full}%`;
    },
  };
}

/** @param {Iteration[]} iterations */
function populationCharts(iterations) {
  /** @param {string} key */
  const lines = (key, minor = false) =>
    seats.map((seat) => ({ seat, minor, values: iterations.map(({ populations }) => populations[seat][key]) }));
  const resistance = createChart({
    title: "Resistance by generation",
    note: "best solid, mean dashed; each gene's mean below",
    first: 1,
    compounding: true,
    series: [...lines("mean_resistance", true), ...lines("best_resistance")],
  });
  const genes = attributes
    .slice(4, 8)
    .map(([label, key]) =>
      createChart({ title: label, first: 1, height: 110, compounding: true, series: lines(`mean_${key}`) }),
    );
  return [resistance, ...genes];
}

/**
 * @param {Frame} frame
 * @param {Replay} replay
 */
function tell({ type, iteration, sides }, replay) {
  const { fatigue } = replay.rules;
  const lines = sides.map(({ walked, stepped, damage, resistance, state }, seat) => {
    const { score } = replay.seats[seat];
    const bot = `${isolate(replay.seats[seat].bot)} (${seat + 1})`;
    const cell = walked[walked.length - 1];
    const place = `(${cell % 10}, ${Math.floor(cell / 10)})`;
    const left = `${tenths(resistance)} resistance`;
    if (type === "iteration") return `${bot} sends gladiator ${iteration.champions[seat].id}, with ${left}.`;
    if (type === "result") return `${bot} ${["loses", "draws", "wins"][2 * score]}.`;
    const toll = `${damage} damage${fatigue > 0 ? ` and ${figure(fatigue, 3)} fatigue` : ""}`;
    if (stepped) return `${bot} takes ${toll} at ${place}, and ${resistance > 0 ? `has ${left}` : "falls"}.`;
    if (state === "fell") return `${bot} fell at ${place}.`;
    return `${bot} ${state === "arrived" ? "is at the Colosseum" : `stands at ${place}`}, with ${left}.`;
  });
  return type === "iteration" ? [`New towers: ${iteration.new_towers}.`, ...lines] : lines;
}

/**
 * @param {HTMLElement} stage
 * @param {Replay} replay
 * @returns {import("../../render/report/web/replay.js").Viewer}
 */
export function createViewer(stage, replay) {
  const frames = framesOf(replay);
  const starts = frames.flatMap((frame, index) => (frame.type === "iteration" ? [index] : []));
  const field = createField();
  const bars = seats.map((seat) => createResistanceBar(seat, replay.seats[seat].bot));
  const champions = html("table");
  const charts = populationCharts(starts.map((index) => frames[index].iteration));
  /** @type {Iteration | undefined} */
  let tabled;
  stage.append(
    html(
      "div",
      { class: "arena" },
      field.element,
      html("div", { class: "champions" }, ...bars.map((bar) => bar.element), champions),
    ),
    html("div", { class: "arena-charts" }, ...charts.map((chart) => chart.element)),
  );

  return {
    draw(index, progress) {
      const frame = frames[index];
      field.draw(frame, progress);
      for (const bar of bars) bar.draw(frame, progress);
      for (const chart of charts) chart.draw(frame.iteration.iteration);
      if (tabled === frame.iteration) return;
      tabled = frame.iteration;
      fill(champions, ...championTable(tabled));
    },
    seconds: (index) => (frames[index].type === "step" ? 0.4 : 1),
    title(index) {
      const { type, iteration, step } = frames[index];
      const phase = { iteration: "", step: `, step ${step}`, crossing: ", end" };
      return type === "result" ? "Result" : `Iteration ${iteration.iteration}${phase[type]}`;
    },
    tell: (index) => tell(frames[index], replay),
    column: "State",
    status(index, seat) {
      const { type, sides } = frames[index];
      return type === "result" ? `scores ${replay.seats[seat].score}` : sides[seat].state;
    },
    chapters: { name: "iteration", indexes: starts },
  };
}
