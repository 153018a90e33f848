// One article on the desk: edit each slot, submit, rate, and hand over to the next.

import { belongsToIme, isPlain, REACTION_MS } from "../keys.js";
import { Checks } from "./checks.js";
import { Clock } from "./clock.js";
import { watchIdleness } from "./cover.js";
import { LateDrafts } from "./drafts.js";
import { Field } from "./field.js";
import { Help } from "./help.js";
import { showNotice } from "./notices.js";
import { Outbox } from "./outbox.js";
import { Ratings } from "./ratings.js";
import { skipDialog } from "./skip.js";

const AFTER_PAINT_MS = 30;
const FAILURES = ["offline", "signed-out", "gone"];

export class Desk {
  #state = null;
  #isPaused = false;
  #isSending = false;
  #isLeaving = false;
  #isRestoring = false;
  #isCancelled = false;
  /** Nothing is submitted before this. */
  #settlesAt = 0;
  /** Keys meant for the ratings, pressed before the server had taken the submission. */
  #earlyKeys = [];
  #closing = new AbortController();

  /** `goOn` gets the server's answer that names the next article. */
  constructor(root, goOn) {
    Object.assign(this, { root, goOn });
    const { address, editor } = root.dataset;
    const initial = (this.initial = JSON.parse(root.querySelector("#state").textContent));
    const noteActivity = "coverAfter" in root.dataset ? watchIdleness(root) : null;
    const onEvent = (action) => {
      this.outbox.noteChange();
      if (action !== "tick") noteActivity?.();
    };
    const clock = (this.clock = new Clock(onEvent, this.#closing.signal));
    const fields = (this.fields = [...root.querySelectorAll("[data-edit]")].map(
      (section) =>
        new Field(section, initial.edits[section.dataset.edit], {
          page: clock.page,
          isRework: initial.isRework,
          onChange: (field, typed) => this.#fieldChanged(field, typed),
        }),
    ));
    this.active = fields[0];
    this.article = root.querySelector("article");
    this.notices = root.querySelector("#notices");
    this.ratings = new Ratings(root, this.#button("finish"));
    this.outbox = new Outbox({
      ...{ address, editor, clock, fields, revision: initial.revision },
      onAnswer: (answer) => this.#onAnswer(answer),
      onStatus: (status) => this.#onStatus(status),
    });
    const isWanted = () => this.#state === "editing" && !this.#isLeaving;
    this.lateDrafts = new LateDrafts(address, fields, { isWanted, onOffer: () => this.#update() });
    const revision = () => this.outbox.revision;
    this.checks = new Checks({
      ...{ address, article: this.article, fields, revision, isWanted },
      onAvailability: (isAvailable) => showNotice(root, "unchecked", !isAvailable),
    });
    const forHelp = {
      address,
      revision,
      onWait: () => this.#update(),
      record: (a) => clock.record(a),
    };
    this.help = new Map(fields.map((field) => [field, new Help(field, forHelp)]));
  }

  /** `isSudden`: it has appeared under the very key that submits, which may be pressed twice. */
  async start(isSudden) {
    if (isSudden) this.#settlesAt = performance.now() + REACTION_MS;
    const { initial, fields, outbox } = this;
    this.#listen();
    this.#isRestoring = outbox.hasLeftoverText;
    if (!this.#isRestoring) for (const f of fields) f.offerDraft(initial.drafts[f.id] ?? {});
    this.#onAnswer(initial);
    if (this.#state === "editing") this.active.box.focus();
    await outbox.deliverLeftovers();
    this.#isRestoring = false;
    this.#update();
    this.lateDrafts.watch(initial.drafts);
  }

  #listen() {
    const { signal } = this.#closing;
    const actions = {
      advance: () => this.#advance(),
      copy: () => this.#submitAndCopy(),
      finish: () => this.#send("rate", { ratings: this.ratings.given }),
      "finish-and-stop": () => this.#send("rate", { ratings: this.ratings.given }, true),
      "skip-ratings": () => this.#send("rate"),
      skip: skipDialog(this.root.querySelector("dialog"), (why) => this.#send("skip", why)),
      cancel: () => {
        const isChanged = this.fields.some((f) => f.text !== this.initial.edits[f.id].text);
        if (!isChanged || confirm(this.#button("cancel").dataset.question)) this.#send("skip");
      },
      pause: () => this.#togglePause(),
      "use-draft": () => this.#withHelp((help, { draft }) => draft && help.take(draft.text, false)),
    };
    this.root.addEventListener("click", ({ target }) => {
      const { action, help: kind } = target.closest("button")?.dataset ?? {};
      if (action) actions[action]();
      if (kind) this.#withHelp((help) => help[kind]());
    });
    for (const field of this.fields) {
      field.render();
      field.box.setSelectionRange(field.box.value.length, field.box.value.length);
      field.section.addEventListener("focusin", () => {
        if (field !== this.active) {
          this.#isPaused = false;
          if (!this.#isUpdated) this.#settlesAt = 0;
        }
        this.active = field;
        this.#update();
      });
    }
    const leave = (isLeaving) => {
      this.#isLeaving ||= isLeaving;
      this.#update();
      if (isLeaving || document.hidden) this.outbox.sendAtOnce();
    };
    addEventListener("keydown", (event) => this.#onKey(event), { signal });
    addEventListener("pagehide", () => leave(true), { signal });
    document.addEventListener("visibilitychange", () => leave(false), { signal });
  }

  #button(name) {
    return this.root.querySelector(`[data-action="${name}"]`);
  }

  get #phase() {
    const isOpen = ["editing", "rating"].includes(this.#state);
    if (this.#isLeaving || this.#isSending || !isOpen) return "closed";
    if (document.hidden) return "hidden";
    if (this.#isPaused) return "paused";
    if (this.#state === "rating") return "rating";
    return this.active.isWaiting ? "waiting" : "editing";
  }

  get #isUpdated() {
    return this.article.querySelector(".changes") !== null;
  }

  get #isEditable() {
    return this.#state === "editing" && !this.#isSending && !this.#isRestoring;
  }

  /** Every slot gets the focus before a submission, so that each is both read and timed. */
  get #nextField() {
    return this.fields.find((field) => field !== this.active && !field.visited);
  }

  #update() {
    const { root, active } = this;
    this.clock.enter(active.id, this.#phase);
    if (this.#phase === "editing") active.visited = true;
    root.dataset.phase = this.#phase;
    root.classList.toggle("is-last-slot", !this.#nextField);
    showNotice(this.notices, "paused", this.#isPaused);
    this.#button("pause").setAttribute("aria-pressed", this.#isPaused);
    for (const field of this.fields) {
      field.section.classList.toggle("is-active", field === active);
      field.box.readOnly = !this.#isEditable;
    }
    this.checks.follow(active);
  }

  #fieldChanged(field, typed) {
    if (typed) [this.#isPaused, this.active] = [false, field];
    this.#update();
    if (typed) this.clock.record("input", typed);
    this.root.dataset.saving = "saving";
    this.outbox.noteChange();
    this.checks.request();
  }

  #onStatus(status) {
    this.root.dataset.saving = status;
    for (const failure of FAILURES) showNotice(this.notices, failure, status === failure);
  }

  #onAnswer(answer) {
    if (this.#isLeaving) return;
    const previous = this.#state;
    this.root.dataset.state = this.#state = answer.state;
    if (answer.update?.revision > this.outbox.revision) this.#showUpdate(answer.update);
    if (answer.state !== "editing") showNotice(this.notices, "outdated", false);
    this.#isCancelled = Boolean(answer.hold?.isCancelled);
    showNotice(this.notices, "hold", Boolean(answer.hold), answer.hold?.note);
    if (answer.refusal) showNotice(this.notices, "refusal", true, answer.refusal);
    for (const name of ["done", "skipped", "abandoned"]) {
      showNotice(this.notices, name, answer.state === name);
    }
    if (answer.state === "rating" && (previous !== "rating" || answer.refusal))
      this.ratings.begin();
    this.#update();
    if (answer.state === "editing") this.checks.request(AFTER_PAINT_MS);
  }

  #showUpdate({ revision, html }) {
    this.article.innerHTML = html;
    this.article.scrollTop = 0;
    this.outbox.revision = revision;
    this.#settlesAt = performance.now() + REACTION_MS;
    for (const field of this.fields) field.outdate();
    this.lateDrafts.watch({});
    showNotice(this.notices, "outdated");
  }

  async #send(action, extra, wantsBreak = false) {
    if (this.#isSending) return;
    for (const name of ["refusal", "clipboard"]) showNotice(this.notices, name, false);
    [this.#isSending, this.#isPaused] = [true, false];
    this.#update();
    const answer = await this.outbox.insist(action, extra);
    if (answer?.next) {
      this.#isLeaving = true;
      this.#closing.abort();
      this.goOn(answer, { isSudden: action === "submit", wantsBreak });
      return;
    }
    this.#isSending = false;
    this.#update();
    for (const key of this.#earlyKeys.splice(0)) if (this.#state === "rating") this.#onKey(key);
  }

  /** Whether these fields may be handed in. If not, the page shows why. */
  #areReady(fields) {
    if (!this.#isEditable) return false;
    if (this.#isPaused) {
      this.#togglePause(); // Back from a break, the text is read again before it is accepted.
      return false;
    }
    const faulty = fields.find((field) => field.problem);
    faulty?.refuse();
    return !faulty;
  }

  #advance() {
    if (!this.#areReady(this.#nextField ? [this.active] : this.fields)) return;
    if (this.#nextField) this.#nextField.box.focus();
    else if (performance.now() > this.#settlesAt) this.#submit();
  }

  async #submitAndCopy() {
    if (this.#isCancelled || (this.#nextField && this.#isUpdated)) {
      this.#advance(); // Nothing cancelled is copied, and after an update nothing goes out unseen.
    } else if (performance.now() > this.#settlesAt && this.#areReady(this.fields)) {
      try {
        await navigator.clipboard.writeText(this.fields.map(({ text }) => text).join("\n"));
        showNotice(this.notices, "copied");
        this.#submit({ copied: true });
      } catch {
        showNotice(this.notices, "clipboard");
      }
    }
  }

  #submit(extra) {
    this.#send("submit", {
      texts: this.fields.map(({ id, text }) => ({ edit: id, text })),
      withdrawn: this.fields.map(({ withdrawal }) => withdrawal?.id).filter(Boolean),
      ...extra,
    });
  }

  #togglePause() {
    this.#isPaused = !this.#isPaused;
    this.#update();
    if (this.#state === "editing") this.active.box.focus();
  }

  #withHelp(use) {
    if (!this.#isEditable) return;
    this.#isPaused = false;
    this.#update();
    use(this.help.get(this.active), this.active);
  }

  /** The keys of the ratings. Those that a button shows are handled for the whole site. */
  #onKey(event) {
    if (belongsToIme(event) || !isPlain(event) || event.repeat) return;
    if (this.#isSending && this.#state === "editing") this.#earlyKeys.push(event);
    if (this.#state !== "rating") return;
    const isFinishing = event.key === "Enter" && !event.target.closest("a, button");
    if (event.key === "Escape" || isFinishing) {
      event.preventDefault();
      this.#button(isFinishing ? "finish" : "skip-ratings")?.click();
    } else if (this.ratings.handle(event)) {
      event.preventDefault();
      this.#isPaused = false;
      this.#update();
    }
  }
}
