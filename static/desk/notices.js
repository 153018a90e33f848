// Messages are in the page, already translated. A script only shows or hides them.

export function showNotice(container, name, isShown = true, detail = "") {
  const notice = container.querySelector(`[data-notice="${name}"]`);
  const slot = notice.querySelector("[data-detail]");
  if (slot && slot.textContent !== detail) slot.textContent = detail;
  notice.hidden = !isShown;
}
