// Runs one desk after another in the same page.

import { Desk } from "./desk.js";

function openDesk(followsSubmit) {
  new Desk(document.getElementById("desk"), openNext).start(followsSubmit);
}

function openNext({ next, html }, { followsSubmit }) {
  if (!html) {
    // A study's next item must not open by itself: the editor may have stopped for the day.
    location.replace(document.getElementById("study")?.href ?? next);
  } else {
    history.replaceState(null, "", next);
    document.getElementById("desk").outerHTML = html;
    openDesk(followsSubmit);
    dispatchEvent(new Event("desk-open"));
  }
}

addEventListener("pageshow", (event) => event.persisted && location.reload());
openDesk(false);
