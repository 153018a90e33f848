"""What is kept out of the log."""

import logging
import re
from http import HTTPStatus

_ANSWERS = (HTTPStatus.REQUEST_ENTITY_TOO_LARGE, HTTPStatus.SERVICE_UNAVAILABLE)
# Control characters, line separators, and the marks that reorder what a terminal shows.
_NOT_TEXT = re.compile(r"[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069]")
_TOKEN = re.compile(r"((?:\?|&|%3F|%26)token(?:=|%3D))[^&\s'\"]+", re.IGNORECASE)


class OnlyUnexpected(logging.Filter):
    """Drops the health check's 503 and a body's 413, which are answers and not faults."""

    def filter(self, record: logging.LogRecord) -> bool:
        return getattr(record, "status_code", None) not in _ANSWERS


class PlainText(logging.Formatter):
    """An error may quote an article or an address. That must not pass for an entry of its own,
    steer a terminal, or give away a token."""

    def __init__(self) -> None:
        super().__init__("%(asctime)s %(levelname)s %(name)s: %(message)s")

    def formatMessage(self, record: logging.LogRecord) -> str:  # noqa: N802
        return _escaped(super().formatMessage(record))

    def format(self, record: logging.LogRecord) -> str:
        """A traceback keeps its lines, indented under the entry."""
        lines = super().format(record).split("\n")
        return _TOKEN.sub(r"\1[hidden]", "\n    ".join(map(_escaped, lines)))


def _escaped(text: str) -> str:
    return _NOT_TEXT.sub(lambda found: found[0].encode("unicode_escape").decode(), text)
