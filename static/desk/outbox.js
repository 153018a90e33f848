// Gets events and texts to the server. Until they are confirmed, a copy stays in the browser, and
// any later desk page of the same editor delivers it. The server ignores what it already has.

import { post, sleep } from "../http.js";

const SAVE_DELAY_MS = 700;
const RETRY_MS = 2000;

export class Outbox {
  #queue = Promise.resolve();
  #timer = null;
  #failure = null;
  #isClosed = false;
  /** The editor's request that has had no answer yet, with what the page showed when it was made. */
  #unanswered = null;
  /** The id of the article's revision that the page shows. */
  revision;

  /** `onAnswer` gets each answer from the server; `onStatus` gets "saved", "saving" or a failure. */
  constructor({ address, editor, revision, clock, fields, warnings, onAnswer, onStatus }) {
    Object.assign(this, { address, revision, clock, fields, warnings, onAnswer, onStatus });
    this.prefix = `tanzaku:1:${editor}:`;
  }

  /** Backs up at once and saves after `delay`. Call it after every event or change. */
  scheduleSave(delay = SAVE_DELAY_MS) {
    this.#backUp();
    if (this.#timer !== null) return;
    this.#timer = setTimeout(() => {
      this.#timer = null;
      if (this.#hasUnsaved) this.send("save");
    }, delay);
  }

  /** Queues a request. Resolves to the answer, or to null if none came. */
  send(action, extra = {}) {
    this.#queue = this.#queue.then(() => this.#request(action, extra));
    return this.#queue;
  }

  /** Like `send`, but tries again for as long as the server is out of reach. */
  async sendUntilAnswered(action, extra) {
    this.#unanswered = { action, extra, shown: this.shown };
    this.#backUp();
    let answer = await this.send(action, extra);
    while (!answer && this.#failure !== "gone") {
      await sleep(RETRY_MS);
      answer = await this.send(action, extra);
    }
    this.#unanswered = null;
    this.#backUp();
    return answer;
  }

  /** Saves without waiting for the queue, for a page that is going away. */
  flush() {
    if (this.#hasUnsaved) post(`${this.address}save/`, this.#report(), { keepalive: true });
  }

  /** Delivers the texts and events that other pages left. Resolves to their unsent requests. */
  async deliverLeftovers() {
    const unsent = [];
    for (const key of storedKeys().filter((name) => name.startsWith(this.prefix))) {
      const left = key === this.#key ? null : JSON.parse(localStorage.getItem(key));
      if (!left) continue;
      this.#queue = this.#queue.then(() => this.#deliver(key, left));
      const { address, unanswered } = left;
      if (isUnsent(unanswered, await this.#queue)) unsent.push({ address, ...unanswered });
    }
    return unsent;
  }

  /** The revision and the texts on show, in a form that can be stored and compared. */
  get shown() {
    return JSON.stringify([this.revision, ...this.fields.map(({ text }) => text)]);
  }

  /** Whether another page left a text or a request for this article that may not have arrived. */
  get hasLeftovers() {
    return storedKeys()
      .filter((key) => key.startsWith(this.prefix) && key !== this.#key)
      .map((key) => JSON.parse(localStorage.getItem(key)))
      .filter((left) => left?.address === this.address)
      .some((left) => left.unanswered || left.report.changes.length > 0);
  }

  async #deliver(key, left) {
    const { address, report, savedAt, unanswered } = left;
    const age = report.age + Math.max(0, Date.now() - savedAt);
    const { answer, failure } = await post(`${address}save/`, { ...report, age });
    const isOurs = address === this.address;
    if (failure && failure !== "gone") {
      if (!isOurs) return null;
      // Going on without it would show an older text as if it were the latest.
      this.onStatus(failure);
      await sleep(RETRY_MS);
      return this.#deliver(key, left);
    }
    // A conflict or a request can only be settled on its own article's page.
    const isUnsettled = answer?.conflicts.length > 0 || isUnsent(unanswered, answer);
    if (!isOurs && isUnsettled && ["editing", "rating"].includes(answer.state)) return answer;
    localStorage.removeItem(key);
    if (!answer || !isOurs) return answer;
    this.onStatus("saved");
    for (const field of this.fields) {
      const stored = answer.edits[field.id];
      if (answer.conflicts.includes(field.id) && !field.change) {
        field.recover(
          report.changes.find((change) => change.edit === field.id),
          stored,
        );
      } else {
        field.reconcile(stored, null, false);
      }
    }
    this.onAnswer(answer);
    return answer;
  }

  async #request(action, extra) {
    const report = this.#report();
    const address = `${this.address}${action}/`;
    const { answer, failure, isErased } = await post(address, { ...report, ...extra });
    this.#failure = failure;
    if (isErased) {
      this.#isClosed = true; // No copy may stay in the browser, or on the screen.
      this.#backUp();
      location.reload();
      return null;
    }
    if (failure) {
      this.onStatus(failure);
      this.scheduleSave(RETRY_MS);
      return null;
    }
    if (answer.next) {
      this.#isClosed = true; // The server has it all, and this article is over.
      this.#backUp();
      return answer;
    }
    this.clock.acknowledge(report.events);
    for (const field of this.fields) {
      const sent = report.changes.find((change) => change.edit === field.id);
      field.reconcile(answer.edits[field.id], sent, answer.conflicts.includes(field.id));
    }
    this.#backUp();
    this.onStatus(this.fields.some((field) => field.change) ? "saving" : "saved");
    this.onAnswer(answer);
    return answer;
  }

  get #key() {
    return this.prefix + this.clock.page;
  }

  get #hasUnsaved() {
    if (this.#isClosed) return false;
    return this.clock.unsent.length > 0 || this.fields.some((field) => field.change);
  }

  #report() {
    const changes = this.fields.map((field) => field.change).filter(Boolean);
    const { page, now: age, unsent } = this.clock;
    const warnings = this.warnings.report;
    return { page, age, revision: this.revision, events: [...unsent], changes, warnings };
  }

  #backUp() {
    const unanswered = this.#isClosed ? null : this.#unanswered;
    const copy = { address: this.address, report: this.#report(), savedAt: Date.now(), unanswered };
    try {
      if (this.#hasUnsaved || unanswered) localStorage.setItem(this.#key, JSON.stringify(copy));
      else localStorage.removeItem(this.#key);
    } catch {
      // Storage is full or switched off. Saving to the server still works.
    }
  }
}

/** Returns whether the server's answer shows that it never got this request. */
function isUnsent(request, answer) {
  const statesBefore = {
    submit: ["editing", "abandoned"],
    skip: ["editing"],
    cancel: ["editing"],
    "hand-over": ["editing"],
    park: [], // The news may be old by now, so it is not sent again.
    rate: ["rating"],
  };
  return Boolean(request) && statesBefore[request.action].includes(answer?.state);
}

function storedKeys() {
  try {
    return Object.keys(localStorage);
  } catch {
    return [];
  }
}
