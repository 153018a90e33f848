// Asks why an article is being skipped.

import { belongsToIme } from "../keys.js";

/** Returns the function that opens the dialog. `onSkip` gets `{ reason, note }`. */
export function skipDialog(dialog, onSkip) {
  const note = dialog.querySelector("input");
  dialog.addEventListener("submit", ({ submitter }) => {
    if (submitter.value) onSkip({ reason: submitter.value, note: note.value });
  });
  note.addEventListener("keydown", (event) => {
    if (event.key !== "Enter" || belongsToIme(event)) return;
    event.preventDefault(); // Or the form would go off with the first reason, unchosen.
    dialog.querySelector("button").focus();
  });
  return () => dialog.showModal();
}
