"""When a failing server may be asked again: a circuit breaker, which all threads share."""

import threading
from math import inf
from time import monotonic

from summarizer.backends.fallback import Fallback

TRANSIENT = (Fallback.UNREACHABLE, Fallback.RATE_LIMITED, Fallback.SERVER_ERROR)
"""Faults that are worth another request."""
RETRY_SECONDS = 0.5
MIN_PAUSE, MAX_PAUSE = 30, 300
"""Seconds without requests after an outage. They double while it lasts."""
_MAX_RETRY_AFTER = 3600


class Health:
    def __init__(self, max_failures: int) -> None:
        """`max_failures` transient faults in a row count as an outage."""
        self._max_failures = max_failures
        self._lock = threading.Lock()
        self._failures, self._pause = 0, MIN_PAUSE
        self._answered_at = self._retry_at = self._paused_until = -inf
        self.fault = Fallback.TIMEOUT
        """The latest fault."""

    def delay(self) -> float:
        """Return the seconds to wait before a request, or infinity during an outage."""
        now = monotonic()
        return inf if now < self._paused_until else max(0, self._retry_at - now)

    @property
    def has_answered_lately(self) -> bool:
        return monotonic() - self._answered_at < MIN_PAUSE

    def record_answer(self) -> None:
        with self._lock:
            self._failures, self._pause, self._answered_at = 0, MIN_PAUSE, monotonic()

    def record_fault(self, fault: Fallback, retry_after: float = 0) -> None:
        with self._lock:
            now, self.fault = monotonic(), fault
            self._failures += 1
            wait = min(max(RETRY_SECONDS, retry_after), _MAX_RETRY_AFTER)
            self._retry_at = max(self._retry_at, now + wait)
            is_outage = fault not in TRANSIENT or self._failures >= self._max_failures
            if is_outage and now >= self._paused_until:
                self._paused_until = now + self._pause
                self._pause = min(2 * self._pause, MAX_PAUSE)
