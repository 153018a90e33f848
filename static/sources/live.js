// Follows the beat's work for as long as the server marks the page as live.

import { pause } from "../http.js";
import { refresh } from "../refresh.js";

const POLL_MS = 1000;

async function latestOf(shown) {
  try {
    const response = await fetch(location.href);
    const page = new DOMParser().parseFromString(await response.text(), "text/html");
    return page.getElementById(shown.id);
  } catch {
    return null; // The server may be restarting.
  }
}

async function follow(shown) {
  while ("live" in shown.dataset) {
    await pause(POLL_MS);
    const latest = document.hidden ? null : await latestOf(shown);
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
