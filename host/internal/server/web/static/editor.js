// Brings the editor's page to life: the code, its draft, the tabs, and Try and Enter.

import { Draft, reasonOf } from "./drafts.js";
import { byId, showAgainst, showHistory } from "./history.js";
import { PlainEditor } from "./plain-editor.js";

/** @typedef {{match?: number, player?: string, moves?: string, problem?: string, line?: number, score?: string, failure?: string}} TryLine */

/**
 * @param {string} tag
 * @param {string} className
 * @param {string} textContent
 */
const element = (tag, className, textContent) => Object.assign(document.createElement(tag), { className, textContent });

const form = /** @type {HTMLFormElement} */ (byId("draft"));
const area = /** @type {HTMLTextAreaElement} */ (byId("source"));
const draft = new Draft(form, (state, isTrouble) => {
  byId("saving").textContent = state;
  byId("saving").classList.toggle("wrong", isTrouble);
  byId("conflict").hidden = !(isTrouble && draft.rival);
  if (isTrouble) compareTexts();
});
const imports = document.getElementById("imports");
const loaded = imports && (await import("./code-editor.js").catch(() => undefined));
const rich = loaded && new loaded.CodeEditor(area, form.dataset, imports.nonce ?? "");
const editor = rich || new PlainEditor(area);

// The draft.

/** @param {string} id */
const textOf = (id) => /** @type {HTMLTemplateElement | null} */ (document.getElementById(id))?.content.textContent;

function compareTexts() {
  if (!draft.rival) return;
  showAgainst(byId("mine"), area.value, draft.rival.source);
  showAgainst(byId("theirs"), draft.rival.source, area.value);
}

function showWhatPlays() {
  if (!document.getElementById("is-playing")) return;
  const isPlaying = textOf("playing-source")?.trimEnd() === area.value.trimEnd();
  byId("is-playing").hidden = !isPlaying;
  byId("not-playing").hidden = isPlaying;
}

function setUpDraft() {
  /** @param {string} source */
  const replace = (source) => editor.replaceAll(source);
  /** @param {boolean} atStarter */
  const ask = (atStarter) =>
    showHistory(draft, { current: area.value, starter: textOf("starter") ?? "", atStarter }, replace);
  byId("show-history").onclick = () => ask(false);
  byId("restart").onclick = () => ask(true);
  byId("keep-mine").onclick = () => draft.settle();
  byId("take-theirs").onclick = () => {
    replace(draft.rival?.source ?? "");
    draft.settle();
  };
  area.addEventListener("input", () => {
    compareTexts();
    showWhatPlays();
  });
  addEventListener("focus", () => draft.follow(replace));
  document.addEventListener("visibilitychange", () => document.hidden || draft.follow(replace));
  const opened = textOf("opened");
  if (opened !== undefined && opened !== area.value) replace(opened);
  showWhatPlays();
}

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
}

// The opponents.

function setUpOpponents() {
  const menu = /** @type {HTMLDetailsElement} */ (byId("opponents"));
  const ticked = () => [...menu.querySelectorAll(/** @type {"input"} */ (":checked"))];
  const seed = /** @type {HTMLInputElement} */ (form.elements.namedItem("seed"));
  const key = `opponents ${form.dataset.viewer} ${form.action.replace(/\/editor\/.*/, "")}`;
  /** @param {() => void} use */
  const withStorage = (use) => {
    try {
      use();
    } catch {} // without storage, the choice lasts as long as the page
  };
  withStorage(() => {
    const last = JSON.parse(localStorage.getItem(key) ?? "");
    const boxes = [...menu.querySelectorAll(/** @type {"input"} */ ("[name=opponent]"))];
    seed.value = last.seed;
    if (boxes.some(({ value }) => last.opponents.includes(value)))
      for (const box of boxes) box.checked = last.opponents.includes(box.value);
  });
  const remember = () => {
    count();
    withStorage(() =>
      localStorage.setItem(key, JSON.stringify({ seed: seed.value, opponents: ticked().map(({ value }) => value) })),
    );
  };
  const count = () => {
    const chosen = ticked();
    const only = chosen.length === 1 ? chosen[0].parentElement?.querySelector("bdi")?.textContent : undefined;
    byId("chosen").textContent = only ?? `${chosen.length} bots`;
  };
  menu.oninput = remember;
  for (const button of menu.querySelectorAll(/** @type {"button"} */ ("[data-choose]"))) {
    button.onclick = () => {
      const boxes = [...(button.closest("fieldset")?.querySelectorAll("input") ?? [])];
      for (const box of boxes) box.checked = false;
      const room = button.dataset.choose === "all" ? Number(menu.dataset.most) - ticked().length : 0;
      for (const box of boxes.slice(0, Math.max(0, room))) box.checked = true;
      remember();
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

/** @param {number} line counted from 1, or 0 for none */
function markProblem(line) {
  if (rich) rich.mark(line, byId("problem").querySelector(".words")?.textContent);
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
    if (area.value === tried) markProblem(line.line ?? 0);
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
  const tried = area.value;
  draft.save();
  markProblem(0);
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
  const reset = () => button && Object.assign(button, { disabled: false, textContent: "Enter" });
  form.onsubmit = async (event) => {
    event.preventDefault();
    if (!button || button.disabled) return;
    button.disabled = true;
    button.textContent = "Checking…";
    trying.abort();
    const meant = area.value;
    await draft.save(true);
    // If the draft has changed elsewhere, the author must see that first.
    if (draft.rival || area.value !== meant) reset();
    else form.submit();
  };
  addEventListener("pageshow", reset); // the Back button may bring the page back as it was left
}

setUpTabs();
setUpEntering();
setUpDraft();
markProblem(Number(form.dataset.line));
if (rich) {
  rich.colour(byId("library"));
  byId("rich-tools").hidden = false;
  for (const command of /** @type {const} */ (["undo", "redo", "find"]))
    byId(command).onclick = () => rich.run(command);
}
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
// A reload should neither send a form again, nor open a version over what has been typed since.
history.replaceState(null, "", location.pathname);
form.classList.add("ready");
