// Marks spans of a text with classes.

/** Fills `element` with the text. A span is `{ start, end, name }`: code points, and a class. */
export function decorate(element, text, spans) {
  const characters = Array.from(text);
  const edges = spans.flatMap(({ start, end }) => [start, end]);
  const inside = edges.filter((edge) => edge > 0 && edge < characters.length);
  const cuts = [...new Set([0, ...inside, characters.length])].sort((a, b) => a - b);
  const parts = cuts.slice(1).map((end, index) => {
    const start = cuts[index];
    const part = document.createElement("span");
    part.textContent = characters.slice(start, end).join("");
    for (const span of spans)
      if (span.start < end && start < span.end) part.classList.add(span.name);
    return part;
  });
  element.replaceChildren(...parts);
}

/** What each paragraph has highlighted. Redrawing one would lose a selection in it. */
const drawn = new WeakMap();

/** Highlights `passages` and `evidence`, each a list of `[start, end]` in the article's text. */
export function highlight(article, passages, evidence) {
  const stretches = [
    ...passages.map((span) => [...span, "is-used"]),
    ...(evidence ?? []).map((span) => [...span, "is-evidence"]),
  ];
  for (const paragraph of article.querySelectorAll("[data-start]")) {
    const offset = Number(paragraph.dataset.start);
    const text = paragraph.textContent;
    const spans = stretches
      .map(([start, end, name]) => ({ start: start - offset, end: end - offset, name }))
      .filter(({ start, end }) => end > 0 && start < text.length);
    const key = JSON.stringify(spans);
    if (key !== (drawn.get(paragraph) ?? "[]")) decorate(paragraph, text, spans);
    drawn.set(paragraph, key);
  }
}
