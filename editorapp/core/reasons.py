"""Messages that a worker stores and a page shows later, to a reader of any language."""

from django.conf import settings
from django.utils import translation
from django.utils.text import Truncator

Reason = str | dict[str, str]
"""By language, or one text if it is the same in all."""

_MAX_LINES = 100
_MAX_LINE_LENGTH = 1000


def in_every_language(message: object) -> Reason:
    texts = {}
    for language, _name in settings.LANGUAGES:
        with translation.override(language):
            texts[language] = _sanitize(str(message))
    return texts if len(set(texts.values())) > 1 else texts[settings.LANGUAGE_CODE]


def in_language(reason: Reason, language: str) -> str:
    if isinstance(reason, str):
        return reason
    return reason.get(language) or reason[settings.LANGUAGE_CODE]


def _sanitize(message: str) -> str:
    """Make a reader's message fit to store: it may quote a NUL, which PostgreSQL refuses."""
    lines = [Truncator(line).chars(_MAX_LINE_LENGTH) for line in message.split("\n")]
    short = "\n".join(lines if len(lines) <= _MAX_LINES else [*lines[:_MAX_LINES], "…"])
    return short.replace("\0", "\ufffd").encode(errors="replace").decode()
