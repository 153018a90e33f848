// Has the server check each text as it changes, and shows what it found.

import { post } from "../http.js";
import { highlight } from "./marks.js";
import { Meaning } from "./meaning.js";

const DELAY_MS = 150;
const NOTHING = { text: "", warnings: [], newWords: [], passages: [] };

export class Checks {
  #reports = new Map();
  #asked = new Map();
  #timer = null;
  #active = null;

  constructor({ address, article, fields, revision, isWanted, onAvailability }) {
    Object.assign(this, { address, article, fields, revision });
    const onAnswer = (field) => {
      this.#show(field);
      this.follow(this.#active);
    };
    this.meaning = new Meaning({
      address,
      fields,
      revision,
      isWanted: () => this.#timer === null && isWanted(), // Not while typing goes on.
      onAnswer,
      onAvailability,
    });
  }

  request(delay = DELAY_MS) {
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => {
      this.#timer = null;
      this.meaning.check();
      this.#check();
    }, delay);
  }

  /** Highlights the passages that this field's text uses, and the one to compare it with. */
  follow(field) {
    this.#active = field;
    const { passages } = this.#reports.get(field) ?? NOTHING;
    highlight(this.article, passages, field && this.meaning.of(field)?.evidence);
  }

  async #check() {
    const revision = this.revision();
    const key = (field) => `${revision}:${field.text}`;
    // A reading that is not yet converted would be all strange words.
    const due = this.fields.filter((f) => !f.isComposing && this.#asked.get(f) !== key(f));
    if (due.length === 0) return;
    const keys = due.map(key);
    due.forEach((field, index) => this.#asked.set(field, keys[index]));
    const texts = due.map(({ id, text }) => ({ edit: id, text }));
    const { answer } = await post(`${this.address}check/`, { revision, texts });
    due.forEach((field, index) => {
      if (this.#asked.get(field) !== keys[index]) return; // A later check is on its way.
      if (!answer) this.#asked.delete(field);
      this.#reports.set(field, { ...(answer?.[field.id] ?? NOTHING), text: texts[index].text });
      this.#show(field);
    });
    this.follow(this.#active);
  }

  #show(field) {
    const report = this.#reports.get(field) ?? NOTHING;
    const meaning = report.text === field.text ? this.meaning.of(field) : null;
    const warnings = [...report.warnings, ...(meaning?.warnings ?? [])];
    const named =
      (name) =>
      ([start, end]) => ({ start, end, name });
    field.mark(report.text, [
      ...report.newWords.map(named("is-new")),
      ...warnings.map(({ span }) => span).map(named("is-doubtful")),
    ]);
    field.section.toggleAttribute("data-meaning-checked", meaning !== null);
    const list = field.section.querySelector(".warnings");
    const messages = [...new Set(warnings.map(({ message }) => message))];
    if (list.textContent === messages.join("")) return; // A screen reader would say it again.
    const item = (textContent) => Object.assign(document.createElement("li"), { textContent });
    list.replaceChildren(...messages.map(item));
    if (field === this.#active) list.scrollIntoView({ block: "nearest" });
  }
}
