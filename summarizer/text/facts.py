"""Checks of a summary against its article."""

import re

from summarizer.text.words import AMOUNT, fold

_NUMBER = re.compile(r"\d+(?:[.,]\d+)*")
_KATAKANA = re.compile(r"[ァ-ヺー]{2,}")


def numbers(text: str) -> set[str]:
    """The numbers written in digits, whatever their width."""
    return set(_NUMBER.findall(fold(text)))


def amounts(text: str) -> set[str]:
    """Stricter than `numbers`: each with its sign and multipliers, and those in kanji too."""
    return {amount[0] for amount in AMOUNT.finditer(fold(text))}


def loanwords(text: str) -> set[str]:
    """Whole runs of katakana. Part of one names something else: パンダ is not レッサーパンダ."""
    return set(_KATAKANA.findall(text))
