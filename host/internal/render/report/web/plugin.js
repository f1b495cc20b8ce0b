// The viewer of every organiser's game: the story, around a board and a chart or else the game's own picture.

import { createBoard, isGrid } from "./board.js";
import { createChart } from "./chart.js";
import { fill, html } from "./dom.js";
import { createFrame } from "./framed.js";
import { clamp, figure } from "./numbers.js";
import { createStory, listFields, outcomeOf } from "./story.js";

/** @import { Player, Replay, Viewer } from "./replay.js" */
/** @import { Event } from "./story.js" */

const usualSeconds = 0.6;
const mostChartPoints = 50_000;

/**
 * The values of one field, in the events that have a sound one.
 * @template T
 * @param {Replay<Event>} replay
 * @param {string} name
 * @param {(value: unknown) => value is T} isSound
 */
function track(replay, name, isSound) {
  /** @type {T[]} */
  const values = [];
  const counts = replay.events.map(({ data }) => (isSound(data[name]) ? values.push(data[name]) : values.length));
  return {
    values,
    /** @type {(index: number) => number} How many there have been, up to an event. */
    count: (index) => counts[index] ?? 0,
    /** @type {(index: number) => T | undefined} */
    latest: (index) => values[counts[index] - 1],
    /** @type {(index: number) => boolean} */
    isIn: (index) => counts[index] > (counts[index - 1] ?? 0),
  };
}

/** @param {Replay<Event>} replay */
function tracksOf(replay) {
  /**
   * @param {unknown} value
   * @returns {value is number[]}
   */
  const isScores = (value) =>
    Array.isArray(value) &&
    value.length === replay.seats.length &&
    value.every((score) => typeof score === "number" && Math.abs(score) < 1e15);
  return {
    grid: track(replay, "grid", isGrid),
    marks: track(replay, "marks", (value) => typeof value === "string" || Array.isArray(value)),
    scores: track(replay, "scores", isScores),
    chapter: track(replay, "chapter", (value) => value === true),
  };
}

/**
 * The board and the chart of scores, where the events call for them.
 * @param {Replay<Event>} replay
 * @param {ReturnType<typeof tracksOf>} tracks
 */
function createPictures(replay, { grid, marks, scores }) {
  const seats = replay.seats.length;
  const board = grid.values.length > 0 && createBoard(seats);
  // The last event has the final scores, and is no further step.
  const steps = scores.values.slice(0, scores.count(replay.events.length - 2));
  const series = () => replay.seats.map((_, seat) => ({ seat, values: steps.map((step) => step[seat]) }));
  const chart =
    steps.length > 1 &&
    steps.length * seats <= mostChartPoints &&
    createChart({ title: "Scores", series: series(), first: 1, height: board ? 150 : 280 });
  let drawn = -1;

  return {
    elements: [board, chart].flatMap((picture) => (picture ? [picture.element] : [])),
    /** @param {number} index */
    draw(index) {
      if (chart) chart.draw(clamp(scores.count(index), 1, steps.length));
      if (!board || index === drawn) return;
      drawn = index;
      const current = grid.latest(index);
      // Until the first grid, an empty board of its shape holds its place.
      const shown = current ?? grid.values[0].map((row) => [...row].map(() => null));
      board.draw(shown, grid.isIn(index) ? grid.latest(index - 1) : undefined, marks.latest(index) ?? marks.values[0]);
    },
  };
}

/**
 * @param {HTMLElement} stage
 * @param {Replay<Event>} replay
 * @param {() => void} redraw
 * @param {Player} player
 * @returns {Viewer}
 */
export function createViewer(stage, replay, redraw, player) {
  const last = replay.events.length - 1;
  const tracks = tracksOf(replay);
  const story = createStory(replay, player.seek);
  const outcome = outcomeOf(replay);
  const pictures = createPictures(replay, tracks);
  const picture = html("div", { class: "picture" });
  const details = html("div", { class: "details" });
  const aside = html("div", { class: "aside" });
  let frame = player.data.script ? createFrame(player.data, replay, redraw, fallBack) : undefined;
  let told = -1;

  /** @param {HTMLElement} [notice] */
  function layOut(notice) {
    const shown = frame ? [frame.element] : pictures.elements;
    fill(stage, notice, shown.length > 0 ? fill(picture, ...shown) : story.element, details);
    fill(aside, shown.length > 0 && story.element);
  }

  /** @param {string} reason */
  function fallBack(reason) {
    frame?.close();
    frame = undefined;
    told = -1;
    layOut(html("p", { class: "notice", role: "alert" }, `This game's own viewer failed: ${reason}`));
    redraw();
  }

  /** @param {number} index */
  function otherFields(index) {
    const used = Object.entries(tracks).flatMap(([name, field]) => (field.isIn(index) ? [name] : []));
    return Object.entries(replay.events[index].data).filter(([name]) => name !== "text" && !used.includes(name));
  }

  stage.classList.add("plugin");
  layOut();
  return {
    aside,
    draw(index, progress, picked) {
      if (frame) frame.draw(index, progress, picked);
      else pictures.draw(index);
      if (index === told) return;
      told = index;
      fill(details, index === last ? outcome : !frame && listFields(replay, otherFields(index)));
      story.show(index);
    },
    seconds: (index) => clamp(frame?.seconds?.[index] || usualSeconds, 0.01, 10),
    title: (index) => frame?.latest?.title ?? `Event ${figure(index + 1)} of ${figure(last + 1)}`,
    get column() {
      return frame?.latest?.column ?? "Score";
    },
    status(index, seat) {
      const score = tracks.scores.latest(index)?.[seat];
      return frame?.latest?.statuses[seat] ?? (score === undefined ? "–" : figure(score, 3));
    },
    chapters:
      tracks.chapter.values.length > 0
        ? { name: "chapter", indexes: [...replay.events.keys()].filter(tracks.chapter.isIn) }
        : undefined,
    close: () => frame?.close(),
  };
}
