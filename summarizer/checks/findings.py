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
    """A range of code points."""

    start: int
    end: int


class Finding(NamedTuple):
    kind: Kind
    span: Span
    """Where it is in the summary."""
    instead: str = ""
    """What the article or the word list has in its place."""


class CheckResult(NamedTuple):
    findings: list[Finding]
    new_words: list[Span]
    """The summary's words that the article lacks."""
    passages: list[Span]
    """The parts of `Article.text` that the summary uses."""
