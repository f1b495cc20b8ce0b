// The editor's code where CodeMirror is not installed, or cannot be loaded: the text area as it is.

export class PlainEditor {
  #area;

  /** @param {HTMLTextAreaElement} area */
  constructor(area) {
    this.#area = area;
  }

  /** @param {string} source */
  replaceAll(source) {
    this.#area.value = source;
    this.#area.dispatchEvent(new Event("input"));
  }

  /** @param {number} line counted from 1 */
  goTo(line) {
    const end = this.#area.value.split("\n").slice(0, line).join("\n").length;
    this.#area.focus();
    this.#area.setSelectionRange(end, end);
  }
}
