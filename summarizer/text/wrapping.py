"""What language models put around a summary: quotation marks, and a headline's full stop."""

import re

from summarizer.text import english
from summarizer.text.form import Form
from summarizer.text.language import Language

_QUOTES = ("「」", "『』", "“”", "‘’", '""', "''", "``", "＂＂")


def unwrapped(text: str, form: Form, language: Language, prefix: str = "") -> str:
    """Return the bare summary. Marks stay if the editor's `prefix` opens with them."""
    text = _unquoted(text, prefix)
    if form == Form.HEADLINE:
        text = _unquoted(_without_full_stop(text, language), prefix)
    return text


def _unquoted(text: str, prefix: str) -> str:
    """Take off marks that enclose the whole text. Those of `「A」と「B」` do not."""
    for opening, closing in map(tuple, _QUOTES):
        if len(text) > 1 and text[0] == opening and text[-1] == closing and prefix[:1] != opening:
            inner = re.sub(r"(?<=[A-Za-z])['’](?=[A-Za-z])", "", text[1:-1])
            if closing not in inner or 0 <= inner.find(opening) < inner.find(closing):
                return _unquoted(text[1:-1].strip(), prefix)
    return text


def _without_full_stop(headline: str, language: Language) -> str:
    if language == Language.JAPANESE:
        return headline.removesuffix("。")
    is_stop = headline.endswith(".") and english.split(headline)[-1].tag == english.STOP
    return headline[:-1] if is_stop else headline
