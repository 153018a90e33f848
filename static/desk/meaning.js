// Has the verifier check each text after a pause in typing. Typing never waits for it.

import { post, sleep } from "../http.js";

const BUSY_RETRY_MS = 250;
const UNAVAILABLE_RETRY_MS = 3000;
const MAX_WAITS = 5;

export class MeaningCheck {
  /** By field: the revision and text last checked, and what was found. */
  #results = new Map();
  #isRunning = false;
  #isOff = false;
  #waits = 0;

  /** `onAnswer` is called with each field whose result has come. */
  constructor({ address, fields, revision, shouldRun, onAnswer, onAvailability }) {
    Object.assign(this, { address, fields, revision, shouldRun, onAnswer, onAvailability });
  }

  /** Returns what was found in the field's present text, if it has been checked. */
  resultFor(field) {
    const found = this.#results.get(field);
    return found?.key === this.#key(field) ? found : null;
  }

  /** Sends one request at a time, until every text has been checked. */
  async check() {
    if (this.#isRunning) return;
    this.#isRunning = true;
    while (!this.#isOff && this.shouldRun()) {
      const unchecked = this.fields.filter((field) => !field.isComposing && !this.resultFor(field));
      if (unchecked.length === 0) break;
      await sleep(await this.#ask(unchecked));
    }
    this.#isRunning = false;
  }

  /** Sends the texts, and resolves to how long to wait before the next request. */
  async #ask(fields) {
    const keys = fields.map((field) => this.#key(field));
    const texts = fields.map(({ id, text }) => ({ edit: id, text }));
    const { answer } = await post(`${this.address}meaning/`, { revision: this.revision(), texts });
    this.#isOff = answer?.status === "off";
    this.#waits = answer?.status === "waiting" ? this.#waits + 1 : 0;
    if (answer) this.onAvailability(answer.status !== "unavailable" && this.#waits < MAX_WAITS);
    fields.forEach((field, index) => {
      if (!answer?.checks[field.id]) return;
      this.#results.set(field, { key: keys[index], ...answer.checks[field.id] });
      this.onAnswer(field);
    });
    if (answer?.status === "done") return 0;
    return answer?.status === "waiting" ? BUSY_RETRY_MS : UNAVAILABLE_RETRY_MS;
  }

  #key(field) {
    return `${this.revision()}:${field.text}`;
  }
}
