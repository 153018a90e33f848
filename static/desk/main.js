// Runs one desk after another in the same page.

import { Desk } from "./desk.js";

function open(isSudden) {
  new Desk(document.getElementById("desk"), goOn).start(isSudden);
}

function goOn({ next, html }, { isSudden, wantsBreak }) {
  const study = document.getElementById("next-item");
  if (study && !wantsBreak) {
    study.requestSubmit();
  } else if (!html) {
    location.replace(study?.action ?? next);
  } else {
    history.replaceState(null, "", next);
    document.getElementById("desk").outerHTML = html;
    open(isSudden);
  }
}

addEventListener("pageshow", (event) => event.persisted && location.reload());
open(false);
