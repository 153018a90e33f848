// The desk page: edit each slot, submit, rate, and go on to the next article.

import { Clock } from "./clock.js";
import { Field } from "./field.js";
import { showNotice } from "./notices.js";
import { csrfToken, Outbox, pause } from "./outbox.js";
import { Ratings } from "./ratings.js";

const POLL_MS = 400;
const FAILURES = ["offline", "signed-out", "gone"];

const root = document.getElementById("desk");
const article = root.querySelector("article");
const notices = document.getElementById("notices");
const button = (name) => root.querySelector(`[data-action="${name}"]`);
const initial = JSON.parse(document.getElementById("state").textContent);

let state = null;
let isPaused = false;
let isSending = false;
let isLeaving = false;
let isRestoring = false;
/** Keys meant for the ratings, pressed before the server had taken the submission. */
const earlyKeys = [];

const clock = new Clock(() => outbox.noteChange());
const fields = [...root.querySelectorAll("[data-edit]")].map(
  (section) => new Field(section, initial.edits[section.dataset.edit], clock.page, fieldChanged),
);
const { address, editor } = root.dataset;
const outbox = new Outbox({ address, editor, clock, fields, onAnswer, onStatus });
const ratings = new Ratings(root, button("finish"));
let active = fields[0];

function phase() {
  if (isLeaving || isSending || !["editing", "rating"].includes(state)) return "closed";
  if (document.hidden) return "hidden";
  if (isPaused) return "paused";
  if (state === "rating") return "rating";
  return active.awaitsDraft && active.draftStatus === "drafting" ? "waiting" : "editing";
}

function update() {
  clock.enter(active.id, phase());
  if (phase() === "editing") active.visited = true;
  root.dataset.phase = phase();
  root.classList.toggle("is-last-slot", nextField() === undefined);
  showNotice(notices, "paused", isPaused);
  button("pause").setAttribute("aria-pressed", isPaused);
  for (const field of fields) {
    field.section.classList.toggle("is-active", field === active);
    field.box.readOnly = state !== "editing" || isSending || isRestoring;
  }
}

/** Every slot gets the focus before a submission, so that each is both read and timed. */
function nextField() {
  return fields.find((field) => field !== active && !field.visited);
}

function fieldChanged(field, typed) {
  if (typed) [isPaused, active] = [false, field];
  update();
  if (typed) clock.record("input", typed);
  root.dataset.saving = "saving";
  outbox.noteChange();
}

function onStatus(status) {
  root.dataset.saving = status;
  for (const failure of FAILURES) showNotice(notices, failure, status === failure);
}

function onAnswer(answer) {
  const previous = state;
  root.dataset.state = state = answer.state;
  showNotice(notices, "outdated", answer.outdated && state === "editing");
  if (answer.refusal) showNotice(notices, "refusal", true, answer.refusal);
  for (const name of ["done", "skipped", "abandoned"]) {
    showNotice(notices, name, state === name && !answer.next);
  }
  if (state === "rating" && previous !== "rating") ratings.begin();
  update();
}

async function send(action, extra) {
  if (isSending) return;
  showNotice(notices, "refusal", false);
  [isSending, isPaused] = [true, false];
  update();
  const answer = await outbox.insist(action, extra);
  if (answer?.next) {
    location.replace(answer.next);
    return;
  }
  isSending = false;
  update();
  for (const key of earlyKeys.splice(0)) if (state === "rating") onKey(key);
}

function advance() {
  if (state !== "editing" || isRestoring) return;
  if (isPaused) {
    actions.pause(); // Back from a break, the text is read again before it is accepted.
    return;
  }
  const faulty = (nextField() ? [active] : fields).find((field) => field.problem);
  if (faulty) faulty.refuse();
  else if (nextField()) nextField().box.focus();
  else send("submit", { texts: fields.map(({ id, text }) => ({ edit: id, text })) });
}

const actions = {
  advance,
  finish: () => send("rate", { ratings: ratings.given }),
  "skip-ratings": () => send("rate"),
  skip: () => confirm(button("skip").dataset.question) && send("skip"),
  pause() {
    isPaused = !isPaused;
    update();
    if (state === "editing") active.box.focus();
  },
};

/** The action for a key, if it has one. */
function shortcut(event) {
  if (event.altKey) return event.code === "KeyP" && !event.ctrlKey ? "pause" : null;
  if (event.ctrlKey || event.metaKey) return event.key === "Enter" ? "advance" : null;
  if (state !== "rating") return null;
  if (event.key === "Escape") return "skip-ratings";
  return event.key === "Enter" && !event.target.closest("a, button") ? "finish" : null;
}

function onKey(event) {
  // Safari reports the Enter that confirms a conversion after compositionend, as key code 229.
  if (event.isComposing || event.keyCode === 229) return;
  const name = shortcut(event);
  const isPlain = !(event.ctrlKey || event.metaKey || event.altKey);
  if (["PageDown", "PageUp"].includes(event.key) && isPlain) {
    event.preventDefault(); // The focus stays, so that reading is timed for the slot in hand.
    article.scrollBy(0, (event.key === "PageUp" ? -0.85 : 0.85) * article.clientHeight);
  } else if (isSending && state === "editing" && isPlain) {
    earlyKeys.push(event);
  } else if (name) {
    event.preventDefault();
    if (!event.repeat) actions[name]();
  } else if (state === "rating" && isPlain && !event.repeat && ratings.handle(event)) {
    event.preventDefault();
    isPaused = false;
    update();
  }
}

async function awaitDrafts(statuses) {
  for (const field of fields) if (statuses[field.id]) field.offerDraft(statuses[field.id]);
  update();
  if (state !== "editing" || !fields.some((field) => field.awaitsDraft)) return;
  await pause(POLL_MS);
  const response = fetch(`${address}drafts/`).then((found) => found.json());
  awaitDrafts(await response.catch(() => ({})));
}

for (const [name, action] of Object.entries(actions))
  button(name).addEventListener("click", action);
for (const field of fields) {
  field.render();
  field.box.setSelectionRange(field.box.value.length, field.box.value.length);
  field.section.addEventListener("focusin", () => {
    if (field !== active) isPaused = false;
    active = field;
    update();
  });
}
addEventListener("keydown", onKey);
addEventListener("formdata", ({ formData }) => formData.set("csrfmiddlewaretoken", csrfToken()));
document.addEventListener("visibilitychange", () => {
  update();
  if (document.hidden) outbox.sendAtOnce();
});
addEventListener("pagehide", () => {
  isLeaving = true;
  update();
  outbox.sendAtOnce();
});
addEventListener("pageshow", (event) => event.persisted && location.reload());

isRestoring = outbox.hasLeftoverText;
if (!isRestoring) for (const field of fields) field.offerDraft(initial.drafts[field.id] ?? {});
onAnswer(initial);
if (state === "editing") active.box.focus();
await outbox.deliverLeftovers();
isRestoring = false;
awaitDrafts(initial.drafts);
