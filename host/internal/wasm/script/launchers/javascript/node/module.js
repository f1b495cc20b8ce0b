import { requireFrom } from "../modules.js";

export default { createRequire: (/** @type {unknown} */ from) => requireFrom(String(from).replace(/^file:/, "")) };
