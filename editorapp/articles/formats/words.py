"""Reading and quoting the words that senders write."""

import json
import re
import unicodedata

from editorapp.articles.incoming import MAX_VERSION

_MAX_WORD_LENGTH = 200


def fold(word: str) -> str:
    """Return the word without differences of case, width or surrounding space."""
    return unicodedata.normalize("NFKC", word[:_MAX_WORD_LENGTH]).strip().lower()


def code_of(term: str) -> str:
    """Return the last part of a QCode or a URI: `usable` for `stat:usable`."""
    return re.split("[:/#]", fold(term))[-1]


def parse_whole_number(text: str) -> int | None:
    found = re.fullmatch(r"([0-9]{1,19})(?:\.0+)?", fold(text))
    return int(found[1]) if found and int(found[1]) <= MAX_VERSION else None


def quote(text: str) -> str:
    """Return the text in quotation marks, fit for a message of one line."""
    shown = json.dumps(text[:_MAX_WORD_LENGTH], ensure_ascii=False)
    return "".join(char if char.isprintable() or char == "\u3000" else "\ufffd" for char in shown)
