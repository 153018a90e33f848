// What every page does.

import { csrfToken } from "./http.js";
import { onKey } from "./keys.js";
import { watchPastes } from "./paste.js";

const REFRESH_MS = 5000;

addEventListener("keydown", onKey);
addEventListener("formdata", ({ formData }) => {
  if (formData.has("csrfmiddlewaretoken")) formData.set("csrfmiddlewaretoken", csrfToken());
});
addEventListener("submit", (event) => {
  const question = event.target.dataset.confirm;
  if (question && !confirm(question)) event.preventDefault();
});
watchPastes();

// An empty queue shows new work by itself, unless someone is typing on the page.
if (document.querySelector("[data-empty]")) {
  setInterval(async () => {
    if (document.hidden || document.activeElement.matches("input")) return;
    const response = await fetch(location.href).catch(() => null);
    if (response?.ok && !(await response.text()).includes("data-empty")) location.reload();
  }, REFRESH_MS);
}
