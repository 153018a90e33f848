"""What is kept out of the log and off the terminal."""

import logging
import re
from http import HTTPStatus
from typing import Any

from django.core.management.base import OutputWrapper

_ANSWERS = (HTTPStatus.REQUEST_ENTITY_TOO_LARGE, HTTPStatus.SERVICE_UNAVAILABLE)
# Control characters, line separators, and the marks that reorder what a terminal shows.
_NOT_TEXT = re.compile(r"[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069]")
_SHORT = {"\n": r"\n", "\r": r"\r", "\t": r"\t"}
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


class PlainOutput(OutputWrapper):
    """For commands, which quote the files that they read."""

    def write(self, msg: str = "", *args: Any, **kwargs: Any) -> None:  # type: ignore[override]
        super().write("\n".join(map(_escaped, msg.split("\n"))), *args, **kwargs)


def _escaped(text: str) -> str:
    """In JSON's notation, so that printed JSON keeps its meaning."""
    return _NOT_TEXT.sub(lambda found: _SHORT.get(found[0], f"\\u{ord(found[0]):04x}"), text)
