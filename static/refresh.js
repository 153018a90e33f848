// Reloading a page that keeps itself up to date.

const NAVIGATION_MS = 10000;
let leftAt = -Infinity;

addEventListener("beforeunload", () => (leftAt = performance.now()));

/** Reloads the page, unless that would cancel a link that has just been followed. */
export function refresh() {
  if (performance.now() - leftAt > NAVIGATION_MS) location.reload();
}

/** Fetches and parses a page. Resolves to null if the tab is hidden or the request fails. */
export async function fetchPage(address) {
  if (document.hidden) return null;
  try {
    const response = await fetch(address);
    return response.ok ? new DOMParser().parseFromString(await response.text(), "text/html") : null;
  } catch {
    return null; // The server may be restarting.
  }
}
