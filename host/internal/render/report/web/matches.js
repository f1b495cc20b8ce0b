import { html } from "./dom.js";

const mostButtons = 6;

/**
 * What the page says of a match that it carries, in the element after it.
 * @param {HTMLElement} packed
 */
export function describe({ dataset: { number = "" }, nextElementSibling }) {
  const { value: label, dataset } = /** @type {HTMLDataElement} */ (nextElementSibling);
  return {
    number,
    name: dataset.title ? `${dataset.title} (${number})` : `Match ${number}`,
    label,
    faults: dataset.faulty && `faults by ${dataset.faulty}`,
    places: (dataset.places ?? "").split(" ").map(Number),
  };
}

/**
 * The choice among a report's matches: buttons, or a list if there are many.
 * @param {HTMLElement[]} packed the matches
 * @param {(index: number) => void} choose
 * @returns {{element: HTMLElement, mark: (index: number) => void}} mark takes -1 for none
 */
export function createMatchChoice(packed, choose) {
  const matches = packed.map(describe);
  if (matches.length > mostButtons) {
    const options = matches.map(({ number, name, label, faults }) =>
      html("option", { value: number }, `${name} · ${label}`, faults && ` · ${faults}`),
    );
    const list = html("select", { name: "match", "aria-label": "Match" }, ...options);
    list.addEventListener("change", () => choose(list.selectedIndex));
    return {
      element: list,
      mark(index) {
        list.selectedIndex = index;
      },
    };
  }
  const buttons = matches.map(({ number, name, label, faults }, index) => {
    const lines = [name, html("small", {}, label), faults && html("small", { class: "faulty" }, faults)];
    const button = html("button", { type: "button", value: `Match ${number}` }, ...lines);
    button.addEventListener("click", () => button.ariaPressed === "true" || choose(index));
    return button;
  });
  return {
    element: html("div", { class: "chooser", role: "group", "aria-label": "Match" }, ...buttons),
    mark(index) {
      for (const button of buttons) button.ariaPressed = String(button === buttons[index]);
    },
  };
}
