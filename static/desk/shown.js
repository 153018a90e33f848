// Notes which warnings the editor was shown. One that only flashes by during typing is left out.

const SAMPLE_MS = 250;
const SAMPLES_IN_A_SECOND = 1000 / SAMPLE_MS;
const MAX_WARNINGS = 100;

export class ShownWarnings {
  /** By field, and then by the words warned of: those on the page now, and those that count. */
  #present = new Map();
  #shown;

  /** Watches while `isInSight` is true, until `signal` aborts. */
  constructor(fields, isInSight, signal) {
    this.#shown = new Map(fields.map((field) => [field, new Map()]));
    const timer = setInterval(() => isInSight() && this.#sample(), SAMPLE_MS);
    signal.addEventListener("abort", () => clearInterval(timer));
  }

  /** Takes the warnings that the page now shows for this text: the rules' and the verifier's. */
  update(field, text, byRules, byVerifier) {
    const characters = Array.from(text);
    const present = new Map();
    for (const warning of [...byVerifier, ...byRules]) {
      const words = characters.slice(...warning.span).join("");
      const samples = this.#present.get(field)?.get(words)?.samples ?? 0;
      present.set(words, { samples, verifier: byVerifier.includes(warning) });
    }
    this.#present.set(field, present);
  }

  /** Counts a rule's warning that the editor has fixed, however briefly it was on the page. */
  countNow(field, words) {
    const shown = this.#shown.get(field);
    if (shown.size < MAX_WARNINGS) shown.set(words, false);
  }

  /** All that has been shown, for the server. An empty list tells it that there was nothing. */
  get report() {
    return Array.from(this.#shown, ([field, shown]) => ({
      edit: field.id,
      shown: Array.from(shown, ([words, verifier]) => ({ words, verifier })),
    }));
  }

  #sample() {
    for (const [field, present] of this.#present) {
      const shown = this.#shown.get(field);
      for (const [words, warning] of present) {
        warning.samples += 1;
        if (warning.samples >= SAMPLES_IN_A_SECOND && shown.size < MAX_WARNINGS)
          shown.set(words, warning.verifier);
      }
    }
  }
}
