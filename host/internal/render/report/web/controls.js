import { fill, html, svg } from "./dom.js";

/** @import { Clock } from "./clock.js" */
/** @import { Replay, Viewer } from "./replay.js" */

const speeds = [0.25, 0.5, 1, 2, 4, 8, 16];

const icons = {
  start: "M5 5h2.5v14H5zM19 5v14l-5.5-4.5V19L7 12l6.5-7v4.5z",
  back: "M15.5 5 17.3 6.8 12.1 12l5.2 5.2-1.8 1.8-7-7z",
  play: "M8 5v14l11-7z",
  pause: "M6.5 5h4v14h-4zM13.5 5h4v14h-4z",
  forward: "M8.5 5 6.7 6.8l5.2 5.2-5.2 5.2L8.5 19l7-7z",
  end: "M16.5 5H19v14h-2.5zM5 5v14l5.5-4.5V19l6.5-7-6.5-7v4.5z",
};

/** @param {keyof typeof icons} name */
function icon(name) {
  return svg("svg", { viewBox: "0 0 24 24", "aria-hidden": "true" }, svg("path", { d: icons[name] }));
}

/**
 * @param {string} name
 * @param {string} label
 * @param {Node | string} face
 * @param {() => void} act
 */
function button(name, label, face, act) {
  const element = html("button", { type: "button", name, title: label, "aria-label": label }, face);
  element.addEventListener("click", act);
  return element;
}

/**
 * The indexes of the events with a move that passes a test.
 * @param {Replay} replay
 * @param {(move: import("./replay.js").Move) => unknown} test
 */
function eventsWith(replay, test) {
  return replay.events.flatMap((event, index) => (event.moves?.some(test) ? [index] : []));
}

/**
 * Marks along the timeline: a line for a chapter, a dot for a log, a cross for a fault.
 * @param {number} last
 * @param {Record<"chapter" | "log" | "fault", number[]>} indexes
 */
function marks(last, indexes) {
  const shapes = { chapter: "M0 0v7", log: "M0 4h.01", fault: "M-3 1l6 6m0-6l-6 6" };
  const strip = svg("svg", { class: "marks", "aria-hidden": "true" });
  for (const kind of /** @type {const} */ (["chapter", "log", "fault"])) {
    const places = new Set(indexes[kind].map((index) => Math.round((index / (last || 1)) * 400) / 4));
    for (const place of places) {
      strip.append(svg("svg", { x: `${place}%`, class: `mark-${kind}` }, svg("path", { d: shapes[kind] })));
    }
  }
  return strip;
}

/**
 * @param {string | undefined} chapter
 * @param {boolean} hasFaults
 */
function keyHelp(chapter, hasFaults) {
  const rows = [
    [["Space"], "play or pause"],
    [["←", "→"], "step"],
    [["Home", "End"], "start or end"],
    [["−", "+"], "slower or faster"],
    [["P", "N"], "log or fault"],
    ...(hasFaults ? [[["F"], "next fault"]] : []),
    ...(chapter ? [[["[", "]"], chapter]] : []),
  ];
  return html(
    "p",
    { class: "keys" },
    ...rows.map(([keys, does]) => html("span", {}, ...[...keys].map((key) => html("kbd", {}, key)), ` ${does}`)),
  );
}

/**
 * Whether the focused control has its own use for a key.
 * @param {KeyboardEvent} event
 */
function isTaken({ target, key, altKey, ctrlKey, metaKey }) {
  const slides = /^(Arrow|Home|End)/.test(key) ? ", [type=range]:not([name=position])" : "";
  const users = key === " " ? "select, button, [type=checkbox]" : `select${slides}`;
  return altKey || ctrlKey || metaKey || (target instanceof Element && target.matches(users));
}

/**
 * The buttons, timeline and keys that move a clock.
 * @param {Clock} clock
 * @param {Replay} replay
 * @param {Viewer} viewer
 * @param {() => void} atFault is called when the reader has gone to a fault
 */
