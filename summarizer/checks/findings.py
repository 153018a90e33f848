"""What a check reports."""

from enum import StrEnum
from typing import NamedTuple


class Kind(StrEnum):
    NUMBER = "number"
    NAME = "name"
    NEGATION = "negation"
    HEDGE = "hedge"
    CHARACTER = "character"
    SPELLING = "spelling"
    # The verifier's.
    MEANING = "meaning"
    GRAMMAR = "grammar"


class Span(NamedTuple):
    """In code points."""

    start: int
    end: int


class Finding(NamedTuple):
    kind: Kind
    span: Span
    """In the summary."""
    instead: str = ""
    """What the article or the word list has."""


class Report(NamedTuple):
    findings: list[Finding]
    new_words: list[Span]
    """In the summary."""
    passages: list[Span]
    """In `Article.text`."""
