// Takes a sign-in link's key from after the #, which no server is sent. Signing in
// still takes a press, so that a mail scanner that opens the link does nothing.

function offerLink() {
  const key = location.hash.slice(1);
  const name = /^([\w-]+)\.\w+$/.exec(key)?.[1];
  if (name === undefined) return;
  const form = /** @type {HTMLFormElement} */ (document.getElementById("by-link"));
  /** @type {HTMLInputElement} */ (form.querySelector("input")).value = key;
  /** @type {HTMLElement} */ (form.querySelector(".who")).textContent = name;
  /** @type {HTMLElement} */ (document.getElementById("by-hand")).hidden = true;
  form.hidden = false;
  form.querySelector("button")?.focus();
  // The Back button must not hand the key to the next person at this computer.
  form.addEventListener("submit", () => history.replaceState(null, "", location.pathname));
}

offerLink();
addEventListener("hashchange", offerLink);
