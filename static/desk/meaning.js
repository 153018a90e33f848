// Has the verifier check each text after a pause in typing. Typing never waits for it.

import { pause, post } from "../http.js";

const BUSY_MS = 250;
const UNAVAILABLE_MS = 3000;
const MAX_WAITS = 5;

export class Meaning {
  /** By field: the revision and text last checked, and what was found. */
  #found = new Map();
  #isAsking = false;
  #isOff = false;
  #waits = 0;

  /** `onAnswer` hears of each field whose findings have come. */
  constructor({ address, fields, revision, isWanted, onAnswer, onAvailability }) {
    Object.assign(this, { address, fields, revision, isWanted, onAnswer, onAvailability });
  }

  /** What was found in the field's present text, if it has been checked. */
  of(field) {
    const found = this.#found.get(field);
    return found?.key === this.#key(field) ? found : null;
  }

  /** One request is under way at a time, and the next carries whatever has changed since. */
  async check() {
    if (this.#isAsking) return;
    this.#isAsking = true;
    while (!this.#isOff && this.isWanted()) {
      const due = this.fields.filter((field) => !field.isComposing && !this.of(field));
      if (due.length === 0) break;
      await pause(await this.#ask(due));
    }
    this.#isAsking = false;
  }

  /** Resolves to how long to wait before the next request. */
  async #ask(fields) {
    const keys = fields.map((field) => this.#key(field));
    const texts = fields.map(({ id, text }) => ({ edit: id, text }));
    const { answer } = await post(`${this.address}meaning/`, { revision: this.revision(), texts });
    this.#isOff = answer?.status === "off";
    this.#waits = answer?.status === "waiting" ? this.#waits + 1 : 0;
    if (answer) this.onAvailability(answer.status !== "unavailable" && this.#waits < MAX_WAITS);
    fields.forEach((field, index) => {
      if (!answer?.checks[field.id]) return;
      this.#found.set(field, { key: keys[index], ...answer.checks[field.id] });
      this.onAnswer(field);
    });
    return { done: 0, waiting: BUSY_MS }[answer?.status] ?? UNAVAILABLE_MS;
  }

  #key(field) {
    return `${this.revision()}:${field.text}`;
  }
}
