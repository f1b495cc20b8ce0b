// Brings the editor's page to life: the code, its draft, the tabs, and Try and Enter.

import { createPainter, syntaxOf } from "./code-colours.js";
import { CodeEditor } from "./code-editor.js";
import { Draft, reasonOf } from "./drafts.js";

/** @typedef {{match?: number, player?: string, moves?: string, problem?: string, line?: number, score?: string, failure?: string}} TryLine */

/** @param {string} id */
const byId = (id) => /** @type {HTMLElement} */ (document.getElementById(id));

/**
 * @param {string} tag
 * @param {string} className
 * @param {string} textContent
 */
const element = (tag, className, textContent) => Object.assign(document.createElement(tag), { className, textContent });

const form = /** @type {HTMLFormElement} */ (byId("draft"));
const syntax = syntaxOf(form.dataset.language ?? "", form.dataset.comment || "#");
const draft = new Draft(form, (state, isTrouble) => {
  byId("saving").textContent = state;
  byId("saving").classList.toggle("wrong", isTrouble);
  byId("conflict").hidden = !(isTrouble && draft.rival);
});
const editor = new CodeEditor(/** @type {HTMLTextAreaElement} */ (byId("source")), syntax);

// The tabs.

const tabs = [...document.querySelectorAll(/** @type {"button"} */ (".tabs > button"))];

/** @param {HTMLElement} chosen */
function showTab(chosen) {
  for (const tab of tabs) {
    tab.ariaSelected = String(tab === chosen);
    tab.tabIndex = tab === chosen ? 0 : -1;
    byId(tab.getAttribute("aria-controls") ?? "").hidden = tab !== chosen;
  }
}

function setUpTabs() {
  tabs.forEach((tab, i) => {
    tab.onclick = () => showTab(tab);
    tab.onkeydown = ({ key }) => {
      const step = { ArrowLeft: -1, ArrowRight: 1 }[key];
      if (!step) return;
      const next = tabs[(i + step + tabs.length) % tabs.length];
      showTab(next);
      next.focus();
    };
  });
  showTab(tabs[0]);
  const library = byId("library");
  const source = library.textContent.trimEnd();
  createPainter(library, syntax)(source);
}

// The opponents.

function setUpOpponents() {
  const menu = /** @type {HTMLDetailsElement} */ (byId("opponents"));
  const ticked = () => [...menu.querySelectorAll(/** @type {"input"} */ (":checked"))];
  const count = () => {
    const chosen = ticked();
    const only = chosen.length === 1 ? chosen[0].parentElement?.querySelector("bdi")?.textContent : undefined;
    byId("chosen").textContent = only ?? `${chosen.length} bots`;
  };
  menu.onchange = count;
  for (const button of menu.querySelectorAll(/** @type {"button"} */ ("[data-choose]"))) {
    button.onclick = () => {
      const boxes = [...(button.closest("fieldset")?.querySelectorAll("input") ?? [])];
      for (const box of boxes) box.checked = false;
      const room = button.dataset.choose === "all" ? Number(menu.dataset.most) - ticked().length : 0;
      for (const box of boxes.slice(0, Math.max(0, room))) box.checked = true;
      count();
    };
  }
  menu.onkeydown = (event) => {
    // In a field, the Enter key would otherwise enter the bot.
    if (event.key !== "Escape" && !(event.key === "Enter" && event.target instanceof HTMLInputElement)) return;
    event.preventDefault();
    menu.open = false;
    menu.querySelector("summary")?.focus();
  };
  document.addEventListener("click", ({ target }) => {
    if (!menu.contains(/** @type {Node} */ (target))) menu.open = false;
  });
  count();
}

// Trying.

/** The player is fetched while the author types. The module's name is a variable, since only a server can resolve it. */
const playerModule = "/assets/render/report/web/player.js";
/** @type {Promise<{mount: (player: HTMLElement) => Promise<() => void>}>} */
const players = import(playerModule);
let stopPlayer = Promise.resolve(() => {});
let trying = new AbortController();
let lastMean = "";

/** @param {TryLine} [line] the match to show, or none */
function watch(line) {
  stopPlayer = stopPlayer.then(async (stop) => {
    stop();
    byId("watch").innerHTML = line?.player ?? "";
    byId("log").innerHTML = line?.moves ?? "";
    const player = byId("watch").querySelector(/** @type {"div"} */ (".player"));
    if (!player) return () => {};
    player.dataset.embedded = "";
    return (await players).mount(player);
  });
}

/** @param {TryLine} line */
function addMatch(line) {
  const choices = byId("matches");
  const choice = element("button", "", `Match ${line.match}${line.problem ? ", with the first fault" : ""}`);
  choice.onclick = () => {
    for (const other of choices.children) other.ariaPressed = String(other === choice);
    watch(line);
  };
  choices.append(choice);
  choices.hidden = choices.children.length < 2;
  if (choices.hidden) choice.click();
}

