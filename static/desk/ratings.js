// The rating scales, from the keyboard: a digit rates and moves on, Backspace goes back.

import { digit } from "../keys.js";

export class Ratings {
  constructor(root, finishButton) {
    this.root = root;
    this.finishButton = finishButton;
    root.addEventListener("change", () => this.#remember());
  }

  /** The scales on show. A slot without a draft has none for it. */
  get #scales() {
    return [...this.root.querySelectorAll("[data-rating]")].filter((scale) => scale.offsetParent);
  }

  get given() {
    return this.#scales
      .filter((scale) => scale.querySelector(":checked"))
      .map((scale) => ({
        edit: Number(scale.closest("[data-edit]").dataset.edit),
        name: scale.dataset.rating,
        score: Number(scale.querySelector(":checked").value),
      }));
  }

  begin() {
    for (const { edit, name, score } of history.state?.ratings ?? []) {
      this.root.querySelector(
        `[data-edit="${edit}"] [data-rating="${name}"] [value="${score}"]`,
      ).checked = true;
    }
    this.#focus(this.#scales.findIndex((scale) => !scale.querySelector(":checked")));
  }

  /** Acts on a digit or Backspace, and returns whether the key was one of those. */
  handleKey(event) {
    const scales = this.#scales;
    let at = scales.findIndex((scale) => scale.contains(document.activeElement));
    if (document.activeElement === this.finishButton) at = scales.length;
    const score = digit(event);
    if (score <= 5) {
      if (at < 0) at = scales.findIndex((scale) => !scale.querySelector(":checked"));
      if (scales[at]) {
        scales[at].querySelector(`[value="${score}"]`).checked = true;
        this.#remember();
        this.#focus(at + 1);
      }
    } else if (event.key === "Backspace") {
      this.#focus(Math.max(0, at - 1));
    } else {
      return false;
    }
    return true;
  }

  /** Keeps the ratings in the tab's history entry, which outlives a reload. */
  #remember() {
    history.replaceState({ ratings: this.given }, "");
  }

  #focus(index) {
    const scale = this.#scales[index];
    const input = scale?.querySelector(":checked") ?? scale?.querySelector("input");
    (input ?? this.finishButton).focus();
  }
}
