/** @type {Intl.NumberFormat[]} */
const formats = [];

/**
 * Writes a number with separators, a true minus sign and at most so many decimals.
 * @param {number} value
 */
export function figure(value, decimals = 0) {
  formats[decimals] ??= new Intl.NumberFormat("en", { maximumFractionDigits: decimals, signDisplay: "negative" });
  return formats[decimals].format(value).replace("-", "−");
}

const compact = new Intl.NumberFormat("en", { notation: "compact", maximumSignificantDigits: 3 });

/**
 * Writes a number in a few characters, however large or small: 1.25M, 3.4e18.
 * @param {number} value
 */
export function brief(value) {
  const size = Math.abs(value);
  const isPlain = size === 0 || (size >= 1e-3 && size < 1e15);
  const digits = isPlain ? compact.format(size) : size.toExponential(1).replace(/\.0|\+/g, "");
  return `${value < 0 ? "-" : ""}${digits}`.replaceAll("-", "−");
}

/**
 * @param {number} value
 * @param {number} least
 * @param {number} most
 */
export function clamp(value, least, most) {
  return Math.min(Math.max(value, least), most);
}

/**
 * The value that lies a share of the way from one number to another.
 * @param {number} from
 * @param {number} to
 * @param {number} share
 */
export function mix(from, to, share) {
  return from + (to - from) * share;
}

/**
 * Round values from low to high, about `count` of them and no closer than `least`.
 * @param {number} low
 * @param {number} high
 * @param {number} count
 */
export function ticks(low, high, count, least = 0) {
  const rough = Math.max((high - low) / count, least) || 1;
  const power = 10 ** Math.floor(Math.log10(rough));
  const step = power * ([1, 2, 5].find((multiple) => multiple * power >= Math.max(rough * 0.7, least)) ?? 10);
  const first = Math.ceil(low / step);
  return Array.from({ length: Math.floor(high / step) - first + 1 }, (_, i) => (first + i) * step);
}
