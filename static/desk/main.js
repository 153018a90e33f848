// Runs one desk after another in the same page.

import { Desk } from "./desk.js";

function open() {
  new Desk(document.getElementById("desk"), goOn).start();
}

function goOn({ next, html }) {
  if (!html) {
    location.replace(next);
    return;
  }
  history.replaceState(null, "", next);
  document.getElementById("desk").outerHTML = html;
  open();
}

addEventListener("pageshow", (event) => event.persisted && location.reload());
open();
