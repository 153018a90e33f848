"""The numbers and loanwords in a text, for comparing a summary with its article."""

import re

from summarizer.text.words import AMOUNT, fold

_NUMBER = re.compile(r"\d+(?:[.,]\d+)*")
_KATAKANA = re.compile(r"[ァ-ヺー]{2,}")


def numbers(text: str) -> set[str]:
    """Return the numbers written in digits, whatever their width."""
    return set(_NUMBER.findall(fold(text)))


def amounts(text: str) -> set[str]:
    """Return the numbers with their signs and multipliers, including those written in kanji."""
    return {amount[0] for amount in AMOUNT.finditer(fold(text))}


def loanwords(text: str) -> set[str]:
    """Return whole runs of katakana. Part of one is another word: パンダ is not レッサーパンダ."""
    return set(_KATAKANA.findall(text))
