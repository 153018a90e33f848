// Follows a retraining, and shows the page afresh when its state changes.

import { sleep } from "../http.js";
import { fetchPage, refresh } from "../refresh.js";

const POLL_MS = 1500;

async function follow(shown) {
  for (;;) {
    await sleep(POLL_MS);
    const page = await fetchPage(shown.dataset.live);
    if (!page) continue;
    const latest = page.querySelector("[data-live]");
    if (latest?.dataset.state !== shown.dataset.state) refresh();
    else shown.replaceChildren(...latest.childNodes);
  }
}

const live = document.querySelector("[data-live]");
if (live) follow(live);
