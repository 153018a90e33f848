// Choosing or dropping files. Those over a limit are refused before a byte is sent.

const form = document.querySelector("form.drop");
const input = form.querySelector("[type=file]");
const refusal = form.querySelector("[role=alert]");
const status = form.querySelector("[role=status]");
const hasFiles = (event) => event.dataTransfer.types.includes("Files");

function problem() {
  const { megabytes, maxFiles, tooLarge, tooMany } = form.dataset;
  const bytes = [...input.files].reduce((sum, file) => sum + file.size, 0);
  if (input.files.length > Number(maxFiles)) return tooMany;
  return bytes > Number(megabytes) * 2 ** 20 ? tooLarge : "";
}

function check() {
  refusal.textContent = problem();
  refusal.hidden = !refusal.textContent;
  return refusal.hidden;
}

input.addEventListener("change", check);
form.addEventListener("submit", (event) => {
  if (check()) status.textContent = form.dataset.sending;
  else event.preventDefault();
});
addEventListener("pageshow", () => (status.textContent = ""));
addEventListener("dragover", (event) => {
  if (!hasFiles(event)) return;
  event.preventDefault();
  form.classList.add("over");
});
addEventListener("dragleave", () => form.classList.remove("over"));
addEventListener("drop", (event) => {
  if (!hasFiles(event)) return;
  event.preventDefault();
  form.classList.remove("over");
  input.files = event.dataTransfer.files;
  form.requestSubmit();
});
