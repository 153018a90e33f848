// Asks to whom an article is being handed over, and for a note.

/** Returns the function that opens the dialog. `onHandOver` gets `{ to, note }`. */
export function handoverDialog(dialog, onHandOver) {
  return async () => {
    const { note, to } = dialog.querySelector("form").elements;
    dialog.onsubmit = () => onHandOver({ to: Number(to.value) || null, note: note.value });
    dialog.querySelector("[data-close]").onclick = () => dialog.close();
    dialog.showModal();
    if (to.length > 1) return;
    const response = await fetch(dialog.dataset.colleagues).catch(() => null);
    if (!response?.ok || to.length > 1) return;
    for (const { id, username } of await response.json()) to.add(new Option(username, id));
  };
}
