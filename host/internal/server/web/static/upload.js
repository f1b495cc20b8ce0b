// Stops a file that is too large before it is sent, and shows that an upload is being checked.

/** @param {HTMLFormElement} form */
function assist(form) {
  const chooser = /** @type {HTMLInputElement} */ (form.querySelector("[type=file]"));
  const button = /** @type {HTMLButtonElement} */ (form.querySelector("button"));
  const label = button.textContent;

  chooser.addEventListener("change", () => {
    const tooLarge = (chooser.files?.[0]?.size ?? 0) > Number(chooser.dataset.limit);
    chooser.setCustomValidity(tooLarge ? "This file is larger than the server's limit." : "");
  });
  form.addEventListener("submit", () => {
    button.disabled = true;
    button.textContent = "Checking…";
  });
  // The Back button may bring the page back as it was left.
  addEventListener("pageshow", () => {
    button.disabled = false;
    button.textContent = label;
  });
}

for (const form of document.forms) {
  if (form.classList.contains("upload")) assist(form);
}
