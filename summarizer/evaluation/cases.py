"""Summaries, each with its article and what was asked of it."""

from collections import defaultdict
from collections.abc import Sequence
from math import ceil
from typing import NamedTuple

from summarizer.corpus import (
    MAX_SUMMARY_LENGTH,
    Article,
    Example,
    Reference,
    example_in,
    references_in,
)
from summarizer.decoding.constraints import DraftConstraints
from summarizer.jsonlines import Row
from summarizer.text.counting import count
from summarizer.text.language import Language
from summarizer.text.traits import is_function_word
from summarizer.text.words import fold


class Case(NamedTuple):
    article: Article
    constraints: DraftConstraints
    text: str
    began_as: str = ""
    """The draft that its editor was shown."""
    is_machine_text: bool = False
    """True for a draft accepted unchanged, which cannot tell which model is better."""
    language: Language = Language.JAPANESE

    @property
    def reference(self) -> Reference:
        return Reference(self.text, self.constraints.form, ceil(self.constraints.limit))


def cases_in(row: Row, language: Language = Language.JAPANESE) -> list[Case]:
    """Return a case for each of a row's summaries.

    Without a usable limit, its length is the limit.
    """
    article, cases = example_in(row, language).article, []
    for limit, (text, form, _) in references_in(row, language).items():
        usable = limit if limit and limit <= MAX_SUMMARY_LENGTH else ceil(count(text))
        cases.append(Case(article, DraftConstraints(usable, form), text, language=language))
    return cases


def is_about(summary: str, article: Article, language: Language = Language.JAPANESE) -> bool:
    """Return whether the article has at least half of the summary's content words."""
    text, words = fold(article.text).lower(), language.words(summary)
    found = [
        fold(word.text).strip().lower() in text for word in words if not is_function_word(word)
    ]
    return 2 * sum(found) >= len(found)


def examples_of(cases: Sequence[Case]) -> list[Example]:
    references: dict[Article, list[Reference]] = defaultdict(list)
    for case in cases:
        references[case.article].append(case.reference)
    return [Example(article, tuple(found)) for article, found in references.items()]
