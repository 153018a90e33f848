// Has the server check each text as it changes, and shows what it found.

import { post } from "../http.js";
import { Fixes } from "./fixes.js";
import { highlight } from "./marks.js";
import { MeaningCheck } from "./meaning.js";

const DEBOUNCE_MS = 150;
const EMPTY_REPORT = { text: "", warnings: [], newWords: [], passages: [] };

export class Checks {
  #reports = new Map();
  #lastRequested = new Map();
  #fixes = new Map();
  #timer = null;
  #active = null;

  constructor({ address, article, fields, revision, shown, shouldRun, onAvailability, onFix }) {
    Object.assign(this, { address, article, fields, revision, shown });
    for (const field of fields) {
      const onFixed = (report) => {
        this.#lastRequested.delete(field);
        this.#reports.set(field, report);
        this.#show(field);
      };
      this.#fixes.set(field, new Fixes(field, { write: (fix) => onFix(field, fix), onFixed }));
    }
    const onAnswer = (field) => {
      this.#show(field);
      this.highlightFor(this.#active);
    };
    this.meaning = new MeaningCheck({
      address,
      fields,
      revision,
      shouldRun: () => this.#timer === null && shouldRun(), // Not while typing goes on.
      onAnswer,
      onAvailability,
    });
  }

  /** Checks the changed texts once typing has stopped for `delay`. */
  schedule(delay = DEBOUNCE_MS) {
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => {
      this.#timer = null;
      this.meaning.check();
      this.#check();
    }, delay);
  }

  /** Highlights the passages that this field's text uses, and the one to compare it with. */
  highlightFor(field) {
    this.#active = field;
    const { passages } = this.#reports.get(field) ?? EMPTY_REPORT;
    highlight(this.article, passages, field && this.meaning.resultFor(field)?.evidence);
  }

  async #check() {
    const revision = this.revision();
    const key = (field) => `${revision}:${field.text}`;
    // Text that the IME has not converted yet would be full of unknown words.
    const changed = this.fields.filter(
      (f) => !f.isComposing && this.#lastRequested.get(f) !== key(f),
    );
    if (changed.length === 0) return;
    const keys = changed.map(key);
    changed.forEach((field, index) => this.#lastRequested.set(field, keys[index]));
    const texts = changed.map(({ id, text }) => ({ edit: id, text }));
    const { answer } = await post(`${this.address}check/`, { revision, texts });
    changed.forEach((field, index) => {
      if (this.#lastRequested.get(field) !== keys[index]) return; // A later check is on its way.
      if (!answer) this.#lastRequested.delete(field);
      this.#reports.set(field, {
        ...(answer?.[field.id] ?? EMPTY_REPORT),
        text: texts[index].text,
      });
      this.#show(field);
    });
    this.highlightFor(this.#active);
  }

  #show(field) {
    const report = this.#reports.get(field) ?? EMPTY_REPORT;
    const meaning = report.text === field.text ? this.meaning.resultFor(field) : null;
    const warnings = [...report.warnings, ...(meaning?.warnings ?? [])];
    this.shown.update(field, report.text, report.warnings, meaning?.warnings ?? []);
    field.mark(report.text, [
      ...report.newWords.map(([start, end]) => ({ start, end, name: "is-new" })),
      ...warnings.map(({ span: [start, end] }) => ({ start, end, name: "is-doubtful" })),
    ]);
    field.section.toggleAttribute("data-meaning-checked", meaning !== null);
    const list = field.section.querySelector(".warnings");
    const messages = [...new Set(warnings.map(({ message }) => message))];
    const shown = Array.from(list.children, (item) => item.firstChild.textContent);
    const isNew = shown.join("") !== messages.join(""); // Or a screen reader would say it again.
    const item = (textContent) => Object.assign(document.createElement("li"), { textContent });
    if (isNew) list.replaceChildren(...messages.map(item));
    this.#fixes.get(field).offer(report);
    if (isNew && field === this.#active) list.scrollIntoView({ block: "nearest" });
  }
}
