"""Keeping control characters, tokens and false alarms out of the log and the terminal."""

import json
import logging
import re
from http import HTTPStatus
from typing import Any

from django.core.management.base import OutputWrapper

_EXPECTED_STATUSES = (HTTPStatus.REQUEST_ENTITY_TOO_LARGE, HTTPStatus.SERVICE_UNAVAILABLE)
# Control characters, line separators, and the marks that reorder what a terminal shows.
_UNSAFE = re.compile(r"[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069]")
_TOKEN = re.compile(r"((?:\?|&|%3F|%26)token(?:=|%3D))[^&\s'\"]+", re.IGNORECASE)


class UnexpectedStatusFilter(logging.Filter):
    """Drops the health check's 503 and a body's 413, which are answers and not faults."""

    def filter(self, record: logging.LogRecord) -> bool:
        return getattr(record, "status_code", None) not in _EXPECTED_STATUSES


class SafeFormatter(logging.Formatter):
    """Escapes control characters and hides tokens, since an error may quote articles and URLs."""

    def __init__(self) -> None:
        super().__init__("%(asctime)s %(levelname)s %(name)s: %(message)s")

    def formatMessage(self, record: logging.LogRecord) -> str:  # noqa: N802
        return _escape(super().formatMessage(record))

    def format(self, record: logging.LogRecord) -> str:
        """Indent a traceback's lines, so that none of them can pass for an entry of its own."""
        lines = super().format(record).split("\n")
        return _TOKEN.sub(r"\1[hidden]", "\n    ".join(map(_escape, lines)))


class SafeOutput(OutputWrapper):
    """Escapes control characters in a command's output, which may quote the files that it read."""

    def write(self, msg: str = "", *args: Any, **kwargs: Any) -> None:  # type: ignore[override]
        super().write("\n".join(map(_escape, msg.split("\n"))), *args, **kwargs)


def _escape(text: str) -> str:
    """Escape unsafe characters in JSON's notation, so that printed JSON keeps its meaning."""
    return _UNSAFE.sub(lambda match: json.dumps(match[0]).strip('"'), text)
