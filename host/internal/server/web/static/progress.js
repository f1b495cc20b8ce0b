// Keeps the standings and a bot's page current. It moves the progress bars, renews the parts that show
// standings, and loads the page again when the round has changed. It also marks the reader's own row,
// since the server sends everyone the same front page.

const pollMilliseconds = 2000;

/**
 * @param {Document} page
 * @param {string} name of a data attribute
 */
function fact(page, name) {
  return page.querySelector("[data-edition]")?.getAttribute(`data-${name}`) ?? null;
}

/** @param {string} address */
async function load(address) {
  const answer = await fetch(address);
  if (!answer.ok) throw new Error(answer.statusText);
  return new DOMParser().parseFromString(await answer.text(), "text/html");
}

/**
 * Whether replacing something would take it from under the reader's hands.
 * @param {Element} part
 */
function isInUse(part) {
  const selection = getSelection();
  const isSelected = selection?.isCollapsed === false && selection.containsNode(part, true);
  return (
    isSelected || part.querySelector("details[open], input:focus, :is(a, button):is(:active, :focus-visible)") !== null
  );
}

async function renew() {
  const latest = await load(location.pathname + location.search);
  let isWhole = true;
  for (const part of document.querySelectorAll("[data-renewed]")) {
    const fresh = latest.getElementById(part.id);
    if (isInUse(part)) isWhole = false;
    else if (fresh) part.replaceWith(fresh);
  }
  if (isWhole) document.querySelector("[data-edition]")?.setAttribute("data-rankings", fact(latest, "rankings") ?? "");
}

/** @param {string | null} viewer */
function markOwnRows(viewer) {
  for (const link of document.querySelectorAll(".standings th.bot a")) {
    if (link.getAttribute("href")?.endsWith(`/bots/${viewer}`))
      link.closest("tbody")?.setAttribute("aria-current", "true");
  }
}

/** Returns whether anything can still change. */
async function refresh() {
  const latest = await load(fact(document, "progress") ?? "/progress");
  if (fact(latest, "edition") !== fact(document, "edition")) {
    if (!document.querySelector("input:focus")) location.reload();
    return true;
  }
  if (fact(latest, "rankings") !== fact(document, "rankings")) await renew();
  for (const activity of latest.querySelectorAll(".activity")) {
    document.getElementById(activity.id)?.replaceWith(activity);
  }
  markOwnRows(fact(latest, "viewer"));
  return fact(latest, "finished") === null;
}

async function poll() {
  // A server that is restarting answers the next time.
  if (document.hidden || (await refresh().catch(() => true))) setTimeout(poll, pollMilliseconds);
}

void poll();
