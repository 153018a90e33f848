// One slot's text box: its counter, its draft, and how it stands against the stored text.

import { count, difference, splitAtLimit } from "./counting.js";
import { decorate } from "./marks.js";
import { showNotice } from "./notices.js";
import { drawSign } from "./sign.js";

const UNPRINTABLE = /[\0-\x1f\x7f\x85\u2028\u2029]/g;
const LINE_BREAK_BETWEEN_WORDS = /(?<=\S) *[\t-\r\x85\u2028\u2029]\s*(?=\S)/g;
// As in editorapp/desk/texts.py.
const BLANK = /[\s\u115f\u1160\u200b-\u200f\u2060\u2800\u3164\uffa0]/;
const VISIBLE = /[^\s\u2800\p{Cf}\p{M}\p{Default_Ignorable_Code_Point}]/u;

export class Field {
  draft = null;
  /** Why there is no draft: "drafting", "no-worker", "failed", "none" in a study, or null. */
  draftStatus = null;
  /** The other tab's stored text, while the editor has not chosen between the two. */
  conflict = null;
  /** The text as it was when the model was asked for help, until it answers. */
  textSentForHelp = null;
  /** Spans of `text` to mark, from the latest check. */
  #marks = { text: "", spans: [] };
  #isWriting = false;
  #changeCount = 0;
  #savedCount = 0;
  #isComposing = false;
  /** The text before the current keystroke or IME composition. */
  #textBeforeInput;
  /** The stamp of the stored text that this one builds on. The server detects conflicts by it. */
  #seenStamp;
  #page;
  #onChange;

  /** A rework starts from an earlier summary, so a draft is shown beside it and never in its place. */
  constructor(section, stored, { page, isRework, onChange }) {
    this.section = section;
    this.id = Number(section.dataset.edit);
    this.limit = Number(section.dataset.limit);
    this.rule = section.dataset.rule;
    this.visited = "visited" in section.dataset;
    this.box = section.querySelector("textarea");
    this.#page = page;
    this.isRework = isRework;
    this.withdrawal = stored.withdrawal;
    this.#onChange = onChange;
    this.#loadStored(stored);
    this.#listen();
  }

  get text() {
    return this.box.value.toWellFormed();
  }

  get isUntouched() {
    const isBlank = this.text === "" && !this.withdrawal;
    return isBlank && this.#changeCount === 0 && this.#seenStamp === "" && !this.#isComposing;
  }

  get isComposing() {
    return this.#isComposing;
  }

  get awaitsDraft() {
    const isWanted = this.isUntouched || this.isRework;
    return this.draft === null && isWanted && !["failed", "none"].includes(this.draftStatus);
  }

  get isWaiting() {
    const lacksDraft = this.awaitsDraft && this.isUntouched && this.draftStatus === "drafting";
    return lacksDraft || this.textSentForHelp === this.text;
  }

  /**
   * Replaces the text as one step of the browser's undo history. It does not count as typing.
   * Undoing selects what was replaced, so a caller may give the offsets of all that differs.
   */
  write(text, [start, end] = [0, this.text.length]) {
    this.box.focus();
    if (text === this.text) return;
    const part = text.slice(start, text.length - (this.text.length - end));
    this.box.setSelectionRange(start, end);
    this.#isWriting = true;
    document.execCommand(part ? "insertText" : "delete", false, part);
    this.#isWriting = false;
    this.#setText(text);
    this.#changed();
    this.box.setSelectionRange(0, 0); // Or the next key would join the same step.
    this.box.setSelectionRange(text.length, text.length);
  }

