"""How many characters must be changed to turn a draft into a summary."""

from rapidfuzz.distance import Levenshtein

from summarizer.text.counting import graphemes


def edit_distance(draft: str, final: str) -> int:
    return Levenshtein.distance(graphemes(draft), graphemes(final))


def edit_rate(draft: str, reference: str) -> float:
    return edit_distance(draft, reference) / len(graphemes(reference))
