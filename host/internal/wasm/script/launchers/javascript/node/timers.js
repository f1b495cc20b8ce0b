import { timing } from "../loop.js";

/** @param {number} delay @param {unknown} value */
const setTimeout = (delay, value) => new Promise((resolve) => timing.setTimeout(resolve, delay, value));

export default { ...timing, promises: { setTimeout, setImmediate: setTimeout.bind(null, 0) } };
