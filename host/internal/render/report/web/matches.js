import { chooser, html } from "./dom.js";

const mostButtons = 10;

/**
 * The choice among a report's matches: buttons, or a list if there are many.
 * @param {HTMLElement[]} packed the matches; after one, a data element may name those who made faults
 * @param {(index: number) => void} choose
 * @returns {{element: HTMLElement, mark: (index: number) => void}}
 */
export function createMatchChoice(packed, choose) {
  const matches = packed.map(({ dataset, nextElementSibling: next }) => ({
    number: dataset.number,
    faulty: next instanceof HTMLDataElement && next.value,
  }));
  const labels = matches.map(({ number }) => `Match ${number}`);
  if (matches.length > mostButtons) {
    const options = matches.map(({ number, faulty }, index) =>
      html("option", { value: number }, labels[index], faulty && ` · faults by ${faulty}`),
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
  const element = chooser("Match", labels, choose);
  const buttons = [...element.querySelectorAll("button")];
  matches.forEach(({ faulty }, index) => {
    if (faulty) Object.assign(buttons[index], { className: "faulty", title: `Faults by ${faulty}` });
  });
  return {
    element,
    mark(index) {
      for (const button of buttons) button.setAttribute("aria-pressed", String(button === buttons[index]));
    },
  };
}
