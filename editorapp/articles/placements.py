"""Where a story stands on its publisher's site: its link and its section."""

import re
from urllib.parse import urlsplit

from editorapp.articles.models import MAX_SECTION_LENGTH, MAX_URL_LENGTH

_UNPRINTABLE = re.compile(r"[\x00-\x1f\x7f-\x9f\ud800-\udfff\ufffe\uffff]")


def parse_link(*texts: str) -> str | None:
    """Return the first of the texts that is an http or https address, with no password in it."""
    return next(filter(_is_link, map(str.strip, texts)), None)


def parse_section(*texts: str) -> str | None:
    """Return the first of the texts that can be a section's name, on one line."""
    names = (" ".join(text.split()) for text in texts)
    return next(filter(_is_section, names), None)


def _is_link(text: str) -> bool:
    if len(text) > MAX_URL_LENGTH or _UNPRINTABLE.search(text) or re.search(r"[\s\\]", text):
        return False
    try:
        parts = urlsplit(text)
        has_host = bool(parts.hostname) and parts.port != 0
    except ValueError:
        return False
    return parts.scheme in ("http", "https") and has_host and "@" not in parts.netloc


def _is_section(name: str) -> bool:
    return 0 < len(name) <= MAX_SECTION_LENGTH and not _UNPRINTABLE.search(name)
