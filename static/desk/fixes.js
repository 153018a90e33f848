// The buttons that put a warning's word right. The one nearest the cursor has the shortcut.

export class Fixes {
  #report = { text: "", warnings: [] };

  /**
   * `write` gets the new `text`, the `range` of the old one that changes, and the `words` replaced.
   * `onFixed` gets the report as it stands for the new text.
   */
  constructor(field, { write, onFixed }) {
    Object.assign(this, { field, write, onFixed });
    this.list = field.section.querySelector(".warnings");
    this.template = field.section.querySelector("[data-fix-button]").content;
    this.list.addEventListener("click", ({ target }) => {
      if (target.closest(".fix")) this.#fix(target.closest("li").firstChild.textContent);
    });
    field.box.addEventListener("selectionchange", () => this.#markNearest());
  }

  /** Adds a button to each listed warning that the report has a fix for. */
  offer(report) {
    this.#report = report;
    for (const item of this.list.children) {
      const hasFix = this.#fixable.some(({ message }) => message === item.firstChild.textContent);
      if (hasFix && !item.querySelector(".fix")) item.append(this.template.cloneNode(true));
    }
    this.#markNearest();
  }

  get #fixable() {
    return this.#report.warnings.filter(({ fix }) => fix);
  }

  /** The cursor's place in code points, as spans are. */
  get #cursor() {
    return Array.from(this.field.text.slice(0, this.field.box.selectionStart)).length;
  }

  #markNearest() {
    const cursor = this.#cursor;
    const distance = ({ span: [start, end] }) => Math.max(start - cursor, cursor - end, 0);
    const [nearest] = this.#fixable.sort((a, b) => distance(a) - distance(b));
    for (const button of this.list.querySelectorAll(".fix")) {
      const message = button.parentElement.firstChild.textContent;
      button.classList.toggle("is-nearest", message === nearest?.message);
    }
  }

  /** Replaces every word that has this warning, as one step of the undo history. */
  #fix(message) {
    const { field } = this;
    if (field.box.readOnly || field.isComposing) return;
    const checked = Array.from(this.#report.text);
    // As with its mark, a span holds only while the text up to its end is unchanged.
    const holds = ({ span }) => field.text.startsWith(checked.slice(0, span[1]).join(""));
    const warnings = this.#report.warnings.filter(holds);
    const chosen = warnings.filter((warning) => warning.message === message);
    if (chosen.length === 0) return;

    const characters = Array.from(field.text);
    let cursor = this.#cursor;
    let others = warnings.filter((warning) => warning.message !== message);
    for (const { span, fix } of chosen.toReversed()) {
      const [start, end] = span;
      const added = Array.from(fix);
      const move = (at) => (at <= start ? at : Math.max(at, end) + added.length - (end - start));
      characters.splice(start, end - start, ...added);
      cursor = move(cursor);
      others = others
        .filter((other) => other.span[1] <= start || end <= other.span[0])
        .map((other) => ({ ...other, span: other.span.map(move) }));
    }
    const text = characters.join("");
    const offset = characters.slice(0, cursor).join("").length;
    const range = [chosen[0].span[0], chosen.at(-1).span[1]].map(
      (at) => checked.slice(0, at).join("").length,
    );
    this.write({ text, range, words: checked.slice(...chosen[0].span).join("") });
    field.box.setSelectionRange(offset, offset);
    // The next fix need not wait for the next check.
    this.onFixed({ ...this.#report, text, warnings: others, newWords: [] });
  }
}
