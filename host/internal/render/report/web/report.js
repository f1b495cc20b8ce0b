// Starts all the parts of a report.

import "./pairs.js";
import "./player.js";
import "./present.js";

/**
 * Makes many controls one stop of the Tab key. The arrows, Home and End move among them.
 * @param {HTMLElement[]} controls
 */
function rove(controls) {
  controls.forEach((control, index) => {
    control.tabIndex = index === 0 ? 0 : -1;
    control.addEventListener("focus", () => {
      for (const other of controls) other.tabIndex = other === control ? 0 : -1;
    });
    control.addEventListener("keydown", (event) => {
      const [before, after, last] = [index - 1, index + 1, controls.length - 1];
      const goals = { ArrowUp: before, ArrowLeft: before, ArrowDown: after, ArrowRight: after, Home: 0, End: last };
      const goal = new Map(Object.entries(goals)).get(event.key);
      if (goal === undefined || event.altKey || event.ctrlKey || event.metaKey) return;
      event.preventDefault();
      controls[goal]?.focus();
    });
  });
}

for (const group of document.querySelectorAll("section :is(.standings, .playoff)")) {
  rove([...group.querySelectorAll(/** @type {"a"} */ (".more summary, .games a"))]);
}
