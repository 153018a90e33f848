// What every page does.

import { csrfToken } from "./http.js";
import { onKey } from "./keys.js";
import { watchPastes } from "./paste.js";

addEventListener("keydown", onKey);
addEventListener("formdata", ({ formData }) => {
  if (formData.has("csrfmiddlewaretoken")) formData.set("csrfmiddlewaretoken", csrfToken());
});
addEventListener("submit", (event) => {
  const question = event.target.dataset.confirm;
  if (question && !confirm(question)) event.preventDefault();
});
watchPastes();
