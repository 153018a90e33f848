// Has the server check each text as it changes, and shows what it found.

import { post } from "../http.js";
import { highlight } from "./marks.js";

const DELAY_MS = 150;
const NOTHING = { warnings: [], newWords: [], passages: [] };

export class Checks {
  #reports = new Map();
  #asked = new Map();
  #timer = null;
  #active = null;

  constructor({ address, article, fields, revision }) {
    Object.assign(this, { address, article, fields, revision });
  }

  request(delay = DELAY_MS) {
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => this.#check(), delay);
  }

  /** Highlights the passages that this field's text uses. */
  follow(field) {
    this.#active = field;
    highlight(this.article, (this.#reports.get(field) ?? NOTHING).passages);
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
      this.#show(field, texts[index].text, answer?.[field.id] ?? NOTHING);
    });
    this.follow(this.#active);
  }

  #show(field, text, report) {
    this.#reports.set(field, report);
    const named =
      (name) =>
      ([start, end]) => ({ start, end, name });
    field.mark(text, [
      ...report.newWords.map(named("is-new")),
      ...report.warnings.map(({ span }) => span).map(named("is-doubtful")),
    ]);
    const list = field.section.querySelector(".warnings");
    const messages = [...new Set(report.warnings.map(({ message }) => message))];
    if (list.textContent === messages.join("")) return; // A screen reader would say it again.
    const item = (textContent) => Object.assign(document.createElement("li"), { textContent });
    list.replaceChildren(...messages.map(item));
    if (field === this.#active) list.scrollIntoView({ block: "nearest" });
  }
}
