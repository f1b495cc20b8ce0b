// Brings every .player element of the page to life.

import { fill, html } from "./dom.js";
import { createMatchChoice } from "./matches.js";
import { clamp } from "./numbers.js";
import { addressed, eventAt, recalled, remember } from "./place.js";
import { createScreen, load, missing, show } from "./screen.js";

/** @import { Place } from "./place.js" */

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
  const screen = createScreen();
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
      const [{ createViewer }, match] = await load(player, matches[index].content.textContent);
      if (opening !== openings || signal.aborted) return;
      showing?.close();
      const at = place ? clamp(eventAt(place, match), 0, match.replay.events.length - 1) : 0;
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

  /** @param {string} number of a match that the page does not carry */
  function lack(number) {
    openings++;
    showing?.close();
    showing = undefined;
    delete player.dataset.match;
    choice.mark(-1);
    fill(screen, missing(player, number));
  }

  /** @param {Place | undefined} place */
  function goTo(place) {
    if (place?.match === undefined) return matches.length > 0 && open(0, place);
    const index = matches.findIndex(({ dataset }) => dataset.number === place.match);
    return index < 0 ? lack(place.match) : open(index, place);
  }

  /** Opens the place in the address, and brings the player into view unless the browser has a position to restore. */
  async function follow(scrolls = true) {
    const place = addressed(game);
    await goTo(place);
    if (scrolls && !isAlone) player.scrollIntoView();
    if (place?.fault) showing?.showFault();
    focus(screen);
  }

  if (matches.length > (isAlone || isEmbedded ? 1 : 0)) player.append(choice.element);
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

await Promise.all([...document.querySelectorAll(/** @type {"div"} */ (".player:not(.presentation *)"))].map(mount));
