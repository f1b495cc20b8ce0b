// The editor's code, in CodeMirror. The form's text area stays, unseen, and always has the same text.

import { autocompletion, closeBrackets, closeBracketsKeymap } from "@codemirror/autocomplete";
import { defaultKeymap, history, historyKeymap, indentWithTab, isolateHistory, redo, undo } from "@codemirror/commands";
import { javascript } from "@codemirror/lang-javascript";
import { python } from "@codemirror/lang-python";
import {
  bracketMatching,
  indentOnInput,
  indentUnit,
  LanguageSupport,
  StreamLanguage,
  syntaxHighlighting,
} from "@codemirror/language";
import { lua } from "@codemirror/legacy-modes/mode/lua";
import { lintGutter, setDiagnostics } from "@codemirror/lint";
import { highlightSelectionMatches, openSearchPanel, searchKeymap } from "@codemirror/search";
import { EditorState } from "@codemirror/state";
import { EditorView, highlightSpecialChars, keymap, lineNumbers } from "@codemirror/view";
import { classHighlighter, highlightCode } from "@lezer/highlight";

/** @import { CompletionSource } from "@codemirror/autocomplete" */
/** @typedef {{name: string, about: string, fields?: Field[]}} Field */

/** @type {Record<string, (() => LanguageSupport) | undefined>} */
const languages = { python, javascript, lua: () => new LanguageSupport(StreamLanguage.define(lua)) };

/**
 * Offers the message's fields after a dot, where what comes before is a function's first parameter or one of those fields.
 * @param {Field[]} fields
 * @returns {CompletionSource}
 */
const completeFields = (fields) => (context) => {
  const typed = context.matchBefore(/\w+(\.\w+|\[[^\]]*\])*\.\w*/);
  if (!typed) return null;
  const [receiver, ...path] = typed.text.replace(/\[[^\]]*\]/g, "").split(".");
  const begun = path.pop() ?? "";
  const isMessage = new RegExp(`(def \\w+|function ?\\w*|bot)\\(+(self, *)?${receiver}\\b`).test(
    context.state.doc.toString(),
  );
  const offered = path.reduce((within, name) => within.find((field) => field.name === name)?.fields ?? [], fields);
  if (!isMessage) return null;
  const options = offered.map(({ name, about }) => ({ label: name, info: about || undefined, type: "property" }));
  return { from: context.pos - begun.length, options, validFor: /^\w*$/ };
};

/**
 * Left to itself, CodeMirror does so only for an Escape that has nothing to close.
 * @param {EditorView} view
 */
function letTabOut(view) {
  view.setTabFocusMode(5000);
  return false;
}

export class CodeEditor {
  #view;
  #support;

  /**
   * @param {HTMLTextAreaElement} area
   * @param {DOMStringMap} settings the form's
   * @param {string} nonce which lets CodeMirror add its style sheet
   */
  constructor(area, { language = "", comment, fields = "[]" }, nonce) {
    this.#support = languages[language]?.();
    const own = {
      autocomplete: completeFields(JSON.parse(fields)),
      ...(comment && { commentTokens: { line: comment } }),
    };
    const extensions = [
      this.#support ?? [],
      EditorState.languageData.of(() => [own]),
      EditorView.cspNonce.of(nonce),
      EditorView.contentAttributes.of({ "aria-label": "Your bot's code", "aria-describedby": "keys" }),
      EditorView.updateListener.of(({ docChanged, state }) => {
        if (!docChanged) return;
        area.value = state.doc.toString();
        area.dispatchEvent(new Event("input"));
      }),
      indentUnit.of(language === "python" ? "    " : "  "),
      [
        lineNumbers(),
        lintGutter(),
        highlightSpecialChars(),
        highlightSelectionMatches(),
        syntaxHighlighting(classHighlighter),
      ],
      [history(), indentOnInput(), bracketMatching(), closeBrackets(), autocompletion()],
      // Ctrl+Enter is the page's own, for Try.
      keymap.of([
        { key: "Mod-Enter", run: () => true },
        { key: "Escape", run: letTabOut },
        ...closeBracketsKeymap,
        ...defaultKeymap,
        ...searchKeymap,
        ...historyKeymap,
        indentWithTab,
      ]),
    ];
    const hadFocus = document.activeElement === area;
    this.#view = new EditorView({ doc: area.value, extensions, parent: area.parentElement ?? undefined });
    area.hidden = true;
    if (hadFocus) this.goTo(area.value.slice(0, area.selectionEnd).split("\n").length);
  }

  /**
   * Replaces everything, as one step that can be undone.
   * @param {string} source
   */
  replaceAll(source) {
    const changes = { from: 0, to: this.#view.state.doc.length, insert: source };
    this.#view.dispatch({
      changes,
      selection: { anchor: 0 },
      scrollIntoView: true,
      annotations: isolateHistory.of("full"),
    });
    this.mark(0);
  }

  /** @param {"undo" | "redo" | "find"} command */
  run(command) {
    this.#view.focus();
    ({ undo, redo, find: openSearchPanel })[command](this.#view);
  }

  /** @param {number} number counted from 1 */
  #line(number) {
    const { doc } = this.#view.state;
    return doc.line(Math.min(number, doc.lines));
  }

  /**
   * Marks the line that an error is at. The mark follows its line through later changes.
   * @param {number} line counted from 1, or 0 for none
   * @param {string} message
   */
  mark(line, message = "") {
    const { from, to, text } = this.#line(line || 1);
    const start = from + Math.max(0, text.search(/\S/));
    this.#view.dispatch(
      setDiagnostics(this.#view.state, line ? [{ from: start, to, severity: "error", message }] : []),
    );
    if (line) this.#view.dispatch({ effects: EditorView.scrollIntoView(start, { yMargin: 40 }) });
  }

  /**
   * Puts the caret at the end of a line.
   * @param {number} line counted from 1
   */
  goTo(line) {
    this.#view.focus();
    this.#view.dispatch({ selection: { anchor: this.#line(line).to }, scrollIntoView: true });
  }

  /**
   * Colours some other code in the editor's language.
   * @param {HTMLElement} holder
   */
  colour(holder) {
    if (!this.#support) return;
    const code = holder.textContent;
    holder.replaceChildren();
    highlightCode(
      code,
      this.#support.language.parser.parse(code),
      classHighlighter,
      (textContent, className) =>
        holder.append(Object.assign(document.createElement("span"), { textContent, className })),
      () => holder.append("\n"),
    );
  }
}
