// Keeps the editor's draft on the server, with every text that it has lost. Until they are there, the stash holds them.

import { lost, Stash, withText } from "./stash.js";

/** @import { Earlier, Stashed } from "./stash.js" */

const pauseMilliseconds = 1200;
const retryMilliseconds = 5000;
/** As the server counts it. */
const majorLoss = 40;

/**
 * Returns why the server did not do what one of the editor's forms asked.
 * @param {Response} answer
 * @returns {Promise<string>}
 */
export async function reasonOf(answer) {
  if (answer.status === 401 || answer.status === 403) return "you have been signed out; load the page again";
  const failure = await answer.json().catch(() => ({}));
  return failure.message ?? `the server answered ${answer.status}`;
}

/** @param {string} text */
const bytesOf = (text) => new Blob([text]).size;

export class Draft {
  #form;
  #source;
  #revision;
  #stash;
  #report;
  /** What the server is known to hold. @type {string | undefined} */
  #saved;
  /** What was last sent with no answer, and so may be there. @type {string | undefined} */
  #sent;
  /** The text before the latest change. */
  #previous;
  /** Lost texts that the server has not been given. @type {Earlier[]} */
  #earlier = [];
  #isStashed = true;
  #timer = 0;
  #saving = Promise.resolve();
  #isInTrouble = false;
  /** The server's version, while the author has not chosen between the two. @type {{source: string, revision: number} | undefined} */
  rival;

