// Keeps an upload's or a feed's progress up to date, while the server marks it as live.

import { sleep } from "../http.js";
import { fetchPage, refresh } from "../refresh.js";

const POLL_MS = 1000;

async function follow(shown) {
  while ("live" in shown.dataset) {
    await sleep(POLL_MS);
    const page = await fetchPage(location.href);
    const latest = page?.getElementById(shown.id);
    if (!latest || latest.isEqualNode(shown)) continue;
    if (latest.dataset.state !== shown.dataset.state) {
      refresh();
    } else {
      const focused = shown.contains(document.activeElement) && document.activeElement.id;
      shown.replaceWith(latest);
      shown = latest;
      if (focused) document.getElementById(focused)?.focus();
    }
  }
}

const live = document.querySelector("[data-live]");
if (live) follow(live);
