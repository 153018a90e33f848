// Asks for drafts that were not ready, until no field awaits one.

import { sleep } from "../http.js";

const POLL_MS = 200;

export class DraftPoller {
  #isPolling = false;

  constructor(address, fields, { shouldRun, onOffer }) {
    Object.assign(this, { address, fields, shouldRun, onOffer });
  }

  /** Offers each field its draft when it comes. `statuses` has the latest known, by edit. */
  async poll(statuses) {
    if (this.#isPolling) return;
    this.#isPolling = true;
    while (this.shouldRun()) {
      for (const field of this.fields) if (statuses[field.id]) field.offerDraft(statuses[field.id]);
      this.onOffer();
      if (!this.fields.some((field) => field.awaitsDraft)) break;
      await sleep(POLL_MS);
      const response = fetch(`${this.address}drafts/`).then((found) => found.json());
      statuses = await response.catch(() => ({}));
    }
    this.#isPolling = false;
  }
}
