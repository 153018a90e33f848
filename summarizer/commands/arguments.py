"""Argument types that several commands share."""

import unicodedata
from argparse import ArgumentParser, ArgumentTypeError

from summarizer.corpus import LONGEST_SUMMARY
from summarizer.text.counting import Rule


def limit(text: str) -> int:
    if not text.isdecimal() or not 1 <= int(text) <= LONGEST_SUMMARY:
        raise ArgumentTypeError(f"{text!r} is not a whole number from 1 to {LONGEST_SUMMARY}")
    return int(text)


def line(text: str) -> str:
    if any(unicodedata.category(char) in ("Cc", "Cs", "Zl", "Zp") for char in text):
        raise ArgumentTypeError(f"{text!r} is not one line of UTF-8 text")
    return text


def word(text: str) -> str:
    if not line(text).strip():
        raise ArgumentTypeError("the word is empty")
    return text.strip()


def add_rule(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--rule",
        choices=[rule.value for rule in Rule],
        default=Rule.CHARACTERS,
        help="how to count (default: characters)",
    )