export function createControls(clock, replay, viewer, atFault) {
  const chapters = viewer.chapters?.indexes ?? [];
  const notes = eventsWith(replay, (move) => move.logs || move.fault);
  const logs = eventsWith(replay, (move) => move.logs);
  const faults = eventsWith(replay, (move) => move.fault);
  /** @param {number[]} stops */
  const next = (stops) => clock.seek(stops.find((stop) => stop > clock.index) ?? clock.index);
  /** @param {number[]} stops */
  const previous = (stops) => clock.seek(stops.findLast((stop) => stop < clock.index) ?? clock.index);

  /** @param {number | undefined} stop */
  function seekFault(stop) {
    clock.seek(stop ?? clock.index);
    atFault();
  }

  const speed = html(
    "select",
    { name: "speed", "aria-label": "Speed" },
    ...speeds.map((value) => html("option", { value, selected: value === 1 }, `${value}×`)),
  );
  /** @param {number} notches */
  const changeSpeed = (notches) => {
    clock.speed = speeds[speed.selectedIndex + notches] ?? clock.speed;
    speed.value = String(clock.speed);
  };
  speed.addEventListener("change", () => changeSpeed(0));

  /** @type {Record<string, () => void>} */
  const keys = {
    " ": () => clock.toggle(),
    ArrowLeft: () => clock.seek(clock.index - 1),
    ArrowRight: () => clock.seek(clock.index + 1),
    Home: () => clock.seek(0),
    End: () => clock.seek(clock.last),
    "-": () => changeSpeed(-1),
    "+": () => changeSpeed(1),
    "=": () => changeSpeed(1),
    "[": () => previous(chapters),
    "]": () => next(chapters),
    p: () => previous(notes),
    n: () => next(notes),
    // Faults are few, so these go round.
    f: () => seekFault(faults.find((stop) => stop > clock.index) ?? faults[0]),
    "Shift+f": () => seekFault(faults.findLast((stop) => stop < clock.index) ?? faults.at(-1)),
  };

  const play = button("play", "Play", icon("play"), keys[" "]);
  const scrubber = html("input", { type: "range", name: "position", max: clock.last, "aria-label": "Position" });
  scrubber.addEventListener("input", () => clock.seek(scrubber.valueAsNumber));
  const timeline = marks(clock.last, {
    chapter: chapters,
    log: logs,
    fault: faults,
  });
  const position = html("span", { class: "position" });
  const element = html(
    "div",
    { class: "controls" },
    html(
      "div",
      { class: "transport" },
      button("start", "Go to the start", icon("start"), keys.Home),
      button("back", "Step back", icon("back"), keys.ArrowLeft),
      play,
      button("forward", "Step forward", icon("forward"), keys.ArrowRight),
      button("end", "Go to the end", icon("end"), keys.End),
    ),
    position,
    html("div", { class: "timeline" }, scrubber, timeline),
    speed,
    notes.length > 0 &&
      html(
        "div",
        { class: "jumps" },
        logs.length > 0 && button("note", "Next log or fault", "Next log", keys.n),
        faults.length > 0 && button("fault", "Next fault", "Next fault", keys.f),
      ),
  );

  return {
    element,
    help: keyHelp(viewer.chapters?.name, faults.length > 0),
    /** @param {number} least it takes the first speed that is no slower, or else the fastest */
    setSpeed(least) {
      speed.value = String(speeds.find((value) => value >= least) ?? speeds.at(-1));
      changeSpeed(0);
    },
    update() {
      scrubber.value = String(clock.index);
      position.textContent = viewer.title(clock.index);
      scrubber.setAttribute("aria-valuetext", position.textContent);
      const label = clock.playing ? "Pause" : "Play";
      if (play.title === label) return;
      play.title = label;
      play.setAttribute("aria-label", label);
      fill(play, icon(clock.playing ? "pause" : "play"));
    },
    /** @param {KeyboardEvent} event */
    press(event) {
      const letter = event.key.toLowerCase();
      const act = (event.shiftKey ? keys[`Shift+${letter}`] : undefined) ?? keys[event.key] ?? keys[letter];
      if (!act || isTaken(event)) return;
      event.preventDefault();
      act();
    },
  };
}
