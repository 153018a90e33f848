// The news strip, and the count in the tab's title. It never takes the focus.

import { announce, bindAlertChoices } from "./news-alerts.js";
import { NewsMemory } from "./news-memory.js";

const TIMEOUT_MS = 5000;
const MAX_QUIET_FAILURES = 2;

const strip = document.getElementById("news");
const form = strip.querySelector("form");
const memory = new NewsMemory(strip.dataset.editor);
const title = document.title;
let news = { version: "", items: [] };
/** The item on the strip. */
let first;
let failures = 0;
let isAsking = false;

/** Returns the items to show, the latest arrival first. */
function shownItems() {
  const [arrived, hidden] = [memory.get("arrived"), memory.get("hidden")];
  const onDesk = Number(document.getElementById("desk")?.dataset.article);
  return news.items
    .filter(({ key }) => !hidden.includes(key))
    .filter(({ article, address }) => article !== onDesk && address !== location.pathname)
    .sort((one, other) => arrived.indexOf(other.key) - arrived.indexOf(one.key));
}

function render() {
  const items = shownItems();
  [first] = items;
  const counted = first ? `(${items.length}) ${title}` : title;
  if (document.title !== counted) document.title = counted;
  strip.querySelector("[data-failure]").hidden = failures <= MAX_QUIET_FAILURES;
  strip.querySelector("[data-in-study]").hidden = !news.isInStudy;
  form.hidden = !first;
  const texts = { ...first, more: items.length > 1 ? `+${items.length - 1}` : "" };
  for (const part of form.querySelectorAll("[data-part]")) {
    const text = texts[part.dataset.part] ?? "";
    if (part.textContent !== text) part.textContent = text; // Or a screen reader would repeat it.
  }
  if (!first) return;
  form.querySelector("strong").lang = first.language;
  form.action = first.address;
}

async function ask() {
  if (isAsking) return;
  isAsking = true;
  try {
    const response = await fetch(`${strip.dataset.address}?version=${news.version}`, {
      redirect: "error",
      signal: AbortSignal.timeout(TIMEOUT_MS),
    });
    if (!response.ok) throw new Error(response.statusText);
    if (response.status !== 204) news = await response.json();
    failures = 0;
  } catch {
    failures++;
  }
  isAsking = false;
  const [arrival] = memory.add("arrived", news.items);
  render();
  if (arrival) announce(arrival, memory);
}

form.addEventListener("submit", (event) => {
  // An open desk cancels this event, and opens the article itself once its text is stored.
  const opening = new CustomEvent("news-open", { detail: first.article, cancelable: true });
  if (first.article === null) location.assign(first.address);
  if (first.article === null || !dispatchEvent(opening)) event.preventDefault();
});
form.addEventListener("mousedown", (event) => event.preventDefault()); // The focus stays.
form.querySelector("[data-hide]").addEventListener("click", () => {
  memory.add("hidden", shownItems());
  render();
});
addEventListener("desk-open", render);

const choices = document.getElementById("news-alerts");
if (choices) bindAlertChoices(choices, memory);
new Worker(new URL("news-timer.js", import.meta.url)).addEventListener("message", ask);
ask();
