"""The checks of a summary, with the newsroom's word list and in the editor's language."""

import re
from difflib import SequenceMatcher
from functools import lru_cache
from typing import Any

from django.utils.translation import gettext_lazy as _

from editorapp.articles.models import Revision
from editorapp.desk.models import MeaningCheck, Preferences
from editorapp.drafting.models import Slot
from editorapp.drafting.remote_verifier import findings_from_json
from summarizer.checks.charset import Charset
from summarizer.checks.checker import Checker
from summarizer.checks.findings import Finding, Kind
from summarizer.checks.wordlist import WordList
from summarizer.text.house_style import HouseStyle, Width
from summarizer.text.language import Language
from summarizer.text.words import fold

_MESSAGES = {
    Kind.NUMBER: _("“%(word)s” does not match the article’s numbers."),
    Kind.NAME: _("“%(word)s” is not in the article."),
    Kind.NEGATION: _("“%(word)s”: the article denies it (“%(instead)s”)."),
    Kind.HEDGE: _("“%(word)s” is stated as fact. The article says “%(instead)s”."),
    Kind.CHARACTER: _("“%(word)s” is not in JIS X 0208, so a sign may not show it."),
    Kind.SPELLING: _("“%(word)s”: the house spelling is “%(instead)s”."),
    Kind.MEANING: _("“%(word)s”: this may not be what the article says."),
    Kind.GRAMMAR: _("“%(word)s”: the wording may be broken here."),
}
_COMPARE_MESSAGE = _("Compare: “%(passage)s”")
_EXCERPT_LENGTH = 60
_NEAR_MISS_MESSAGE = _("“%(word)s” is not in the article, which has “%(instead)s”.")
_WIDTH_MESSAGE = _("“%(word)s” has the wrong width. Write “%(instead)s”.")

_checker = lru_cache(maxsize=64)(Checker)


def word_groups(text: str) -> list[list[str]]:
    """Split each line into words, at commas or tabs. A blank line gives an empty group."""
    lines = (re.split("[,，、\t]", line) for line in text.splitlines())
    return [[word.strip() for word in line if word.strip()] for line in lines]


def word_list() -> WordList:
    preferences = Preferences.current()
    return _word_list(preferences.equivalents, preferences.spellings)


@lru_cache(maxsize=1)
def _word_list(equivalents: str, spellings: str) -> WordList:
    return WordList(
        [group for group in word_groups(equivalents) if group],
        [group for group in word_groups(spellings) if group],
    )


def check(revision: Revision, slot: Slot, text: str) -> dict[str, Any]:
    """Return the warnings and highlights for a text.

    Spans count code points: passages in `Revision.content.text`, the others in `text`.
    """
    words, language, width = word_list(), Language(slot.language), Width(slot.width)
    charset = Charset(slot.charset) if slot.charset else None
    report = _checker(revision.content, language).check(text, words, charset, width)
    style = words.style(language, width)
    return {
        "warnings": [_warning(finding, text, style) for finding in report.findings],
        "newWords": report.new_words,
        "passages": report.passages,
    }


def _warning(finding: Finding, text: str, style: HouseStyle) -> dict[str, Any]:
    """Return a warning for the page. Its `fix`, if it has one, is what to write in its span."""
    warning: dict[str, Any] = {"span": finding.span, "message": _message(finding, text)}
    if finding.kind in (Kind.SPELLING, Kind.NAME) and finding.instead:
        warning["fix"] = style.in_width(finding.instead)
    return warning


def meaning_report(check: MeaningCheck, revision: Revision) -> dict[str, Any]:
    """Return the verifier's warnings. `evidence` has their passages, as spans of the article."""
    article = revision.content.text
    warnings, evidence = [], []
    for finding in findings_from_json(check.findings):
        message = _message(finding, check.text)
        if finding.kind == Kind.MEANING and finding.instead:
            quoted = _excerpt(finding.instead, check.text[slice(*finding.span)])
            message = f"{message} {_COMPARE_MESSAGE % {'passage': quoted}}"
            if (start := article.rfind(finding.instead)) >= 0:
                evidence.append((start, start + len(finding.instead)))
        warnings.append({"span": finding.span, "message": message})
    return {"warnings": warnings, "evidence": evidence}


def _excerpt(passage: str, words: str) -> str:
    """Return the stretch around the words, or else the end, where Japanese says what happened."""
    matcher = SequenceMatcher(None, passage, words, autojunk=False)
    position, _, size = matcher.find_longest_match()
    last_start = max(0, len(passage) - _EXCERPT_LENGTH)
    start = min(last_start, max(0, position - _EXCERPT_LENGTH // 2)) if size > 1 else last_start
    before = "…" if start else ""
    after = "…" if start < last_start else ""
    return before + passage[start : start + _EXCERPT_LENGTH] + after


def _message(finding: Finding, text: str) -> str:
    kind, (start, end), instead = finding
    message = _NEAR_MISS_MESSAGE if kind == Kind.NAME and instead else _MESSAGES[kind]
    if kind == Kind.SPELLING and fold(instead) == fold(text[start:end]):
        message = _WIDTH_MESSAGE
    return message % {"word": text[start:end], "instead": instead}
