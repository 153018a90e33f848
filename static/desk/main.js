// Runs one desk after another in the same page.

import { Desk } from "./desk.js";

function openDesk(followsSubmit) {
  new Desk(document.getElementById("desk"), openNext).start(followsSubmit);
}

function openNext({ next, html }, { followsSubmit, wantsBreak }) {
  const studyForm = document.getElementById("next-item");
  if (studyForm && !wantsBreak) {
    studyForm.requestSubmit();
  } else if (!html) {
    location.replace(studyForm?.action ?? next);
  } else {
    history.replaceState(null, "", next);
    document.getElementById("desk").outerHTML = html;
    openDesk(followsSubmit);
  }
}

addEventListener("pageshow", (event) => event.persisted && location.reload());
openDesk(false);
