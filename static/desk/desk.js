// One article on the desk. It connects the parts, and keeps the state and the clock's phase.

import { Checks } from "./checks.js";
import { Clock } from "./clock.js";
import { bindButtons, RatingKeys } from "./controls.js";
import { watchIdleness } from "./cover.js";
import { DraftPoller } from "./drafts.js";
import { Field } from "./field.js";
import { Help } from "./help.js";
import { showClaimNotices, showNotice, showSaveFailure } from "./notices.js";
import { Outbox } from "./outbox.js";
import { Ratings } from "./ratings.js";
import { ShownWarnings } from "./shown.js";
import { Submitter } from "./submitter.js";

const AFTER_PAINT_MS = 30;

export class Desk {
  /** The claim's state, as the server last reported it. */
  state = null;
  isPaused = false;
  isSending = false;
  #isLeaving = false;
  #isRestoring = false;
  #listeners = new AbortController();

  /** `onNext` is called with the server's answer that names the next article. */
  constructor(root, onNext) {
    this.root = root;
    this.onNext = onNext;
    this.initial = JSON.parse(root.querySelector("#state").textContent);
    this.article = root.querySelector("article");
    this.notices = root.querySelector("#notices");

    const resetIdleTimer = "coverAfter" in root.dataset ? watchIdleness(root) : null;
    this.clock = new Clock((action) => {
      this.outbox.scheduleSave();
      if (action !== "tick") resetIdleTimer?.();
    }, this.#listeners.signal);
    this.fields = [...root.querySelectorAll("[data-edit]")].map(
      (section) =>
        new Field(section, this.initial.edits[section.dataset.edit], {
          page: this.clock.page,
          isRework: this.initial.isRework,
          onChange: (field, typed) => this.#onFieldChange(field, typed),
        }),
    );
    this.active = this.fields.find(({ box }) => location.hash === `#${box.id}`) ?? this.fields[0];
    this.ratings = new Ratings(root, this.button("finish"));
    this.ratingKeys = new RatingKeys(this);
    this.submitter = new Submitter(this);
    this.#connectToServer();
  }

  #connectToServer() {
    const { root, clock, fields, article } = this;
    const { address, editor } = root.dataset;
    const revision = () => this.outbox.revision;
    const isEditing = () => this.state === "editing" && !this.#isLeaving;
    const update = () => this.#update();
    const isInSight = () => ["editing", "waiting"].includes(this.#phase);
    const warnings = new ShownWarnings(fields, isInSight, this.#listeners.signal);
    this.outbox = new Outbox({
      address,
      editor,
      clock,
      fields,
      warnings,
      revision: this.initial.revision,
      onAnswer: (answer) => this.#onAnswer(answer),
      onStatus: (status) => {
        root.dataset.saving = status;
        showSaveFailure(this.notices, status);
      },
    });
    this.draftPoller = new DraftPoller(address, fields, { shouldRun: isEditing, onOffer: update });
    this.checks = new Checks({
      address,
      article,
      fields,
      revision,
      shown: warnings,
      shouldRun: isEditing,
      onAvailability: (isAvailable) => showNotice(root, "unchecked", !isAvailable),
      onFix: (field, { text, range, words }) => {
        this.resume();
        warnings.countNow(field, words);
        this.help.get(field).apply(text, false, range);
        clock.record("input"); // With no characters, since none were typed.
      },
    });
    const options = { address, revision, onWait: update, record: (action) => clock.record(action) };
    this.help = new Map(fields.map((field) => [field, new Help(field, options)]));
  }

  /** Starts the desk. If it `followsSubmit`, a second press of that key must not submit it too. */
  async start(followsSubmit) {
    if (followsSubmit) this.submitter.blockBriefly();
    const { initial, fields, outbox } = this;
    this.#listen();
    this.#isRestoring = outbox.hasLeftovers;
    if (!this.#isRestoring) {
      for (const field of fields) field.offerDraft(initial.drafts[field.id] ?? {});
    }
    this.#onAnswer(initial);
    if (this.state === "editing") this.active.box.focus();
    const unsent = await outbox.deliverLeftovers();
    this.#isRestoring = false;
    this.#update();
    for (const request of unsent) this.#takeUp(request);
    this.draftPoller.poll(initial.drafts);
  }

  button(action) {
    return this.root.querySelector(`[data-action="${action}"]`);
  }

  get hasNewerText() {
    return this.article.querySelector(".changes") !== null;
  }

  get isEditable() {
    return this.state === "editing" && !this.isSending && !this.#isRestoring;
  }

  /** The next slot to visit. Each needs the focus before a submission, to be read and timed. */
  get nextField() {
    return this.fields.find((field) => field !== this.active && !field.visited);
  }

  togglePause() {
    this.isPaused = !this.isPaused;
    this.#update();
    if (this.state === "editing") this.active.box.focus();
  }

  resume() {
    this.isPaused = false;
    this.#update();
  }

  /** Sends a request such as "submit" or "skip", and returns the answer, which may move it on. */
  async send(action, extra) {
    if (this.isSending) return null;
    for (const name of ["refusal", "clipboard", "bad-copy", "unsent"])
      showNotice(this.notices, name, false);
    this.isSending = true;
    this.resume();
    const answer = await this.outbox.sendUntilAnswered(action, extra);
    if (answer?.next) {
      this.#isLeaving = true;
      this.#listeners.abort();
      this.onNext(answer, { followsSubmit: ["submit", "hand-over"].includes(action) });
    } else {
      this.isSending = false;
      this.#update();
      this.ratingKeys.replayQueued();
    }
    return answer;
  }

  /** Sends "park" or "hand-over", unless the editor has first to choose between two texts. */
  leave(action, extra) {
    const unsettled = this.fields.find((field) => field.conflict);
    if (unsettled) unsettled.showProblem();
    else this.send(action, extra);
  }

  #onNewsOpen(event) {
    event.preventDefault();
    this.leave("park", { article: event.detail });
  }

  /** Sends what a closed page could not, unless it needs the editor's eyes again. */
  #takeUp({ address, action, extra, shown }) {
    const isSameText = shown === this.outbox.shown && !this.fields.some((f) => f.conflict);
    if (address !== this.outbox.address) {
      if (action !== "submit") return;
      showNotice(this.notices, "unsent-elsewhere");
      this.notices.querySelector('[data-notice="unsent-elsewhere"] a').href = address;
    } else if (isSameText) {
      this.send(action, { ...extra, copied: false });
    } else if (action === "submit") {
      showNotice(this.notices, "unsent");
      showNotice(this.notices, "bad-copy", Boolean(extra.copied));
    }
  }

