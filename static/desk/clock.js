// Notes what the page is doing and when. The server turns these events into figures.

const TICK_MS = 5000;
const MIN_ACTIVITY_INTERVAL_MS = 1000;

export class Clock {
  page = crypto.randomUUID();
  unsent = [];
  #origin = performance.now();
  #sequence = 0;
  #last = null;
  #activeAt = 0;
  #onEvent;

  /** Starts the clock. It calls `onEvent` for each event, and stops when `signal` aborts. */
  constructor(onEvent, signal) {
    this.#onEvent = onEvent;
    const actions = {
      keydown: "key",
      pointerdown: "pointer",
      pointermove: "pointer",
      scroll: "scroll",
    };
    for (const [type, action] of Object.entries(actions)) {
      addEventListener(type, () => this.#onActivity(action), {
        capture: true,
        passive: true,
        signal,
      });
    }
    const timer = setInterval(() => this.#tick(), TICK_MS / 5);
    signal.addEventListener("abort", () => clearInterval(timer));
  }

  get now() {
    return performance.now() - this.#origin;
  }

  /** Attributes the time from now on to this edit and phase. */
  enter(edit, phase) {
    if (edit !== this.#last?.edit || phase !== this.#last?.phase)
      this.record("change", { edit, phase });
  }

  record(action, details = {}) {
    const { edit, phase } = this.#last ?? {};
    const event = { sequence: this.#sequence++, milliseconds: this.now, edit, phase, action };
    this.#last = { ...event, ...details };
    if (action !== "tick") this.#activeAt = event.milliseconds;
    this.unsent.push(this.#last);
    this.#onEvent(action);
  }

  /** Forgets the events that the server has stored. */
  acknowledge(events) {
    const last = events.at(-1)?.sequence ?? -1;
    this.unsent = this.unsent.filter((event) => event.sequence > last);
  }

  get #isRunning() {
    return this.#last !== null && !["hidden", "closed"].includes(this.#last.phase);
  }

  #onActivity(action) {
    if (this.#isRunning && this.now - this.#activeAt >= MIN_ACTIVITY_INTERVAL_MS)
      this.record(action);
  }

  // Ticks bound the time lost if the browser crashes. They thin out on a forgotten page.
  #tick() {
    const interval = Math.max(TICK_MS, (this.now - this.#activeAt) / 10);
    if (this.#isRunning && this.now - this.#last.milliseconds >= interval) this.record("tick");
  }
}
