// Takes a sign-in link's key from after the #, which no server is sent. Signing in
// still takes a press, so that a mail scanner that opens the link does nothing.

function offerLink() {
  const key = location.hash.slice(1);
  const name = /^([\w-]+)\.\w+$/.exec(key)?.[1];
  if (name === undefined) return;
  const form = /** @type {HTMLFormElement} */ (document.getElementById("by-link"));
  /** @type {HTMLInputElement} */ (form.querySelector("input")).value = key;
  const who = /** @type {HTMLElement} */ (form.querySelector(".who"));
  who.textContent = name;
  fetch("/sign-in/holder", { method: "POST", body: new URLSearchParams({ link: key }) })
    .then((answer) => answer.json())
    .then(({ label }) => Object.assign(who, { textContent: label ?? name }))
    .catch(() => {}); // the button reports any trouble
  /** @type {HTMLElement} */ (document.getElementById("by-hand")).hidden = true;
  form.hidden = false;
  form.querySelector("button")?.focus();
  // The Back button must not hand the key to the next person at this computer.
  form.addEventListener("submit", () => history.replaceState(null, "", location.pathname));
}

offerLink();
addEventListener("hashchange", offerLink);
