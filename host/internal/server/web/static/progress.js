// Keeps the front page current: moves its progress bars, and loads it again when there is a new table.

const pollMilliseconds = 2000;

/** @param {Document} page */
function editionOf(page) {
  return page.querySelector("[data-edition]")?.getAttribute("data-edition");
}

/** Whether loading the page again would take something from under the reader's hands. */
function isInUse() {
  return document.querySelector("details[open], input:focus") !== null;
}

async function refresh() {
  const answer = await fetch("/progress");
  if (!answer.ok) return;
  const latest = new DOMParser().parseFromString(await answer.text(), "text/html");
  if (editionOf(latest) === editionOf(document)) {
    for (const activity of latest.querySelectorAll(".activity")) {
      document.getElementById(activity.id)?.replaceWith(activity);
    }
  } else if (isInUse()) {
    for (const activity of document.querySelectorAll(".activity")) {
      activity.textContent = "Load the page again for the latest standings";
    }
  } else {
    location.reload();
  }
}

async function poll() {
  // A server that is restarting answers the next time.
  if (!document.hidden) await refresh().catch(() => {});
  setTimeout(poll, pollMilliseconds);
}

setTimeout(poll, pollMilliseconds);
