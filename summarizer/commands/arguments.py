"""Argument types that several commands share."""

from argparse import ArgumentTypeError

from summarizer.corpus import LONGEST_SUMMARY


def limit(text: str) -> int:
    if not text.isdecimal() or not 1 <= int(text) <= LONGEST_SUMMARY:
        raise ArgumentTypeError(f"{text!r} is not a whole number from 1 to {LONGEST_SUMMARY}")
    return int(text)
