// Elements are only ever built here, from text nodes and attributes, so that no name or log can become markup.

/** @typedef {Record<string, string | number | boolean | undefined>} Attributes False and undefined are left out. */
/** @typedef {Node | string | false | undefined} Child */

/**
 * @template {Element} E
 * @param {E} element
 * @param {Attributes} attributes
 * @param {Child[]} children
 */
function build(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (value !== false && value !== undefined) element.setAttribute(name, value === true ? "" : String(value));
  }
  return fill(element, ...children);
}

/**
 * Replaces an element's children.
 * @template {Element} E
 * @param {E} element
 * @param {Child[]} children
 */
export function fill(element, ...children) {
  element.replaceChildren(...children.filter((child) => child !== false && child !== undefined));
  return element;
}

/**
 * @template {keyof HTMLElementTagNameMap} K
 * @param {K} tag
 * @param {Attributes} attributes
 * @param {Child[]} children
 */
export function html(tag, attributes = {}, ...children) {
  return build(document.createElement(tag), attributes, children);
}

/**
 * @template {keyof SVGElementTagNameMap} K
 * @param {K} tag
 * @param {Attributes} attributes
 * @param {Child[]} children
 */
export function svg(tag, attributes = {}, ...children) {
  return build(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
}

/**
 * The `points` attribute of a polyline or polygon.
 * @param {{x: number, y: number}[]} list
 */
export function points(list) {
  return list.map(({ x, y }) => `${x.toFixed(2)},${y.toFixed(2)}`).join(" ");
}

/**
 * A row of buttons of which one is pressed.
 * @param {string} label
 * @param {string[]} options
 * @param {(index: number) => void} choose
 */
export function chooser(label, options, choose) {
  const buttons = options.map((option, index) => {
    const button = html("button", { type: "button", "aria-pressed": String(index === 0), value: option }, option);
    button.addEventListener("click", () => {
      if (button.getAttribute("aria-pressed") === "true") return;
      for (const other of buttons) other.setAttribute("aria-pressed", String(other === button));
      choose(index);
    });
    return button;
  });
  return html("div", { class: "chooser", role: "group", "aria-label": label }, ...buttons);
}
