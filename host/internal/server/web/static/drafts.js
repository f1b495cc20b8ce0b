// Keeps the editor's draft on the server. Until a change is there, this tab's own storage holds it.

const pauseMilliseconds = 1200;
const retryMilliseconds = 5000;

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

/** @typedef {{source: string, revision: string, sent?: string}} Stash */

export class Draft {
  #form;
  #source;
  #revision;
  #report;
  /** What the server is known to hold. @type {string | undefined} */
  #saved;
  /** What was last sent with no answer, and so may be there. @type {string | undefined} */
  #sent;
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
    this.#report = report;
    this.#saved = "unsaved" in form.dataset ? undefined : this.#source.value;
    this.#recover();
    this.#source.addEventListener("input", () => this.#schedule(pauseMilliseconds));
    document.addEventListener("visibilitychange", () => document.hidden && this.save());
    addEventListener("beforeunload", (event) => this.#isInTrouble && event.preventDefault());
    if (this.#source.value !== this.#saved) this.#schedule(0);
    else if (this.#revision.value !== "0") this.#tell("Saved");
  }

  /** @param {string | undefined} viewer */
  #key(viewer = this.#form.dataset.viewer) {
    return `${viewer} ${this.#form.action}`;
  }

  /** Takes up what this tab could not save, or what was typed in it before signing in. */
  #recover() {
    const kept = sessionStorage.getItem(this.#key()) ?? sessionStorage.getItem(this.#key(""));
    sessionStorage.removeItem(this.#key(""));
    sessionStorage.removeItem(this.#key());
    if (kept === null) return;
    /** @type {Stash} */
    const { source, revision, sent } = JSON.parse(kept);
    if (source === this.#saved) return;
    this.#source.value = source;
    this.#revision.value = revision;
    this.#sent = sent;
  }

  #stash() {
    /** @type {Stash} */
    const stash = { source: this.#source.value, revision: this.#revision.value, sent: this.#sent };
    if (stash.source === this.#saved && this.#sent === undefined) sessionStorage.removeItem(this.#key());
    else sessionStorage.setItem(this.#key(), JSON.stringify(stash));
  }

  /** @param {number} milliseconds */
  #schedule(milliseconds) {
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => this.save(), milliseconds);
    if (this.#form.dataset.viewer && !this.#isInTrouble) this.#tell("Saving…");
    this.#stash();
  }

  /**
   * @param {string} state
   * @param {boolean} isTrouble
   */
  #tell(state, isTrouble = false) {
    this.#isInTrouble = isTrouble;
    this.#report(state, isTrouble);
  }

  /** Lets the page be left without a question, for a form that carries the draft itself. */
  release() {
    this.#isInTrouble = false;
  }

  /** Takes the server's version as the one that the editor's text replaces. */
  settle() {
    this.#revision.value = String(this.rival?.revision);
    this.#saved = this.rival?.source;
    this.rival = undefined;
    this.#isInTrouble = false;
    this.#schedule(0);
  }

  /** Saves now, after any save that is under way. It never fails. */
  save() {
    clearTimeout(this.#timer);
    this.#saving = this.#saving.then(() => this.#send());
    return this.#saving;
  }

  /** @returns {Promise<void>} */
  async #send() {
    const source = this.#source.value;
    if (!this.#form.dataset.viewer || this.rival) return;
    if (source === this.#saved && this.#sent === undefined)
      return this.#tell(this.#revision.value === "0" ? "" : "Saved");
    const bytes = new Blob([source]).size;
    const limit = Number(this.#form.dataset.maxBytes);
    if (bytes > limit) return this.#tell(`Not saved: it is longer than ${limit / 1024} KiB`, true);

    const body = new FormData(this.#form);
    body.delete("opponent");
    const unanswered = this.#sent;
    this.#sent = source;
    this.#stash();
    try {
      // Browsers let only a small request outlive its page.
      const answer = await fetch(`${this.#form.action}/draft`, { method: "POST", body, keepalive: bytes < 30_000 });
      if (!answer.ok && answer.status !== 409) throw new Error(await reasonOf(answer));
      const stored = await answer.json();
      this.#sent = undefined;
      if (!answer.ok && stored.source !== unanswered) {
        this.rival = stored;
        return this.#tell("Not saved", true);
      }
      this.#revision.value = String(stored.revision);
      this.#saved = stored.source ?? source;
      this.#stash();
      if (!answer.ok) return this.#send(); // the other version was this tab's own
      this.#tell(this.#source.value === source ? "Saved" : "Saving…");
    } catch (error) {
      this.#sent = unanswered ?? source;
      const reason = error instanceof TypeError ? "the server cannot be reached" : /** @type {Error} */ (error).message;
      this.#tell(`Not saved: ${reason}`, true);
      this.#schedule(retryMilliseconds);
    }
  }
}
