// The rarer methods of console. All write to the log, since stdout is for replies.

import { format, log, show } from "./output.js";

/** @type {Record<string, number>} */
const counts = Object.create(null);
/** @type {Record<string, number>} */
const starts = Object.create(null);

/** @param {string} label @param {unknown[]} values */
function timeLog(label = "default", ...values) {
  if (label in starts) log("%s: %sms", label, (performance.now() - starts[label]).toFixed(3), ...values);
  else log(`no timer is named ${label}`);
}

/** @param {unknown[]} values */
function group(...values) {
  if (values.length > 0) log(...values);
}

/** @param {unknown} data @param {string[]} [only] the columns to show */
function table(data, only) {
  if (typeof data !== "object" || data === null) return log(data);
  const entries = data instanceof Map ? [...data] : Object.entries(data instanceof Set ? [...data] : data);
  const rows = entries.map(([, row]) => (typeof row === "object" && row !== null ? row : { Values: row }));
  const columns = only ?? [...new Set(rows.flatMap((row) => Object.keys(row)))];
  const cells = rows.map((row, i) => [show(entries[i][0]), ...columns.map((name) => show(row[name] ?? ""))]);
  cells.unshift(["(index)", ...columns]);
  const widths = cells[0].map((_, i) => Math.max(...cells.map((line) => line[i].length)));
  return log(
    cells
      .map((line) =>
        line
          .map((cell, i) => cell.padEnd(widths[i]))
          .join("  ")
          .trimEnd(),
      )
      .join("\n"),
  );
}

export default {
  table,
  timeLog,
  group,
  groupCollapsed: group,
  groupEnd() {},
  /** @param {unknown} holds @param {unknown[]} values */
  assert(holds, ...values) {
    if (!holds) log(values.length > 0 ? `Assertion failed: ${format(...values)}` : "Assertion failed");
  },
  count(label = "default") {
    counts[label] = (counts[label] ?? 0) + 1;
    log(`${label}: ${counts[label]}`);
  },
  countReset(label = "default") {
    counts[label] = 0;
  },
  time(label = "default") {
    starts[label] = performance.now();
  },
  timeEnd(label = "default") {
    timeLog(label);
    delete starts[label];
  },
  /** @param {unknown[]} values */
  trace(...values) {
    const calls = String(new Error().stack).split("\n");
    log([`Trace: ${format(...values)}`, ...calls.filter((call) => /\((?!\/\.ludus)\//.test(call))].join("\n"));
  },
};
