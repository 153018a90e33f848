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
