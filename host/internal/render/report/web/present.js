// The presenting mode: a play-off on a projector, one scene at a time. No scene holds a result that has yet to be shown.

import { fill, html } from "./dom.js";
import { figure } from "./numbers.js";
import { all, boutsOf, revealed, tally } from "./reveal.js";
import { createScreen, load, missing, show } from "./screen.js";
import { badge } from "./seats.js";

/** @import { Bout } from "./reveal.js" */
/** @typedef {{kind: "bracket" | "match" | "champion", shown: number}} Scene shown counts the matches before it */

/** A longer match starts at a higher speed. */
const longestSeconds = 60;

/**
 * The bracket before each series, then its matches, and at last the champion and the whole bracket.
 * @param {Bout[]} bouts
 * @returns {Scene[]}
 */
function scenesOf(bouts) {
  /** @type {Scene[]} */
  const scenes = [];
  bouts.forEach(({ series }, shown) => {
    if (series !== bouts[shown - 1]?.series) scenes.push({ kind: "bracket", shown });
    scenes.push({ kind: "match", shown });
  });
  return [...scenes, { kind: "champion", shown: bouts.length }, { kind: "bracket", shown: bouts.length }];
}

/**
 * Wraps something in a frame that it is scaled to fill, as viewers draw at the sizes of a desk.
 * @param {HTMLElement} content
 * @param {AbortSignal} signal
 */
function fitted(content, signal) {
  const largest = 2.4;
  const frame = html("div", { class: "fitted" }, content);
  const resizes = new ResizeObserver(() => {
    const room = Math.min(frame.clientWidth / content.offsetWidth, frame.clientHeight / content.offsetHeight);
    content.style.setProperty("--scale", String(Math.min(room, (largest * innerHeight) / 1080)));
  });
  for (const element of [frame, content]) resizes.observe(element);
  signal.addEventListener("abort", () => resizes.disconnect());
  return frame;
}

/**
 * The names and the score of the series, or of the match if it is not a duel.
 * @param {Bout[]} bouts of the series, up to this one
 * @param {boolean} isOver
 * @param {HTMLElement} card the series in the whole bracket
 */
function scoreboard(bouts, isOver, card) {
  const { scorers } = bouts[bouts.length - 1];
  const known = isOver ? bouts : bouts.slice(0, -1);
  const contenders = all(card, ".contender");
  const sides = contenders.map((contender) => {
    const seed = Number(contender.dataset.seed);
    const scorer = scorers.find((each) => each.seed === seed);
    if (!scorer) return undefined;
    const score = contenders.length === 2 ? figure(tally(known, seed).wins) : isOver && figure(scorer.score, 3);
    const name = html("bdi", {}, contender.querySelector("bdi")?.textContent);
    return html(
      "div",
      { class: isOver && scorer.won && "victor" },
      badge(scorer.seat),
      name,
      score && html("b", {}, score),
    );
  });
  return html("div", { class: `scoreboard ${contenders.length === 2 ? "duel" : "crowd"}` }, ...sides);
}

/**
 * Returns a match that the page carries or can fetch.
 * @param {HTMLElement} player
 * @param {Bout} bout
 */
async function packedMatch(player, { number, packed }) {
  if (!packed)
    return [...player.querySelectorAll("template")].find(({ dataset }) => dataset.number === number)?.content
      .textContent;
  const response = await fetch(packed);
  if (!response.ok) throw new Error(`the server answered ${response.status}`);
  return response.text();
}

