// Asks for drafts that were not ready, until no field awaits one.

import { pause } from "../http.js";

const POLL_MS = 200;

export class LateDrafts {
  #isWatching = false;

  constructor(address, fields, { isWanted, onOffer }) {
    Object.assign(this, { address, fields, isWanted, onOffer });
  }

  /** `statuses` is what the server last said, by edit. */
  async watch(statuses) {
    if (this.#isWatching) return;
    this.#isWatching = true;
    while (this.isWanted()) {
      for (const field of this.fields) if (statuses[field.id]) field.offerDraft(statuses[field.id]);
      this.onOffer();
      if (!this.fields.some((field) => field.awaitsDraft)) break;
      await pause(POLL_MS);
      const response = fetch(`${this.address}drafts/`).then((found) => found.json());
      statuses = await response.catch(() => ({}));
    }
    this.#isWatching = false;
  }
}
