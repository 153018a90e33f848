"""ROUGE, computed by rouge-score: over UniDic words, or over English stems as pyrouge does."""

from collections.abc import Sequence
from functools import cache
from typing import Any, NamedTuple

from summarizer.text import english
from summarizer.text.language import Language
from summarizer.text.words import Word, morphemes

VARIANTS = ("rouge1", "rouge2", "rougeL")
_UNSCORED = ("補助記号", "空白", english.OPENING, english.CLOSING, english.STOP, english.MARK)


class Score(NamedTuple):
    precision: float
    recall: float
    f: float


def is_scored(tag: str) -> bool:
    return not tag.startswith(_UNSCORED)


def scored_words(text: str) -> list[str]:
    """Return the text's UniDic short units, without punctuation and spaces."""
    return [text[u.start : u.end] for u in morphemes(text) if is_scored(u.tag)]


def scored_keys(words: Sequence[Word]) -> list[str]:
    return [word.key for word in words if is_scored(word.tag)]


def rouge(variant: str, reference: Sequence[str], summary: Sequence[str]) -> Score:
    return Score(*_scorer(variant).score(reference, summary)[variant])


def rouge_of_texts(reference: str, summary: str, language: Language) -> dict[str, Score]:
    """Return ROUGE-1, ROUGE-2 and ROUGE-L.

    English ROUGE-L is the summary-level one, which matches sentence by sentence.
    """
    if language == Language.JAPANESE:
        expected, found = scored_words(reference), scored_words(summary)
        return {variant: rouge(variant, expected, found) for variant in VARIANTS}
    lines = ("\n".join(english.sentences(text)) for text in (reference, summary))
    scores = _scorer("rouge1", "rouge2", "rougeLsum", is_english=True).score(*lines)
    return {name.removesuffix("sum"): Score(*score) for name, score in scores.items()}


class _AlreadySplit:
    """A tokenizer for text that is already split. rouge-score's own drops all but ASCII."""

    def tokenize(self, words: Sequence[str]) -> Sequence[str]:
        return words


@cache
def _scorer(*variants: str, is_english: bool = False) -> Any:
    # It brings NLTK and SciPy: a second and 90 MB, which the web server must not pay.
    from rouge_score.rouge_scorer import RougeScorer

    tokenizer = None if is_english else _AlreadySplit()
    return RougeScorer(list(variants), use_stemmer=is_english, tokenizer=tokenizer)
