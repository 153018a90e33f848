// A worker, because a hidden tab's own timers may be slowed to one a minute.

const INTERVAL_MS = 2000;

setInterval(() => postMessage(null), INTERVAL_MS);
