// Text with marked stretches.

/** Fills `element`. Each span is `{ start, end, name }`, in code points, and `name` is a class. */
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

/** Each passage is `[start, end]` in the whole of the article's text. So is each of `evidence`. */
export function highlight(article, passages, evidence) {
  const stretches = [
    ...passages.map((span) => [...span, "is-used"]),
    ...(evidence ?? []).map((span) => [...span, "is-evidence"]),
  ];
  for (const paragraph of article.querySelectorAll("[data-start]")) {
    const [offset, text] = [Number(paragraph.dataset.start), paragraph.textContent];
    const spans = stretches
      .map(([start, end, name]) => ({ start: start - offset, end: end - offset, name }))
      .filter(({ start, end }) => end > 0 && start < text.length);
    const key = JSON.stringify(spans);
    if (key !== (drawn.get(paragraph) ?? "[]")) decorate(paragraph, text, spans);
    drawn.set(paragraph, key);
  }
}