  #listen() {
    const { signal } = this.#listeners;
    bindButtons(this);
    for (const field of this.fields) {
      field.render();
      field.box.setSelectionRange(field.box.value.length, field.box.value.length);
      field.section.addEventListener("focusin", () => this.#onFocus(field));
    }
    addEventListener("keydown", (event) => this.ratingKeys.handle(event), { signal });
    addEventListener("news-open", (event) => this.#onNewsOpen(event), { signal });
    addEventListener("pagehide", () => this.#onVisibilityChange(true), { signal });
    document.addEventListener("visibilitychange", () => this.#onVisibilityChange(), { signal });
  }

  get #phase() {
    const isOpen = ["editing", "rating"].includes(this.state);
    if (this.#isLeaving || this.isSending || !isOpen) return "closed";
    if (document.hidden) return "hidden";
    if (this.isPaused) return "paused";
    if (this.state === "rating") return "rating";
    return this.active.isWaiting ? "waiting" : "editing";
  }

  /** Brings the clock and the page into line with the state. */
  #update() {
    const { root, active } = this;
    this.clock.enter(active.id, this.#phase);
    if (this.#phase === "editing") active.visited = true;
    root.dataset.phase = this.#phase;
    root.classList.toggle("is-last-slot", !this.nextField);
    showNotice(this.notices, "paused", this.isPaused);
    this.button("pause").setAttribute("aria-pressed", this.isPaused);
    for (const field of this.fields) {
      field.section.classList.toggle("is-active", field === active);
      field.box.readOnly = !this.isEditable;
    }
    this.checks.highlightFor(active);
  }

  #onFocus(field) {
    if (field !== this.active) {
      this.isPaused = false;
      if (!this.hasNewerText) this.submitter.unblock();
    }
    this.active = field;
    this.#update();
  }

  #onVisibilityChange(isLeaving = false) {
    this.#isLeaving ||= isLeaving;
    this.#update();
    if (isLeaving || document.hidden) this.outbox.flush();
  }

  #onFieldChange(field, typed) {
    if (typed) {
      this.isPaused = false;
      this.active = field;
    }
    this.#update();
    if (typed) this.clock.record("input", typed);
    this.root.dataset.saving = "saving";
    this.outbox.scheduleSave();
    this.checks.schedule();
  }

  #onAnswer(answer) {
    if (this.#isLeaving) return;
    const wasRating = this.state === "rating";
    this.root.dataset.state = this.state = answer.state;
    if (answer.update?.revision > this.outbox.revision) this.#showNewerText(answer.update);
    this.submitter.isCancelled = Boolean(answer.hold?.isCancelled);
    showClaimNotices(this.notices, answer);
    if (answer.state === "rating" && (!wasRating || answer.refusal)) this.ratings.begin();
    this.#update();
    if (answer.state === "editing") this.checks.schedule(AFTER_PAINT_MS);
  }

  #showNewerText({ revision, html }) {
    this.article.innerHTML = html;
    this.article.scrollTop = 0;
    this.outbox.revision = revision;
    this.submitter.blockBriefly();
    for (const help of this.help.values()) help.discard();
    for (const field of this.fields) field.markOutdated();
    this.draftPoller.poll({});
    showNotice(this.notices, "outdated");
  }
}
