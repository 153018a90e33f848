// A summary in the cells of a sign.

import { cells } from "./counting.js";

const MAX_EXCESS_CELLS = 12;

export function drawSign(sign, text, rule, limit) {
  const parts = [];
  let used = 0;
  const add = ({ text, size }) => {
    const part = document.createElement("span");
    part.textContent = text;
    part.style.setProperty("--size", size);
    used += size;
    part.classList.toggle("is-excess", used > limit);
    part.classList.toggle("is-narrow", size < 1 || /^[0-9]{2}$/.test(text));
    parts.push(part);
  };
  for (const cell of cells(text, rule)) if (used < limit + MAX_EXCESS_CELLS) add(cell);
  while (used < limit) add({ text: "", size: Math.min(1 - (used % 1), limit - used) });
  sign.replaceChildren(...parts);
}
