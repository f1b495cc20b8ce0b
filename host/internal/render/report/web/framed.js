// The player's side of a game's own viewer, which runs in a sandboxed frame: see ../frame/frame.js.

import { html } from "./dom.js";
import { clamp } from "./numbers.js";

/** @import { Answer, Report, Request } from "../frame/frame.js" */
/** @import { Replay } from "./replay.js" */

const patienceSeconds = 20;
const tallest = 1600; // pixels

/**
 * A replay without logs, or the reasons and stacks of faults. The player shows those, so a viewer has no need of them.
 * @param {Replay} replay
 */
function withoutLogs(replay) {
  const events = replay.events.map(({ type, data, moves }) => ({
    type,
    data,
    moves: moves?.map(({ seat, fuel, fault }) => ({ seat, fuel, fault: fault && { kind: fault.kind } })),
  }));
  return { ...replay, events };
}

/**
 * Makes the frame. It is asked for one drawing at a time, and skips those that it has no time for.
 * @param {DOMStringMap} player its script in base64, and the frame's address or else its document
 * @param {Replay} replay
 * @param {() => void} answered called when `latest` has changed
 * @param {(reason: string) => void} failed
 */
export function createFrame({ script = "", frame, frameDocument }, replay, answered, failed) {
  const element = html("iframe", {
    class: "viewer",
    title: "The game's own picture of the match",
    sandbox: "allow-scripts",
    referrerpolicy: "no-referrer",
    src: frame,
    srcdoc: frameDocument,
  });
  const { port1: port, port2 } = new MessageChannel();
  /** @type {Request} */
  let wanted = { index: 0, progress: 1 };
  /** @type {Request | undefined} */
  let asked = wanted; // so nothing is sent until the frame has loaded
  let stale = false;
  let timer = 0;

  /** @param {Partial<Request>} [extra] */
  function ask(extra) {
    asked = wanted;
    stale = false;
    timer = setTimeout(() => failed(`it gave no picture in ${patienceSeconds} seconds`), 1000 * patienceSeconds);
    port.postMessage({ ...asked, ...extra });
  }

  function refresh() {
    stale = true;
    if (!asked) ask();
  }

  /** @param {Answer} answer */
  function take(answer) {
    clearTimeout(timer);
    element.style.height = `${clamp(Math.ceil(answer.height), 0, tallest)}px`;
    element.dataset.shown = String(asked?.index);
    view.latest = answer;
    view.seconds ??= answer.seconds;
    asked = undefined;
    if (stale) ask();
    answered();
  }

  /** @param {MessageEvent<Report>} event */
  port.onmessage = ({ data }) => {
    if (data.error !== undefined) failed(data.error);
    else if (data.answer) take(data.answer);
    // A press takes the focus into the frame, where the player's keys would not work.
    else if (data.pressed) element.closest(/** @type {"div"} */ (".screen"))?.focus({ preventScroll: true });
    else refresh();
  };

  function start() {
    // The frame has no origin to name.
    element.contentWindow?.postMessage("", "*", [port2]);
    try {
      ask({ start: { script, replay: JSON.stringify(withoutLogs(replay)) } });
    } catch (error) {
      failed(`the replay cannot be passed to it: ${error}`);
    }
  }
  element.addEventListener("load", start, { once: true });

  const view = {
    element,
    latest: /** @type {Answer | undefined} */ (undefined),
    seconds: /** @type {Float32Array | undefined} */ (undefined),
    /**
     * @param {number} index
     * @param {number} progress
     * @param {number | undefined} picked
     */
    draw(index, progress, picked) {
      if (index === wanted.index && progress === wanted.progress && picked === wanted.picked) return;
      wanted = { index, progress, picked };
      refresh();
    },
    close() {
      clearTimeout(timer);
      port.close();
      element.remove();
    },
  };
  return view;
}