/** @param {HTMLElement} presentation */
function mount(presentation) {
  const { contest, title, format, leave } = presentation.dataset;
  const whole = /** @type {HTMLTemplateElement} */ (presentation.querySelector("template.all"));
  const [player] = all(
    presentation.id ? (document.getElementById(presentation.id.split("/")[0]) ?? presentation) : presentation,
    ".player",
  );
  const bouts = boutsOf(whole.content);
  const scenes = scenesOf(bouts);
  const heading = html("h2");
  const main = html("div", { class: "scene", tabindex: -1 });
  const status = html("p", { class: "announcement", "aria-live": "polite" });
  let at = -1;
  let leaving = new AbortController();
  let isUnderWay = false; // a match is on show, and its result is not
  let finish = () => {};
  /** @type {ReturnType<typeof show> | undefined} */
  let showing;

  /**
   * @param {number} shown
   * @param {AbortSignal} signal
   */
  function showBracket(shown, signal) {
    const playoff = revealed(whole, bouts, shown);
    const next = all(playoff, ".up-next bdi").map((name) => html("bdi", {}, name.textContent));
    // Rounds that are over make way, or a large bracket would be too small to read.
    for (const round of all(playoff, ".bracket > .leg")) {
      if (round.querySelector(".up-next") || all(round, ".series").length <= 4) break;
      round.remove();
    }
    heading.textContent = shown < bouts.length ? `A ${format}` : "The play-off is over";
    fill(status, ...(next.length === 2 ? ["Next: ", next[0], " v ", next[1]] : []));
    fill(main, fitted(playoff, signal));
  }

  /**
   * @param {number} shown
   * @param {AbortSignal} signal
   */
  async function showMatch(shown, signal) {
    const bout = bouts[shown];
    const card = all(whole.content, ".series")[bout.series];
    const series = bouts.slice(0, shown + 1).filter((other) => other.series === bout.series);
    const screen = createScreen();
    const board = html("div", {}, scoreboard(series, false, card));
    const end = () => {
      isUnderWay = false;
      const winner = bouts[shown + 1]?.series !== bout.series && card.querySelector(".contender:has(.through) bdi");
      const how = card.querySelector(".decider")?.textContent.replace(/^.* won/, "") ?? "";
      const outcome = winner && html("b", {}, html("bdi", {}, winner.textContent), ` wins the series${how}`);
      fill(board, scoreboard(series, true, card));
      fill(status, html("span", {}, bout.label), outcome ?? undefined);
    };
    isUnderWay = true;
    finish = () => {
      showing?.clock.seek(showing.clock.last);
      end();
    };
    heading.textContent = bout.title;
    fill(main, board, fitted(html("div", { class: "player" }, screen), signal));
    try {
      const packed = await packedMatch(player, bout);
      if (!packed) return fill(screen, missing(player, bout.number));
      const [{ createViewer }, match] = await load(player, packed);
      if (signal.aborted) return undefined;
      const last = match.replay.events.length - 1;
      showing = show(screen, createViewer, match, player.dataset, isUnderWay ? 0 : last, () => {});
      const { clock, setSpeed } = showing;
      const redraw = clock.changed;
      clock.changed = () => {
        redraw();
        if (isUnderWay && clock.index === last && !clock.playing) end();
      };
      setSpeed(Math.max(1, match.replay.events.reduce((sum, _, i) => sum + clock.seconds(i), 0) / longestSeconds));
      if (isUnderWay) clock.toggle();
    } catch (error) {
      fill(screen, html("p", { class: "notice", role: "alert" }, `This match cannot be shown: ${error}`));
    }
    return undefined;
  }

  function stop() {
    leaving.abort();
    leaving = new AbortController();
    isUnderWay = false;
    showing?.close();
    showing = undefined;
    fill(main);
    fill(status);
  }

  /** @param {number} index of a scene */
  function go(index) {
    if (!scenes[index]) return;
    stop();
    at = index;
    history.replaceState({ ...history.state, scene: at }, ""); // so that a reload goes on from here
    const { kind, shown } = scenes[at];
    presentation.dataset.scene = kind;
    if (kind === "bracket") showBracket(shown, leaving.signal);
    else if (kind === "match") showMatch(shown, leaving.signal);
    else {
      heading.textContent = "";
      fill(main, document.importNode(all(whole.content, ".champion")[0], true));
    }
    main.focus({ preventScroll: true, focusVisible: false });
  }

  const back = () => go(at - 1);
  const next = () => (isUnderWay ? finish() : go(at + 1));
  const skip = () => go(scenes.findIndex(({ kind }, index) => index > at && kind !== "match"));
  const fullScreen = () =>
    document.fullscreenElement ? document.exitFullscreen() : document.documentElement.requestFullscreen();
  /** @type {Record<string, () => unknown>} A presenter's remote sends the arrows or the page keys. */
  const keys = {
    ArrowLeft: back,
    PageUp: back,
    ArrowRight: next,
    PageDown: next,
    s: skip,
    f: fullScreen,
    Home: () => go(0),
  };

  /**
   * @param {string} name
   * @param {string} label
   * @param {string} key
   * @param {() => unknown} act
   */
  function button(name, label, key, act) {
    const element = html("button", { type: "button", name }, label, html("kbd", {}, key));
    element.addEventListener("click", act);
    return element;
  }

  presentation.append(
    html("header", {}, html("p", {}, contest && html("b", {}, contest), html("span", {}, title)), heading),
    main,
    status,
    html(
      "nav",
      { "aria-label": "Presenting" },
      leave && html("a", { href: leave }, "Leave, and see all results"),
      document.fullscreenEnabled && button("full", "Full screen", "F", fullScreen),
      button("skip", "Skip the series", "S", skip),
      button("previous", "Back", "←", back),
      button("next", "Next", "→", next),
    ),
  );

  const isOpen = () => !presentation.id || presentation.matches(":target");
  addEventListener("keydown", (event) => {
    const { key, target, altKey, ctrlKey, metaKey } = event;
    if (!isOpen() || altKey || ctrlKey || metaKey) return;
    const act = keys[key] ?? keys[key.toLowerCase()] ?? (key === " " && !isUnderWay && target === main && next);
    if (!act) return showing?.press(event);
    event.preventDefault();
    // A key that is held down would run through the results.
    return event.repeat || act();
  });
  const follow = () => (isOpen() ? go(history.state?.scene ?? 0) : stop());
  addEventListener("hashchange", follow);
  follow();
}

// The browser finds the address's target only when the document has loaded.
if (document.readyState !== "complete") addEventListener("load", () => all(document, ".presentation").forEach(mount));
else all(document, ".presentation").forEach(mount);
