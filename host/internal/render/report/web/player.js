// Brings every .player element of the page to life.

import { Clock } from "./clock.js";
import { createControls } from "./controls.js";
import { fill, html } from "./dom.js";
import { createMatchChoice } from "./matches.js";
import { createMoves } from "./moves.js";
import { clamp } from "./numbers.js";
import { addressed, eventAt, recalled, remember } from "./place.js";
import { unpack } from "./replay.js";

/** @import { Place } from "./place.js" */
/** @import { Player, Replay, Viewer } from "./replay.js" */
/** @typedef {(stage: HTMLElement, replay: Replay, redraw: () => void, player: Player) => Viewer} CreateViewer */

/**
 * Shows one match, at rest on one of its events.
 * @param {HTMLElement} screen
 * @param {CreateViewer} createViewer
 * @param {Awaited<ReturnType<typeof unpack>>} match
 * @param {DOMStringMap} data of the player's element
 * @param {number} first the index of that event
 * @param {(index: number) => void} moved is told of each event that the player comes to after that
 */
function show(screen, createViewer, { replay, told }, data, first, moved) {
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
    close() {
      resizes.disconnect();
      clock.pause();
      viewer.close?.();
    },
  };
}

/**
 * Gives the keys back to the screen after the mouse has used a control, which would keep Space or the arrows for itself.
 * Whoever came to a control by the keyboard stays on it.
 * @param {HTMLElement} player
 * @param {HTMLElement} screen
 * @param {AbortSignal} signal
 */
function returnKeys(player, screen, signal) {
  let byPointer = false;
  for (const type of ["pointerdown", "keydown"]) {
    player.addEventListener(type, () => (byPointer = type === "pointerdown"), { signal });
  }
  for (const [type, controls] of Object.entries({ click: "button", change: "select, input" })) {
    /** @param {Event} event */
    const used = (event) => {
      // The target itself may be gone by now, as the play button's icon is.
      const isControl = event.composedPath().some((node) => node instanceof Element && node.matches(controls));
      if (byPointer && isControl) focus(screen);
    };
    player.addEventListener(type, used, { signal });
  }
}

/** @param {HTMLElement} screen */
function focus(screen) {
  screen.focus({ preventScroll: true, focusVisible: false });
}

/**
 * Starts a player. One with the attribute data-embedded leaves its page's address and focus alone.
 * @param {HTMLElement} player
 * @returns {Promise<() => void>} stops it
 */
export async function mount(player) {
  const { game = "", embedded } = player.dataset;
  const isEmbedded = embedded !== undefined;
  const isAlone = document.querySelector(".standings") === null;
  const matches = [...player.querySelectorAll("template")];
  const screen = html("div", { class: "screen", tabindex: 0, role: "group", "aria-label": "Match player" });
  const choice = createMatchChoice(matches, (index) => open(index, {}));
  const ending = new AbortController();
  const { signal } = ending;
  /** @type {ReturnType<typeof show> | undefined} */
  let showing;
  let openings = 0;

  /**
   * @param {number} index of a match
   * @param {Place} [place] where the reader wants to be, if anywhere
   */
  async function open(index, place) {
    const opening = ++openings;
    const { number } = matches[index].dataset;
    /** @param {number} at */
    const moved = (at) => isEmbedded || remember(game, { ...(isAlone ? {} : { game, match: number }), at: String(at) });
    choice.mark(index);
    try {
      /** @type {[{createViewer: CreateViewer}, Awaited<ReturnType<typeof unpack>>]} */
      const [{ createViewer }, match] = await Promise.all([
        import(player.dataset.viewer ?? ""),
        unpack(matches[index].content.textContent),
      ]);
      if (opening !== openings || signal.aborted) return;
      showing?.close();
      const at = place ? clamp(eventAt(place, match.replay), 0, match.replay.events.length - 1) : 0;
      showing = show(screen, createViewer, match, player.dataset, at, moved);
      if (place && !isRecalled(place)) moved(at);
      player.dataset.match = String(match.replay.match);
    } catch (error) {
      fill(screen, html("p", { class: "notice", role: "alert" }, `This match cannot be shown: ${error}`));
      console.error(error);
    }
  }

  /** @param {Place} place */
  const isRecalled = (place) => place === recalled(game);

  /** @param {Place | undefined} place */
  function goTo(place) {
    const index = place?.match === undefined ? 0 : matches.findIndex(({ dataset }) => dataset.number === place.match);
    return index < 0 ? open(0) : open(index, place);
  }

  /** Opens the place in the address, and brings the player into view unless the browser has a position to restore. */
  async function follow(scrolls = true) {
    await goTo(addressed(game));
    if (scrolls && !isAlone) player.scrollIntoView();
    focus(screen);
  }

  if (matches.length > 1) player.append(choice.element);
  player.append(screen);
  player.addEventListener("keydown", (event) => showing?.press(event), { signal });
  returnKeys(player, screen, signal);
  if (isEmbedded) {
    await open(0);
  } else {
    addEventListener("hashchange", () => addressed(game) && follow(), { signal });
    await (addressed(game) ? follow(!recalled(game)) : goTo(recalled(game)));
    // On a match's own page the keys should work at once.
    if (isAlone) focus(screen);
  }
  return () => {
    ending.abort();
    showing?.close();
  };
}

await Promise.all([...document.querySelectorAll(/** @type {"div"} */ (".player"))].map(mount));
