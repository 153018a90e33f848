// The sound and the notification for news, and the checkboxes that turn them on.

const TONE_HZ = 880;
const TONE_SECONDS = 0.5;
let audio;

function playSound() {
  audio ??= new AudioContext();
  const tone = new OscillatorNode(audio, { frequency: TONE_HZ });
  const volume = new GainNode(audio, { gain: 0.3 });
  const end = audio.currentTime + TONE_SECONDS;
  volume.gain.exponentialRampToValueAtTime(0.01, end);
  tone.connect(volume).connect(audio.destination);
  tone.start();
  tone.stop(end);
}

/** Leaves out a held story's headline, since a notification may show on a locked screen. */
function notify({ key, kind, label, hold }) {
  const notification = new Notification(kind, { body: hold || label, tag: key });
  notification.addEventListener("click", () => window.focus());
}

export function announce(item, memory) {
  if (memory.get("sound")) playSound();
  if (memory.get("notification") && window.Notification?.permission === "granted") notify(item);
}

export function bindAlertChoices(choices, memory) {
  const { sound, notification } = Object.fromEntries(
    [...choices.querySelectorAll("input")].map((box) => [box.name, box]),
  );
  sound.checked = memory.get("sound");
  sound.addEventListener("change", () => {
    memory.set("sound", sound.checked);
    if (sound.checked) playSound();
  });
  notification.checked =
    memory.get("notification") && window.Notification?.permission === "granted";
  notification.addEventListener("change", async () => {
    const isRefused =
      notification.checked && (await window.Notification?.requestPermission()) !== "granted";
    if (isRefused) notification.checked = false;
    choices.querySelector("[data-refused]").hidden = !isRefused;
    memory.set("notification", notification.checked);
  });
}
