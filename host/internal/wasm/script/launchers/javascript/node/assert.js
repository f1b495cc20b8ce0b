import { show } from "../output.js";
import { isAlike } from "./util.js";

class AssertionError extends Error {
  name = "AssertionError";
  code = "ERR_ASSERTION";
}

/** @param {unknown} holds @param {string | Error} message */
function ok(holds, message = "the assertion failed") {
  if (!holds) throw message instanceof Error ? message : new AssertionError(message);
}

/** @typedef {(actual: unknown, expected: unknown) => boolean} Test */

/** @param {Test} test @param {boolean} wanted */
const comparing =
  (test, wanted) => (/** @type {unknown} */ a, /** @type {unknown} */ b, /** @type {string} */ message) => {
    if (test(a, b) !== wanted) ok(false, message ?? `${show(a)} should ${wanted ? "" : "not "}equal ${show(b)}`);
  };

/** @param {boolean} isStrict */
function assertions(isStrict) {
  /** @type {Record<string, Test>} */
  const tests = {
    // biome-ignore lint/suspicious/noDoubleEquals: that is what loose means
    Equal: (a, b) => Object.is(a, b) || (!isStrict && a == b),
    StrictEqual: Object.is,
    DeepEqual: (a, b) => isAlike(a, b, isStrict),
    DeepStrictEqual: (a, b) => isAlike(a, b, true),
  };
  /** @type {any} */
  const assert = Object.assign(ok.bind(null), { ok, AssertionError, fail: ok.bind(null, false) });
  for (const [name, test] of Object.entries(tests)) {
    assert[name[0].toLowerCase() + name.slice(1)] = comparing(test, true);
    assert[`not${name}`] = comparing(test, false);
  }
  return assert;
}

export default Object.assign(assertions(false), { strict: assertions(true) });