/** @param {string} words */
function showProgress(words) {
  const progress = element("p", "working", words);
  progress.prepend(document.createElement("progress"));
  byId("score").replaceChildren(progress);
}

/** @param {string} reason */
function showFailure(reason) {
  byId("score").replaceChildren(element("p", "notice reason failure", `${reason}.`));
}

/** @param {string} html */
function showScore(html) {
  byId("score").innerHTML = html;
  if (lastMean) document.getElementById("last-score")?.append(` · Your last try: ${lastMean}`);
  lastMean = byId("score").querySelector(".mean")?.textContent ?? "";
}

/**
 * @param {TryLine} line
 * @param {string} tried the source that it is about
 */
function showLine(line, tried) {
  if (line.match) {
    addMatch(line);
    showProgress("Playing more matches, for a score…");
  }
  if (line.problem) {
    byId("problem").innerHTML = line.problem;
    if (editor.source === tried) editor.mark(line.line ?? 0);
    byId("problem").scrollIntoView({ block: "nearest" });
    if (!line.match)
      byId("score").replaceChildren(element("p", "empty", "No match was played, since your bot cannot start."));
  } else if (line.match) {
    byId("aside").scrollIntoView({ block: "nearest" }); // on a phone it is under the code
  }
  if (line.score) showScore(line.score);
  if (line.failure) showFailure(line.failure);
}

/**
 * @param {Response} answer
 * @returns {AsyncGenerator<TryLine>}
 */
async function* linesOf(answer) {
  const reader = answer.body?.pipeThrough(new TextDecoderStream()).getReader();
  let rest = "";
  for (let chunk = await reader?.read(); chunk?.value; chunk = await reader?.read()) {
    const lines = (rest + chunk.value).split("\n");
    rest = lines.pop() ?? "";
    for (const line of lines) yield JSON.parse(line);
  }
}

async function tryDraft() {
  trying.abort();
  trying = new AbortController();
  const { signal } = trying;
  const tried = editor.source;
  draft.save();
  editor.mark(0);
  for (const id of ["problem", "matches"]) byId(id).replaceChildren();
  byId("matches").hidden = true;
  watch();
  showProgress("Waiting for the first match…");
  if (byId("panel-log").hidden) showTab(byId("tab-match"));
  let failure = "the connection to the server was lost";
  try {
    const answer = await fetch(`${form.action}/try`, { method: "POST", body: new FormData(form), signal });
    if (!answer.ok) failure = await reasonOf(answer);
    else for await (const line of linesOf(answer)) if (!signal.aborted) showLine(line, tried);
  } catch (error) {
    if (!signal.aborted && !(error instanceof TypeError)) throw error;
  }
  if (signal.aborted || !byId("score").querySelector(".working")) return;
  showFailure(failure);
  showTab(byId("tab-match"));
  byId("score").scrollIntoView({ block: "nearest" });
}

function setUpEntering() {
  const button = /** @type {HTMLButtonElement | null} */ (document.getElementById("enter"));
  form.onsubmit = async (event) => {
    event.preventDefault();
    if (!button || button.disabled) return;
    button.disabled = true;
    button.textContent = "Checking…";
    trying.abort();
    await draft.save();
    draft.release();
    form.submit();
  };
  // The Back button may bring the page back as it was left.
  addEventListener("pageshow", () => button && Object.assign(button, { disabled: false, textContent: "Enter" }));
}

setUpTabs();
setUpEntering();
editor.mark(Number(form.dataset.line));
byId("undo").onclick = () => editor.revert("undo");
byId("redo").onclick = () => editor.revert("redo");
byId("restart").onclick = () =>
  editor.replaceAll(/** @type {HTMLTemplateElement} */ (byId("starter")).content.textContent);
byId("keep-mine").onclick = () => draft.settle();
byId("take-theirs").onclick = () => {
  editor.replaceAll(draft.rival?.source ?? "");
  draft.settle();
};
byId("problem").onclick = ({ target }) => {
  const { line } = /** @type {HTMLElement} */ (target).dataset;
  if (line) editor.goTo(Number(line));
};
if (form.dataset.viewer) {
  setUpOpponents();
  byId("try").onclick = tryDraft;
  document.addEventListener("keydown", (event) => {
    const action = { Enter: tryDraft, s: () => draft.save() }[event.key];
    if (!action || !(event.ctrlKey || event.metaKey) || event.altKey) return;
    event.preventDefault();
    if (!event.repeat) action();
  });
  const key = new URLSearchParams({ csrf: String(new FormData(form).get("csrf")) });
  fetch(`${form.action}/warm-up`, { method: "POST", body: key }).catch(() => {}); // a try reports any trouble
}
// After a bot was not entered, this page is the answer to a form. A reload should not send that again.
history.replaceState(null, "", location.href);
form.classList.add("ready");
