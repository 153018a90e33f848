// Follows the drafting for a plan, and shows the plan afresh when it is done.

import { sleep } from "../http.js";
import { fetchPage, refresh } from "../refresh.js";

const POLL_MS = 2000;

async function follow(notice) {
  for (;;) {
    await sleep(POLL_MS);
    const page = await fetchPage(location.href);
    if (!page) continue;
    const latest = page.getElementById("drafting");
    if (latest) notice.replaceChildren(...latest.childNodes);
    else refresh();
  }
}

const notice = document.getElementById("drafting");
if (notice) follow(notice);
