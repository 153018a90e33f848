// What every page does.

import { csrfToken } from "./http.js";
import { onKey, REACTION_MS } from "./keys.js";
import { watchPastes } from "./paste.js";
import { refresh } from "./refresh.js";

const REFRESH_MS = 5000;
const sentAt = new WeakMap();

addEventListener("keydown", onKey);
addEventListener("formdata", ({ formData }) => {
  if (formData.has("csrfmiddlewaretoken")) formData.set("csrfmiddlewaretoken", csrfToken());
});
addEventListener("submit", (event) => {
  const form = event.target;
  const isDoubleClick = performance.now() - sentAt.get(form) < REACTION_MS;
  if (isDoubleClick || (form.dataset.confirm && !confirm(form.dataset.confirm))) {
    event.preventDefault();
  } else if (form.method === "post" && !event.defaultPrevented) {
    sentAt.set(form, performance.now());
  }
});
watchPastes();

// An empty queue shows new work by itself, unless someone is typing on the page.
if (document.querySelector("[data-empty]")) {
  setInterval(async () => {
    if (document.hidden || document.activeElement.matches("input")) return;
    const response = await fetch(location.href).catch(() => null);
    if (response?.ok && !(await response.text()).includes("data-empty")) refresh();
  }, REFRESH_MS);
}
