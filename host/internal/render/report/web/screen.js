// One match on a screen: the game's viewer, with the controls and the list of seats.

import { Clock } from "./clock.js";
import { createControls } from "./controls.js";
import { fill, html } from "./dom.js";
import { createMoves } from "./moves.js";
import { unpack } from "./replay.js";
import { colourBySide } from "./seats.js";

/** @import { Match, Player, Replay, Viewer } from "./replay.js" */
/** @typedef {(stage: HTMLElement, replay: Replay, redraw: () => void, player: Player) => Viewer} CreateViewer */

export function createScreen() {
  return html("div", { class: "screen", tabindex: 0, role: "group", "aria-label": "Match player" });
}

/**
 * Fetches a player's viewer, and unpacks a match for it.
 * @param {HTMLElement} player
 * @param {string} packed
 * @returns {Promise<[{createViewer: CreateViewer}, Match]>}
 */
export function load(player, packed) {
  return Promise.all([import(player.dataset.viewer ?? ""), unpack(packed)]);
}

/**
 * Says in words why a player lacks a match, and how to watch it.
 * @param {HTMLElement} player
 * @param {string} number
 */
export function missing(player, number) {
  const command = `ludus replay . --game ${player.dataset.game} --match ${number} --html match.html`;
  const words = /^\d{1,12}$/.test(number)
    ? [
        `Match ${number} is not in this page. In the result folder, this writes a page of it: `,
        html("code", {}, command),
      ]
    : ["This link names no match."];
  return html("p", { class: "notice", role: "alert" }, ...words);
}

/**
 * Shows one match, at rest on one of its events.
 * @param {HTMLElement} screen
 * @param {CreateViewer} createViewer
 * @param {Match} match
 * @param {DOMStringMap} data of the player's element
 * @param {number} first the index of that event
 * @param {(index: number) => void} moved is told of each event that the player comes to after that
 */
export function show(screen, createViewer, { replay, told }, data, first, moved) {
  /** @type {number | undefined} */
  let picked;
  let described = -1;

  const stage = html("div", { class: "stage" });
  const viewer = createViewer(stage, replay, draw, { data, seek: (index) => clock.seek(index) });
  const clock = new Clock(replay.events.length, viewer.seconds, draw);
  const controls = createControls(clock, replay, viewer, () => moves.showFault());
  const moves = createMoves(replay, viewer, (seat) => {
    picked = seat === picked ? undefined : seat;
    moves.mark(picked);
    draw();
  });
  const caption = html("div", { class: "caption" }, viewer.aside);

  function draw() {
    const { index } = clock;
    viewer.draw(index, clock.shownProgress, picked);
    for (const element of stage.querySelectorAll("[data-seat]")) {
      const isPicked = element.getAttribute("data-seat") === String(picked);
      element.classList.toggle("picked", isPicked);
      element.classList.toggle("faded", picked !== undefined && !isPicked);
    }
    if (replay.sides) colourBySide(screen, replay.sides);
    controls.update();
    // Playing would flood a screen reader.
    caption.setAttribute("aria-live", clock.playing || viewer.aside ? "off" : "polite");
    moves.showStatus(index);
    if (index === described) return;
    if (described >= 0) moved(index);
    described = index;
    const lines = viewer.tell?.(index) ?? told?.[index] ?? [];
    if (!viewer.aside) fill(caption, ...lines.map((line) => html("p", {}, line)));
    moves.show(index);
    if (!clock.playing) moves.reveal();
  }

  fill(screen, controls.element, stage, html("div", { class: "side" }, moves.element, caption), controls.help);
  clock.seek(first);
  const resizes = new ResizeObserver(() => requestAnimationFrame(draw));
  resizes.observe(stage);
  return {
    press: controls.press,
    clock,
    setSpeed: controls.setSpeed,
    showFault: moves.showFault,
    close() {
      resizes.disconnect();
      clock.pause();
      viewer.close?.();
    },
  };
}
