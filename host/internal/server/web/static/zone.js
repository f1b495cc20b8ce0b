// Makes the organiser's forms read deadlines in the browser's time zone. Without this script they are in UTC.

const zone = Intl.DateTimeFormat().resolvedOptions().timeZone;

for (const field of document.querySelectorAll('input[name="zone"]')) field.setAttribute("value", zone);
for (const label of document.querySelectorAll(".zone")) label.textContent = zone;
