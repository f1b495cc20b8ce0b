// Reloads the page when "ludus play --watch" has something new, and says what it is doing.

const status = /** @type {HTMLElement} */ (document.getElementById("watch-status"));

/**
 * @param {"idle" | "busy" | "stopped"} state
 * @param {string} words
 */
function show(state, words) {
  status.dataset.state = state;
  status.textContent = words;
}

const changes = new EventSource("/changes");
changes.addEventListener("message", (event) => {
  const { version, busy } = JSON.parse(event.data);
  if (busy) show("busy", "Building and playing…");
  else if (version !== status.dataset.version) location.reload();
  else show("idle", "Watching for saves");
});
changes.addEventListener("error", () => show("stopped", "Ludus has stopped"));

export {};
