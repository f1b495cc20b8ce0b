// Shows every time in the reader's zone. The server's own wording, in UTC, stays as the tooltip.

const day = new Intl.DateTimeFormat("en-GB", { day: "numeric", month: "short", year: "numeric" });
const clock = new Intl.DateTimeFormat("en-GB", { hour: "2-digit", minute: "2-digit" });
// Zones have short names only in the languages of those who live there.
const zone = new Intl.DateTimeFormat(undefined, { timeZoneName: "short", numberingSystem: "latn" });

function localise() {
  for (const element of document.querySelectorAll("time[datetime]:not([title])")) {
    const time = new Date(element.getAttribute("datetime") ?? "");
    const zoneName = zone.formatToParts(time).find((part) => part.type === "timeZoneName")?.value;
    element.setAttribute("title", element.textContent);
    element.textContent = `${day.format(time)}, ${clock.format(time)} ${zoneName}`;
  }
}

localise();
// Some pages renew their parts without a reload.
new MutationObserver(localise).observe(document.body, { childList: true, subtree: true });

export {};
