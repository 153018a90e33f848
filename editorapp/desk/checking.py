"""The checks of a summary, with the newsroom's word list and in the editor's language."""

import re
from functools import lru_cache
from typing import Any

from django.utils.translation import gettext_lazy as _

from editorapp.articles.models import Revision
from editorapp.desk.models import Preferences
from editorapp.drafting.models import Slot
from summarizer.checks.charset import Charset
from summarizer.checks.checker import Checker
from summarizer.checks.findings import Finding, Kind
from summarizer.checks.wordlist import WordList
from summarizer.text.language import Language

_MESSAGES = {
    Kind.NUMBER: _("“%(word)s” does not match the article’s numbers."),
    Kind.NAME: _("“%(word)s” is not in the article."),
    Kind.NEGATION: _("“%(word)s”: the article denies it (“%(instead)s”)."),
    Kind.HEDGE: _("“%(word)s” is stated as fact. The article says “%(instead)s”."),
    Kind.CHARACTER: _("“%(word)s” is not in JIS X 0208, so a sign may not show it."),
    Kind.SPELLING: _("“%(word)s”: the house spelling is “%(instead)s”."),
}
_NEAR_MISS = _("“%(word)s” is not in the article, which has “%(instead)s”.")

_checker = lru_cache(maxsize=64)(Checker)


def word_groups(text: str) -> list[list[str]]:
    """The words of each line, parted by commas or tabs. A blank line gives an empty group."""
    lines = (re.split("[,，、\t]", line) for line in text.splitlines())
    return [[word.strip() for word in line if word.strip()] for line in lines]


@lru_cache(maxsize=1)
def _word_list(*texts: str) -> WordList:
    return WordList(*([group for group in word_groups(text) if group] for text in texts))


def check(revision: Revision, slot: Slot, text: str) -> dict[str, Any]:
    """Spans count code points: passages in `Revision.content.text`, the others in `text`."""
    preferences = Preferences.current()
    words = _word_list(preferences.equivalents, preferences.spellings)
    charset = Charset(slot.charset) if slot.charset else None
    report = _checker(revision.content, Language(slot.language)).check(text, words, charset)
    return {
        "warnings": [
            {"span": finding.span, "message": _message(finding, text)}
            for finding in report.findings
        ],
        "newWords": report.new_words,
        "passages": report.passages,
    }


def _message(finding: Finding, text: str) -> str:
    kind, (start, end), instead = finding
    message = _NEAR_MISS if kind == Kind.NAME and instead else _MESSAGES[kind]
    return message % {"word": text[start:end], "instead": instead}
