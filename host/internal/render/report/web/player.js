// Brings every .player element of the page to life.

import { Clock } from "./clock.js";
import { createControls } from "./controls.js";
import { chooser, fill, html } from "./dom.js";
import { createMoves } from "./moves.js";
import { unpack } from "./replay.js";

/** @import { Player, Replay, Viewer } from "./replay.js" */
/** @typedef {(stage: HTMLElement, replay: Replay, redraw: () => void, player: Player) => Viewer} CreateViewer */

/**
 * Shows one match, at rest on its first event.
 * @param {HTMLElement} screen
 * @param {CreateViewer} createViewer
 * @param {Awaited<ReturnType<typeof unpack>>} match
 * @param {DOMStringMap} data of the player's element
 * @returns {() => void} ends the showing
 */
function show(screen, createViewer, { replay, told }, data) {
  /** @type {number | undefined} */
  let picked;
  let described = -1;

  const stage = html("div", { class: "stage" });
  const viewer = createViewer(stage, replay, draw, { data, seek: (index) => clock.seek(index) });
  const clock = new Clock(replay.events.length, viewer.seconds, draw);
  const controls = createControls(clock, replay, viewer);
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
    controls.update();
    // Playing would flood a screen reader.
    caption.setAttribute("aria-live", clock.playing || viewer.aside ? "off" : "polite");
    moves.showStatus(index);
    if (index === described) return;
    described = index;
    const lines = viewer.tell?.(index) ?? told?.[index] ?? [];
    if (!viewer.aside) fill(caption, ...lines.map((line) => html("p", {}, line)));
    moves.show(index);
    if (!clock.playing) moves.reveal();
  }

  fill(screen, controls.element, stage, html("div", { class: "side" }, moves.element, caption), controls.help);
  screen.onkeydown = controls.press;
  draw();
  const resizes = new ResizeObserver(() => requestAnimationFrame(draw));
  resizes.observe(stage);
  return () => {
    resizes.disconnect();
    clock.pause();
    viewer.close?.();
  };
}

/** @param {HTMLElement} player */
async function mount(player) {
  const matches = [...player.querySelectorAll("template")];
  const screen = html("div", { class: "screen", tabindex: 0, role: "group", "aria-label": "Match player" });
  let stop = () => {};
  let wanted = 0;

  /** @param {number} choice */
  async function open(choice) {
    wanted = choice;
    try {
      /** @type {[{createViewer: CreateViewer}, Awaited<ReturnType<typeof unpack>>]} */
      const [{ createViewer }, match] = await Promise.all([
        import(player.dataset.viewer ?? ""),
        unpack(matches[choice].content.textContent),
      ]);
      if (choice !== wanted) return;
      stop();
      stop = show(screen, createViewer, match, player.dataset);
      player.dataset.match = String(match.replay.match);
    } catch (error) {
      fill(screen, html("p", { class: "notice", role: "alert" }, `This match cannot be shown: ${error}`));
      console.error(error);
    }
  }

  const labels = matches.map((match) => `Match ${match.dataset.number}`);
  if (matches.length > 1) player.append(chooser("Match", labels, open));
  player.append(screen);
  await open(0);
}

const players = /** @type {NodeListOf<HTMLElement>} */ (document.querySelectorAll(".player"));
await Promise.all([...players].map(mount));
// On a match's own page the keys should work at once.
if (document.querySelector(".standings") === null && players.length === 1) {
  players[0].querySelector(/** @type {"div"} */ (".screen"))?.focus({ preventScroll: true, focusVisible: false });
}
