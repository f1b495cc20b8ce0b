// A code editor: a text area whose own letters are invisible, over the same lines in colour.
// The browser keeps the caret, the selection, input methods and undo.

import { createPainter } from "./code-colours.js";

/** @import { Syntax } from "./code-colours.js" */

export class CodeEditor {
  #area;
  #syntax;
  #lines = document.createElement("div");
  /** After Escape, Tab moves the focus as it does anywhere else. */
  #letsTabOut = false;
  #isReplacing = false;

  /**
   * @param {HTMLTextAreaElement} area
   * @param {Syntax} syntax
   */
  constructor(area, syntax) {
    this.#area = area;
    this.#syntax = syntax;
    this.#lines.className = "lines";
    this.#lines.ariaHidden = "true";
    area.before(this.#lines);
    const paint = createPainter(this.#lines, syntax);
    paint(area.value);
    area.addEventListener("input", () => {
      paint(area.value);
      area.scrollTo(0, 0); // it scrolled to the caret before it had grown
      this.mark(0);
    });
    area.addEventListener("keydown", (event) => this.#press(event));
    area.addEventListener("beforeinput", (event) => this.#assist(event));
    area.addEventListener("blur", () => {
      this.#letsTabOut = false;
    });
  }

  get source() {
    return this.#area.value;
  }

  /**
   * Replaces everything, as one step that can be undone.
   * @param {string} source
   */
  replaceAll(source) {
    this.#replace(0, this.source.length, source);
    this.#area.setSelectionRange(0, 0);
    this.#reveal(this.#lines.children[0]);
  }

  /** @param {"undo" | "redo"} step */
  revert(step) {
    this.#area.focus({ preventScroll: true });
    document.execCommand(step);
  }

  /**
   * Marks the line that an error is at, until the next change. 0 marks none.
   * @param {number} line counted from 1
   */
  mark(line) {
    this.#lines.querySelector(".wrong")?.classList.remove("wrong");
    const marked = this.#lines.children[Math.min(line, this.#lines.children.length) - 1];
    marked?.classList.add("wrong");
    this.#reveal(marked);
  }

  /**
   * Puts the caret at the end of a line.
   * @param {number} line counted from 1
   */
  goTo(line) {
    const end = this.source.split("\n").slice(0, line).join("\n").length;
    this.#area.focus({ preventScroll: true });
    this.#area.setSelectionRange(end, end);
    this.#reveal(this.#lines.children[line - 1]);
  }

  /** @param {Element | undefined} line */
  #reveal(line) {
    line?.scrollIntoView({ block: "nearest", inline: "start" });
  }

  /** @param {KeyboardEvent} event */
  #press(event) {
    const { key, shiftKey, ctrlKey, metaKey, altKey } = event;
    if (event.isComposing || key === "Shift") return;
    const letsTabOut = this.#letsTabOut;
    this.#letsTabOut = key === "Escape";
    const isCommand = ctrlKey || metaKey;
    if (isCommand && !altKey && key === "/") this.#toggleComments();
    else if (key === "Tab" && !isCommand && !altKey && !letsTabOut) this.#indent(shiftKey);
    else return;
    event.preventDefault();
  }

  /**
   * Keeps the indentation as the author types. A phone's keyboard sends these events, and often no keys.
   * @param {InputEvent} event
   */
  #assist(event) {
    const { inputType, data } = event;
    if (this.#isReplacing || event.isComposing || !event.cancelable) return;
    const { selectionStart: start, selectionEnd: end } = this.#area;
    const { indent } = this.#syntax;
    const before = this.source.slice(this.#lineStart(start), start);
    const isInIndent = start === end && /^ +$/.test(before);
    const lastStop = start - (before.length % indent.length || indent.length);
    if (inputType === "insertLineBreak") this.#breakLine(before);
    else if (isInIndent && inputType === "deleteContentBackward") this.#replace(lastStop, end, "");
    else if (isInIndent && inputType === "insertText" && data && /^[)\]}]$/.test(data))
      this.#replace(lastStop, end, data);
    else return;
    event.preventDefault();
  }

  /** @param {boolean} outwards */
  #indent(outwards) {
    const { selectionStart: start, selectionEnd: end } = this.#area;
    const { indent } = this.#syntax;
    if (outwards) this.#changeLines((line) => line.replace(new RegExp(`^( {1,${indent.length}}|\t)`), ""));
    else if (start !== end) this.#changeLines((line) => line && indent + line);
    else this.#replace(start, end, indent.slice((start - this.#lineStart(start)) % indent.length));
  }

  /** @param {string} before the line up to the caret */
  #breakLine(before) {
    const { indent, opensBlock, endsBlock } = this.#syntax;
    const { selectionStart: start, selectionEnd: end } = this.#area;
    const outer = before.match(/^[ \t]*/)?.[0] ?? "";
    let inner = outer;
    if (opensBlock.test(before)) inner += indent;
    else if (endsBlock?.test(before)) inner = outer.slice(indent.length);
    const closing = inner.length > outer.length && /^[)\]}]/.test(this.source.charAt(end)) ? `\n${outer}` : "";
    this.#replace(start, end, `\n${inner}${closing}`);
    this.#area.setSelectionRange(start + 1 + inner.length, start + 1 + inner.length);
    this.#reveal(this.#lines.children[this.source.slice(0, start).split("\n").length]);
  }

  #toggleComments() {
    const { comment } = this.#syntax;
    const filled = this.#selectedLines().lines.filter((line) => line.trim());
    const commented = new RegExp(`^(\\s*)${comment} ?`);
    if (filled.every((line) => commented.test(line))) {
      this.#changeLines((line) => line.replace(commented, "$1"));
      return;
    }
    const column = filled.reduce((least, line) => Math.min(least, line.search(/\S/)), Number.POSITIVE_INFINITY);
    this.#changeLines((line) => (line.trim() ? `${line.slice(0, column)}${comment} ${line.slice(column)}` : line));
  }

  /** @param {number} position */
  #lineStart(position) {
    return this.source.slice(0, position).lastIndexOf("\n") + 1;
  }

  /** A selection that ends at the start of a line does not take in that line. */
  #selectedLines() {
    const { selectionStart: start, selectionEnd: end } = this.#area;
    const from = this.#lineStart(start);
    const to = `${this.source}\n`.indexOf("\n", Math.max(start, end - 1));
    return { from, to, lines: this.source.slice(from, to).split("\n") };
  }

  /** @param {(line: string) => string} change */
  #changeLines(change) {
    const { selectionStart: start, selectionEnd: end } = this.#area;
    const { from, to, lines } = this.#selectedLines();
    const changed = lines.map(change).join("\n");
    if (changed === lines.join("\n")) return;
    this.#replace(from, to, changed);
    const movedEnd = Math.max(from, end + changed.length - (to - from));
    this.#area.setSelectionRange(start === end ? movedEnd : from, movedEnd);
  }

  /**
   * Of the ways to change a text area, only execCommand joins its undo history.
   * @param {number} from
   * @param {number} to
   * @param {string} text
   */
  #replace(from, to, text) {
    this.#area.focus({ preventScroll: true });
    this.#area.setSelectionRange(from, to);
    this.#isReplacing = true;
    document.execCommand(text ? "insertText" : "delete", false, text);
    this.#isReplacing = false;
  }
}