  /**
   * @param {HTMLFormElement} form
   * @param {(state: string, isTrouble: boolean) => void} report
   */
  constructor(form, report) {
    this.#form = form;
    this.#source = /** @type {HTMLTextAreaElement} */ (form.elements.namedItem("source"));
    this.#revision = /** @type {HTMLInputElement} */ (form.elements.namedItem("revision"));
    this.#stash = new Stash(form.dataset.viewer ?? "", form.action);
    this.#report = report;
    this.#saved = "unsaved" in form.dataset ? undefined : this.#source.defaultValue;
    this.#stash.recover((left) => this.#adopt(left));
    this.#previous = this.#source.value;
    this.#source.addEventListener("input", () => this.#change());
    document.addEventListener("visibilitychange", () => document.hidden && this.save());
    addEventListener("beforeunload", (event) => this.#isStashed || event.preventDefault());
    if (!this.#isSaved) this.#schedule(0);
    else if (this.#revision.value !== "0") this.#tell("Saved");
  }

  /** A text past the limit can only stay in this browser. */
  get #sendable() {
    return this.#earlier.filter(({ source }) => bytesOf(source) <= Number(this.#form.dataset.maxBytes));
  }

  get #isSaved() {
    return this.#source.value === this.#saved && this.#sent === undefined && this.#sendable.length === 0;
  }

  /** @param {Stashed[]} left the latest of which goes into the editor */
  #adopt(left) {
    for (const { source, revision, sent, earlier, at } of left) {
      for (const text of earlier) this.#earlier = withText(this.#earlier, text);
      if (source === this.#source.value) continue;
      if (this.#source.value !== this.#saved)
        this.#earlier = withText(this.#earlier, { source: this.#source.value, at, isMajor: true });
      this.#source.value = source;
      this.#revision.value = revision;
      this.#sent = sent;
    }
    return this.#keep();
  }

  /** Keeps the text before a change that took something away, unless that was Backspace, or the server has it. */
  #change() {
    const gone = lost(this.#previous, this.#source.value);
    const { length } = gone.trim();
    const isBackspace = gone.length === 1 && this.#source.value.length < this.#previous.length;
    if (length > 0 && !isBackspace && this.#previous !== this.#saved)
      this.#earlier = withText(this.#earlier, { source: this.#previous, at: Date.now(), isMajor: length >= majorLoss });
    this.#previous = this.#source.value;
    this.#schedule(pauseMilliseconds);
  }

  #keep() {
    const stashed = {
      source: this.#source.value,
      revision: this.#revision.value,
      sent: this.#sent,
      earlier: this.#earlier,
      at: Date.now(),
    };
    this.#isStashed = this.#stash.put(this.#isSaved && this.#earlier.length === 0 ? undefined : stashed);
    return this.#isStashed;
  }

  /** @param {number} milliseconds */
  #schedule(milliseconds) {
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => this.save(), milliseconds);
    const isKept = this.#keep();
    if (!this.#form.dataset.viewer) this.#tell(isKept ? "Kept in this browser" : "Not saved: sign in", !isKept);
    else if (!this.#isInTrouble) this.#tell("Saving…");
  }

  /**
   * @param {string} state
   * @param {boolean} isTrouble
   */
  #tell(state, isTrouble = false) {
    this.#isInTrouble = isTrouble;
    this.#report(state, isTrouble);
  }

  /** Takes the server's version as the one that the editor's text replaces. */
  settle() {
    this.#revision.value = String(this.rival?.revision);
    this.#saved = this.rival?.source;
    this.rival = undefined;
    this.#isInTrouble = false;
    this.#schedule(0);
  }

  /**
   * Returns what the server holds, or nothing if it does not say.
   * @param {string} query
   * @returns {Promise<{source: string, revision: number, history?: Earlier[]} | undefined>}
   */
  async #fetch(query = "") {
    if (!this.#form.dataset.viewer) return undefined;
    const answer = await fetch(`${this.#form.action}/draft${query}`).catch(() => undefined);
    return answer?.ok ? answer.json().catch(() => undefined) : undefined;
  }

  /** Returns the texts that the draft has lost, the latest first, and whether the server's are among them. */
  async history() {
    await this.save();
    const own = this.#earlier.toReversed();
    const stored = await this.#fetch("?history");
    const other = stored && stored.source !== this.#source.value ? [{ source: stored.source, at: Date.now() }] : [];
    return { texts: [...own, ...other, ...(stored?.history ?? [])], isWhole: !!stored || !this.#form.dataset.viewer };
  }

  /**
   * Brings a tab that has nothing unsaved up to date with what was saved elsewhere.
   * @param {(source: string) => void} show
   */
  follow(show) {
    this.#saving = this.#saving.then(async () => {
      const stored = await this.#fetch();
      if (!stored || !this.#isSaved || this.rival || stored.revision === Number(this.#revision.value)) return;
      this.#revision.value = String(stored.revision);
      this.#saved = this.#previous = stored.source;
      if (stored.source !== this.#source.value) show(stored.source);
    });
  }

  /**
   * Saves now, after any save that is under way. It never fails.
   * @param {boolean} always also if nothing has changed here, to learn whether it has elsewhere
   */
  save(always = false) {
    clearTimeout(this.#timer);
    this.#saving = this.#saving.then(() => this.#send(always));
    return this.#saving;
  }

  /** @returns {Promise<void>} */
  async #send(always = false) {
    const source = this.#source.value;
    if (!this.#form.dataset.viewer || this.rival) return;
    if (this.#isSaved && !always) return this.#tell(this.#revision.value === "0" ? "" : "Saved");
    const limit = Number(this.#form.dataset.maxBytes);
    let bytes = bytesOf(source);
    if (bytes > limit) return this.#tell(`Not saved: it is longer than ${limit / 1024} KiB`, true);

    const body = new FormData(this.#form);
    body.delete("opponent");
    /** @type {Earlier[]} */
    const given = [];
    for (const text of this.#sendable.slice(0, 20)) {
      if (bytes > 2 * limit) break;
      body.append("earlier", text.source);
      bytes += bytesOf(text.source);
      given.push(text);
    }
    const unanswered = this.#sent;
    this.#sent = source;
    this.#keep();
    try {
      // Browsers let only a small request outlive its page.
      const answer = await fetch(`${this.#form.action}/draft`, { method: "POST", body, keepalive: bytes < 30_000 });
      if (!answer.ok && answer.status !== 409) throw new Error(await reasonOf(answer));
      const stored = await answer.json();
      this.#sent = undefined;
      this.#earlier = this.#earlier.filter((text) => !given.includes(text));
      if (!answer.ok && stored.source !== unanswered) {
        this.rival = stored;
        this.#keep();
        return this.#tell("Not saved", true);
      }
      this.#revision.value = String(stored.revision);
      this.#saved = stored.source ?? source;
      this.#keep();
      // After a refusal, the other version was this tab's own.
      if (!answer.ok || (this.#source.value === source && !this.#isSaved)) return this.#send();
      this.#tell(this.#isSaved ? "Saved" : "Saving…");
    } catch (error) {
      this.#sent = unanswered ?? source;
      const reason = error instanceof TypeError ? "the server cannot be reached" : /** @type {Error} */ (error).message;
      this.#tell(`Not saved: ${reason}`, true);
      this.#schedule(retryMilliseconds);
    }
  }
}
