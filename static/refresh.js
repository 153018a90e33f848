// Reloading a page that keeps itself up to date.

const NAVIGATION_MS = 10000;
let leftAt = -Infinity;

addEventListener("beforeunload", () => (leftAt = performance.now()));

/** A reload would cancel a link that has just been followed, so then it does nothing. */
export function refresh() {
  if (performance.now() - leftAt > NAVIGATION_MS) location.reload();
}
