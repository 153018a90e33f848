// In a study the text is covered whenever the clock is stopped, so that nobody works off the clock.
// The style sheet does that by the phase. Idleness has no phase, because the server derives it.

/** Returns the function that restarts the idle timer. Call it whenever the editor acts. */
export function watchIdleness(root) {
  let timer = null;
  return () => {
    root.classList.remove("is-idle");
    clearTimeout(timer);
    timer = setTimeout(() => root.classList.add("is-idle"), 1000 * root.dataset.coverAfter);
  };
}
