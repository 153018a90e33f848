// The model's help with one field: asking for it, taking it, and undoing it.

import { post } from "../http.js";
import { belongsToIme } from "../keys.js";
import { count } from "./counting.js";
import { showNotice } from "./notices.js";

export class Help {
  /** The text before each replacement that has not been undone. */
  #undoStack = [];
  #latestRequest = 0;

  /** `onWait` is called when waiting starts or ends, and `record` with "help" or "undo". */
  constructor(field, { address, revision, onWait, record }) {
    Object.assign(this, { field, address, revision, onWait, record });
    const { section, box } = field;
    this.offers = section.querySelector(".offers");
    this.keepForm = section.querySelector(".keep");
    this.words = this.keepForm.querySelector("input");

    section
      .querySelector("[data-close-offers]")
      .addEventListener("click", () => this.#returnToBox());
    this.keepForm.addEventListener("submit", (event) => {
      event.preventDefault();
      this.#askToKeep();
    });
    this.words.addEventListener("keydown", (event) => {
      if (event.key === "Escape" && !belongsToIme(event)) this.#returnToBox();
    });
    box.addEventListener("input", ({ inputType }) => {
      this.#hideAll();
      if (inputType === "historyUndo" && field.text === this.#undoStack.at(-1)?.before)
        this.#popUndo();
    });
  }

  alternatives() {
    this.#ask("alternatives");
  }

  finish() {
    this.#ask("finish", { text: this.field.text.slice(0, this.field.box.selectionStart) });
  }

  shorten() {
    const { text, rule, limit } = this.field;
    if (count(text, rule) > limit) this.#ask("shorten");
    else this.#showMessage("fits");
  }

  /** Asks for a draft with the selected words. If none are selected, it prompts for them. */
  keep() {
    const { box } = this.field;
    const selection = getSelection();
    const isInArticle =
      !selection.isCollapsed && selection.anchorNode.parentElement.closest("article");
    const own = box.value.slice(box.selectionStart, box.selectionEnd);
    const selected = (isInArticle ? selection.toString() : own).replace(/\s+/g, " ").trim();
    this.#hideAll();
    this.keepForm.hidden = false;
    if (selected) {
      this.words.value = selected;
      this.#askToKeep();
    } else {
      this.words.focus();
      this.words.select();
    }
  }

  undo() {
    if (this.#undoStack.length === 0) {
      this.#showMessage("undo");
      return;
    }
    this.field.write(this.#undoStack.at(-1).before);
    this.#popUndo();
  }

  /** Puts a text in the box, so that `undo` brings back what was there. */
  apply(text, isHelp = true, range = undefined) {
    const before = this.field.text;
    this.#hideAll();
    this.field.write(text, range);
    if (text === before) return;
    this.#undoStack.push({ before, isHelp });
    if (isHelp) this.record("help");
  }

  /** Drops what the model has offered or is still working on, which was for an earlier text. */
  discard() {
    this.#latestRequest += 1;
    const hadFocus = this.offers.contains(document.activeElement);
    this.#hideAll();
    this.#setWaiting(null);
    if (hadFocus) this.field.box.focus();
  }

  #popUndo() {
    if (this.#undoStack.pop().isHelp) this.record("undo");
  }

  #askToKeep() {
    const words = this.words.value.split(/[\s、]+|[,，](?![0-9０-９]{3})/).filter(Boolean);
    if (words.length > 0) this.#ask("keep", { words });
  }

  async #ask(kind, details = {}) {
    const { field, address } = this;
    const number = ++this.#latestRequest;
    const { text } = field;
    this.#returnToBox();
    this.#setWaiting(text);
    const request = { revision: this.revision(), edit: field.id, kind, text, ...details };
    let { answer } = await post(`${address}help/`, request);
    while (answer?.status === "waiting" && number === this.#latestRequest) {
      ({ answer } = await post(`${address}help/${answer.id}/`, {}));
    }
    if (number !== this.#latestRequest) return;
    this.#setWaiting(null);
    if (field.box.readOnly || !field.box.isConnected) return;
    // An editor who has gone on typing is offered the answer, never overwritten or interrupted.
    const isUnchanged = field.text === text && document.activeElement === field.box;
    if (answer?.status === "no-model") this.#showMessage("no-model", answer.reason);
    else if (answer?.status !== "done")
      this.#showMessage(answer?.status === "no-worker" ? "no-worker" : "failed");
    else if (answer.texts.length === 0) this.#showMessage(kind);
    else if (kind === "alternatives" || !isUnchanged) this.#offer(answer.texts, isUnchanged);
    else if (answer.texts[0] === text) this.#showMessage("same");
    else this.apply(answer.texts[0]);
  }

  #offer(texts, takesFocus) {
    const buttons = texts.map((text, index) => {
      const part = (tag, textContent) =>
        Object.assign(document.createElement(tag), { textContent });
      const button = document.createElement("button");
      button.append(
        part("kbd", index + 1),
        part("span", text),
        part("small", count(text, this.field.rule)),
      );
      button.addEventListener("click", () => this.field.box.readOnly || this.apply(text));
      return button;
    });
    this.offers.querySelector("[data-offers]").replaceChildren(...buttons);
    this.offers.hidden = false;
    if (!takesFocus) return;
    buttons[0].focus();
    this.offers.scrollIntoView({ block: "nearest" });
  }

  #setWaiting(text) {
    this.field.textSentForHelp = text;
    this.field.section.classList.toggle("is-asking", text !== null);
    this.onWait();
  }

  #showMessage(name, detail) {
    this.#hideAll();
    showNotice(this.field.section, `help-${name}`, true, detail);
    if (!document.activeElement.matches("textarea")) this.field.box.focus();
  }

  #returnToBox() {
    this.#hideAll();
    this.field.box.focus();
  }

  #hideAll() {
    const notices = this.field.section.querySelectorAll('[data-notice^="help-"]');
    for (const element of [this.offers, this.keepForm, ...notices]) element.hidden = true;
  }
}
