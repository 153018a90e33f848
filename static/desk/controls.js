// The desk's buttons, and its keys while rating. keys.js handles the shortcuts that buttons show.

import { belongsToIme, hasModifier } from "../keys.js";
import { handoverDialog } from "./handover.js";
import { skipDialog } from "./skip.js";

/** Connects the buttons that have a `data-action` or a `data-help`. */
export function bindButtons(desk) {
  const withHelp = (use) => {
    if (!desk.isEditable) return;
    desk.resume();
    use(desk.help.get(desk.active), desk.active);
  };
  const actions = {
    advance: () => desk.submitter.advance(),
    copy: () => desk.submitter.submitAndCopy(),
    finish: () => desk.send("rate", { ratings: desk.ratings.given }),
    "skip-ratings": () => desk.send("rate"),
    skip: skipDialog(desk.root.querySelector("dialog"), (why) => desk.send("skip", why)),
    "hand-over": handoverDialog(desk.root.querySelector("#handover"), (details) =>
      desk.leave("hand-over", details),
    ),
    cancel: () => {
      const isChanged = desk.fields.some(({ id, text }) => text !== desk.initial.edits[id].text);
      const hasWork = isChanged || desk.initial.isBegun;
      if (!hasWork || confirm(desk.button("cancel").dataset.question)) desk.send("cancel");
    },
    pause: () => desk.togglePause(),
    "use-draft": () => withHelp((help, { draft }) => draft && help.apply(draft.text, false)),
  };
  desk.root.addEventListener("click", ({ target }) => {
    const { action, help: kind } = target.closest("button")?.dataset ?? {};
    if (action) actions[action]();
    if (kind) withHelp((help) => help[kind]());
  });
}

export class RatingKeys {
  /** Keys meant for the ratings, pressed before the server had accepted the submission. */
  #queued = [];

  constructor(desk) {
    this.desk = desk;
  }

  handle(event) {
    const { desk } = this;
    if (belongsToIme(event) || hasModifier(event) || event.repeat) return;
    if (desk.isSending && desk.state === "editing") this.#queued.push(event);
    if (desk.state !== "rating") return;
    const isFinishing = event.key === "Enter" && !event.target.closest("a, button");
    if (event.key === "Escape" || isFinishing) {
      event.preventDefault();
      desk.button(isFinishing ? "finish" : "skip-ratings")?.click();
    } else if (desk.ratings.handleKey(event)) {
      event.preventDefault();
      desk.resume();
    }
  }

  replayQueued() {
    for (const event of this.#queued.splice(0)) {
      if (this.desk.state === "rating") this.handle(event);
    }
  }
}
