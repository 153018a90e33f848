"""What is kept out of the log."""

import logging
from http import HTTPStatus


class OnlyUnexpected(logging.Filter):
    """Drops the health check's 503, which is an answer and not a fault."""

    def filter(self, record: logging.LogRecord) -> bool:
        return getattr(record, "status_code", None) != HTTPStatus.SERVICE_UNAVAILABLE
