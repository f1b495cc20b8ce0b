// Water Balloon Wars: the field, from above or in 3D, and a chart of the scores.

import { createChart } from "../../render/report/web/chart.js";
import { chooser, fill, html, svg } from "../../render/report/web/dom.js";
import { clamp, figure } from "../../render/report/web/numbers.js";
import { scoresOf } from "../../render/report/web/story.js";
import { createCamera } from "./viewer-camera.js";
import { Flight } from "./viewer-flight.js";
import { scene } from "./viewer-scene.js";

/**
 * @param {string} label
 * @param {number} min
 * @param {number} max
 * @param {number} value
 * @param {() => void} changed
 */
function slider(label, min, max, value, changed) {
  const input = html("input", { type: "range", name: label.toLowerCase(), min, max, value });
  input.addEventListener("input", changed);
  return { input, element: html("label", {}, label, input) };
}

/**
 * Calls back with each movement of a pointer that is held down on an element.
 * @param {SVGElement} element
 * @param {(right: number, down: number) => void} dragged
 */
function onDrag(element, dragged) {
  let last = { x: 0, y: 0 };
  element.addEventListener("pointerdown", (event) => {
    element.setPointerCapture(event.pointerId);
    last = event;
  });
  element.addEventListener("pointermove", (event) => {
    if (!element.hasPointerCapture(event.pointerId)) return;
    dragged(event.x - last.x, event.y - last.y);
    last = event;
  });
}

/**
 * The controls of the camera.
 * @param {SVGElement} field which turns when it is dragged
 * @param {() => void} redraw
 */
function createView(field, redraw) {
  let above = false;
  const turn = slider("Turn", -180, 180, 25, redraw);
  const tilt = slider("Tilt", 8, 80, 24, redraw);
  const zoom = slider("Zoom", -16, 4, 0, redraw);
  const kind = chooser("View", ["3D", "From above"], (choice) => {
    above = choice === 1;
    turn.element.hidden = tilt.element.hidden = above;
    field.classList.toggle("turnable", !above);
    redraw();
  });
  onDrag(field, (right, down) => {
    if (above) return;
    turn.input.valueAsNumber = ((turn.input.valueAsNumber + right + 900) % 360) - 180;
    tilt.input.valueAsNumber += down / 2;
    redraw();
  });
  return {
    element: html(
      "div",
      { class: "balloon-view" },
      kind,
      html("div", { class: "sliders" }, turn.element, tilt.element, zoom.element),
    ),
    read: () => ({
      above,
      turn: (turn.input.valueAsNumber * Math.PI) / 180,
      tilt: (tilt.input.valueAsNumber * Math.PI) / 180,
      zoom: 2 ** (zoom.input.valueAsNumber / 4),
    }),
  };
}

/**
 * @param {HTMLElement} stage
 * @param {import("./viewer-flight.js").Replay} replay
 * @param {() => void} redraw
 * @returns {import("../../render/report/web/replay.js").Viewer}
 */
export function createViewer(stage, replay, redraw) {
  const flight = new Flight(replay);
  const field = svg("svg", { class: "turnable", role: "img", "aria-label": "The field, following the balloon" });
  const view = createView(field, redraw);
  const [place, height, hitter] = ["place", "height", "hitter"].map((name) => html("dd", { class: name }));
  const readout = html(
    "dl",
    {},
    ...[html("dt", {}, "Balloon at"), place, html("dt", {}, "Height"), height, html("dt", {}, "Last hit"), hitter],
  );
  const chart = createChart({
    title: "Scores",
    note: "by step",
    height: 210,
    stepped: true,
    series: replay.seats.map((_, seat) => ({ seat, values: flight.frames.slice(1).map(({ scores }) => scores[seat]) })),
  });
  const last = replay.events.length - 1;
  const result = html("div", { class: "details" }, scoresOf(replay));
  stage.append(view.element, html("div", { class: "balloon-field" }, field, readout), result, chart.element);

  return {
    draw(index, progress) {
      const size = { width: field.clientWidth, height: clamp(field.clientWidth, 340, 440) };
      field.setAttribute("height", String(size.height));
      const moment = flight.at(index, progress);
      fill(field, ...scene(flight, moment, createCamera(view.read(), size, moment)));

      const frame = flight.frames[index];
      place.textContent = `${figure(frame.balloon.x, 1)}, ${figure(frame.balloon.y, 1)}`;
      height.textContent = figure(frame.balloon.z, 1);
      hitter.textContent = frame.hitter < 0 ? "nobody" : `seat ${frame.hitter + 1}`;
      chart.draw(Math.max(0, index - 1));
      result.hidden = index < last || progress < 1;
    },
    seconds: () => 0.22,
    title: (index) => (index === 0 ? "Start" : `Step ${figure(index - 1)}`),
    column: "Score",
    status: (index, seat) => figure(flight.frames[index].scores[seat]),
    chapters: { name: "burst", indexes: flight.frames.flatMap((frame, index) => (frame.soaked < 0 ? [] : [index])) },
  };
}
