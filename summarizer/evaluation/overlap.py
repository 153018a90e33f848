"""How much of a draft is its article's own wording (Weber et al. 2018)."""

from statistics import fmean

from summarizer.text.language import Language
from summarizer.text.words import morphemes

NGRAM_SIZES = range(2, 26)


def overlaps(draft: str, article: str, language: Language) -> dict[int, float]:
    """Map each n, up to the draft's length, to the share of its n-grams that the article has."""
    words, source = _words(draft, language), _words(article, language)
    places: dict[str, list[int]] = {word: [] for word in words}
    for place, word in enumerate(source):
        if word in places:
            places[word].append(place)
    runs: dict[int, int] = {}
    longest = []  # For each word, the longest n-gram ending there that the article has.
    for word in words:
        runs = {place: runs.get(place - 1, 0) + 1 for place in places[word]}
        longest.append(max(runs.values(), default=0))
    return {n: fmean(run >= n for run in longest[n - 1 :]) for n in NGRAM_SIZES if n <= len(words)}


def _words(text: str, language: Language) -> list[str]:
    if language == Language.ENGLISH:
        return text.split()
    return [text[unit.start : unit.end] for unit in morphemes(text) if unit.tag != "空白"]
