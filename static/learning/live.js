// Follows a retraining, and shows the page afresh when its state changes.

import { pause } from "../http.js";
import { refresh } from "../refresh.js";

const POLL_MS = 1500;

async function follow(shown) {
  for (;;) {
    await pause(POLL_MS);
    const response = document.hidden ? null : await fetch(shown.dataset.live).catch(() => null);
    if (!response?.ok) continue;
    const page = new DOMParser().parseFromString(await response.text(), "text/html");
    const latest = page.querySelector("[data-live]");
    if (latest?.dataset.state !== shown.dataset.state) refresh();
    else shown.replaceChildren(...latest.childNodes);
  }
}

const live = document.querySelector("[data-live]");
if (live) follow(live);
