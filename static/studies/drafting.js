// Follows the drafting for a plan, and shows the plan afresh when it is done.

import { pause } from "../http.js";
import { refresh } from "../refresh.js";

const POLL_MS = 2000;

async function follow(notice) {
  for (;;) {
    await pause(POLL_MS);
    const response = document.hidden ? null : await fetch(location.href).catch(() => null);
    if (!response?.ok) continue;
    const page = new DOMParser().parseFromString(await response.text(), "text/html");
    const latest = page.getElementById("drafting");
    if (latest) notice.replaceChildren(...latest.childNodes);
    else refresh();
  }
}

const notice = document.getElementById("drafting");
if (notice) follow(notice);