  /** Removes blanks from both ends, since they would be counted but never published. */
  trim() {
    const characters = Array.from(this.text);
    const isKept = (character) => !BLANK.test(character);
    const kept = characters.slice(
      characters.findIndex(isKept),
      characters.findLastIndex(isKept) + 1,
    );
    if (kept.length === characters.length || this.#isComposing) return;
    this.#setText(kept.join(""));
    this.#changed();
  }

  mark(text, spans) {
    this.#marks = { text, spans };
    this.render();
  }

  /** Why this text cannot be submitted, or null. */
  get problem() {
    if (this.conflict) return "conflict";
    if (this.withdrawal && this.text === "") return null;
    if (!VISIBLE.test(this.text)) return "empty";
    return count(this.text, this.rule) > this.limit ? "over" : null;
  }

  /** What the server has not confirmed yet, or null. */
  get change() {
    if (this.#changeCount === this.#savedCount) return null;
    const stamp = `${this.#page}:${this.#changeCount}`;
    return { edit: this.id, text: this.text, stamp, seen: this.#seenStamp, draft: this.draft?.id };
  }

  /** Applies the server's answer. `sent` is the change that went with the request, if any. */
  reconcile(stored, sent, isConflict) {
    this.withdrawal = stored.withdrawal;
    if (isConflict) {
      this.conflict = stored;
    } else if (sent) {
      this.conflict = null;
      this.#savedCount = Number(sent.stamp.split(":")[1]);
      if (stored.text === sent.text) this.#seenStamp = stored.stamp;
    }
    if (!this.change && !this.#isComposing) this.#loadStored(stored);
    this.render();
  }

  /** Brings back text that a closed page could not save. */
  recover(change, stored) {
    this.#setText(change.text);
    this.#seenStamp = change.seen;
    this.conflict = stored;
    this.#changed();
  }

  offerDraft({ status, draft, reason }) {
    if (!this.awaitsDraft) return;
    this.draftStatus = draft ? null : status;
    this.reason = reason;
    if (draft) {
      if (this.isUntouched) this.#setText(draft.text);
      this.draft = draft;
      this.#changed();
    }
    this.render();
  }

  /** Drops the draft and requires another visit, because the article has a newer text. */
  markOutdated() {
    Object.assign(this, { visited: false, isRework: true, draft: null, draftStatus: null });
    this.render();
  }

  showProblem() {
    showNotice(this.section, "empty", this.problem === "empty");
    showNotice(this.section, "over", this.problem === "over");
    this.box.focus();
  }

  render() {
    const part = (name) => this.section.querySelector(`[data-${name}]`);
    const length = count(this.text, this.rule);
    const [fitting, excess] =
      length > this.limit ? splitAtLimit(this.text, this.rule, this.limit) : [this.text, ""];
    part("length").textContent = length;
    part("excess").textContent = length - this.limit;
    // Until the next check, a mark stays only where the text up to its end is unchanged.
    const checked = Array.from(this.#marks.text);
    const spans = this.#marks.spans.filter(({ end }) =>
      this.text.startsWith(checked.slice(0, end).join("")),
    );
    decorate(part("fitting"), fitting, spans);
    drawSign(this.section.querySelector(".sign"), this.text, this.rule, this.limit);
    part("overflow").textContent = excess;
    part("draft-text").textContent = this.draft?.text ?? "";
    this.section.classList.toggle("is-over", length > this.limit);
    this.section.classList.toggle("has-draft", this.draft !== null);
    this.section.classList.toggle("is-changed", this.text !== this.draft?.text);
    this.box.setAttribute("aria-invalid", length > this.limit);
    for (const status of ["drafting", "no-worker", "failed"]) {
      showNotice(
        this.section,
        status,
        this.draftStatus === status && this.isUntouched,
        this.reason,
      );
    }
    for (const problem of ["empty", "over"]) {
      if (this.problem !== problem) showNotice(this.section, problem, false);
    }
    showNotice(this.section, "fallback", Boolean(this.draft?.note), this.draft?.note);
    showNotice(this.section, "withdrawn", Boolean(this.withdrawal), this.withdrawal?.note);
    showNotice(this.section, "conflict", this.conflict !== null, this.conflict?.text);
  }

  #listen() {
    const { box, section } = this;
    box.addEventListener("compositionstart", () => (this.#isComposing = true));
    box.addEventListener("compositionend", () => {
      this.#isComposing = false;
      this.#onInput();
    });
    box.addEventListener("input", () => {
      if (!this.#isWriting) this.#onInput();
    });
    box.addEventListener("beforeinput", (event) => {
      // A summary is one line, so Enter types nothing and pasted lines are joined.
      if (event.inputType === "insertLineBreak") event.preventDefault();
      if (event.isComposing || !event.data?.match(UNPRINTABLE)) return;
      event.preventDefault();
      const isEnglish = box.matches(":lang(en)");
      const text = isEnglish ? event.data.replace(LINE_BREAK_BETWEEN_WORDS, " ") : event.data;
      // The only way to insert text that keeps the browser's undo history.
      document.execCommand("insertText", false, text.replace(UNPRINTABLE, ""));
    });
    section
      .querySelector("[data-keep-mine]")
      .addEventListener("click", () => this.#resolveConflict(this.text));
    section
      .querySelector("[data-take-theirs]")
      .addEventListener("click", () => this.#resolveConflict(this.conflict.text));
  }

  // Only the confirmed text of an IME composition counts as inserted characters.
  #onInput() {
    const counts = this.#isComposing ? {} : difference(this.#textBeforeInput, this.text);
    if (!this.#isComposing) this.#textBeforeInput = this.text;
    this.#changed(counts);
  }

  #resolveConflict(text) {
    this.#seenStamp = this.conflict.stamp;
    this.conflict = null;
    this.#setText(text);
    this.#changed();
    this.box.focus();
  }

  #changed(typed = null) {
    this.#changeCount += 1;
    this.render();
    this.#onChange(this, typed);
  }

  #loadStored(stored) {
    this.#setText(stored.text);
    this.#seenStamp = stored.stamp;
    this.draft = stored.draft;
  }

  #setText(text) {
    if (this.box.value !== text) this.box.value = text;
    this.#textBeforeInput = text;
  }
}
