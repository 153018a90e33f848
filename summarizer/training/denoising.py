"""Tasks made from the training articles alone, to learn grammar from before summarising.

A few thousand summaries hold too few joins between phrases to show which particle goes where. The
bodies hold ten times as much correct text.
"""

import random
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial

from summarizer.backends.pointer.features import lengths
from summarizer.backends.pointer.networks.architecture import Architecture
from summarizer.backends.pointer.passage import read_passage
from summarizer.backends.pointer.vocabulary import Vocabulary
from summarizer.corpus import Article, Example, Reference
from summarizer.text.form import Form, fault
from summarizer.text.language import Language, is_english, join
from summarizer.text.traits import is_full_stop, is_function_word
from summarizer.text.words import Word

_MAX_BODY_WORDS = 1000
_MIN_SENTENCE_LENGTH = 15
_DROP_PROB, _SWAP_PROB, _INSERT_PROB = 0.4, 0.15, 0.25


class DenoisingTasks:
    """Restoring a garbled sentence, and writing an article's own headline from its body."""

    def __init__(
        self, articles: Sequence[Article], architecture: Architecture, vocabulary: Vocabulary
    ) -> None:
        self._vocabulary = vocabulary
        sentences = sentences_of(articles, architecture.longest, vocabulary.language)
        self._sentences = sorted(sentences, key=lambda pair: len(pair[0]))  # Less padding.
        passages = (
            read_passage(article, architecture.source_words, vocabulary.language)
            for article in articles
        )
        self._passages = [
            passage
            for passage in passages
            if passage.body and 0 < sum(lengths(passage.headline)) <= architecture.longest
        ]

    def shuffled(self, size: int, *, seed: str) -> list[Callable[[], list[Example]]]:
        """Return one epoch. Each batch is built when it is called, which keeps memory small."""
        batches: list[Callable[[], list[Example]]] = [
            partial(self._restorations, start, 2 * size, seed)
            for start in range(0, len(self._sentences), 2 * size)
        ]
        batches += [
            partial(self._headlines, start, size) for start in range(0, len(self._passages), size)
        ]
        random.Random(seed).shuffle(batches)
        return batches

    def _restorations(self, start: int, size: int, seed: str) -> list[Example]:
        rng = random.Random(f"{seed} {start}")
        return [
            _example(garble(sentence, body, self._vocabulary, rng), sentence, Form.SENTENCES)
            for sentence, body in self._sentences[start : start + size]
        ]

    def _headlines(self, start: int, size: int) -> list[Example]:
        return [
            _example(body, headline, Form.HEADLINE)
            for headline, body in self._passages[start : start + size]
        ]


def _example(source: list[Word], target: list[Word], form: Form) -> Example:
    return Example(Article("", join(source)), (Reference(join(target), form),))


def sentences_of(
    articles: Iterable[Article], longest: int, language: Language = Language.JAPANESE
) -> list[tuple[list[Word], list[Word]]]:
    """Return the sentences, or their closing clauses, that fit `longest`, each with its body."""
    found = []
    for article in articles:
        body = list(
            _without_parentheses(
                read_passage(Article("", article.body), _MAX_BODY_WORDS, language).body
            )
        )
        for sentence in _cut_after(body, is_full_stop):
            clauses = list(_cut_after(sentence, _is_comma))
            while sum(sum(lengths(clause)) for clause in clauses) > longest:
                del clauses[0]
            words = [word for clause in clauses for word in clause]
            text = join(words)
            if len(text) >= _MIN_SENTENCE_LENGTH and not fault(text, Form.SENTENCES, language):
                found.append((words, body))
    return found


def garble(
    sentence: list[Word], body: list[Word], vocabulary: Vocabulary, rng: random.Random
) -> list[Word]:
    """Return the sentence with particles lost, phrases swapped, and stray phrases added."""
    phrases = _phrases(sentence)
    for i in range(len(phrases) - 1):
        if rng.random() < _SWAP_PROB:
            phrases[i], phrases[i + 1] = phrases[i + 1], phrases[i]
    generated = {word.key for word in vocabulary.generated}
    words: list[Word] = []
    for phrase in phrases:
        if rng.random() < _INSERT_PROB:
            start = rng.randrange(len(body))
            strays = _phrases(body[start : start + 15])[1 : rng.randint(2, 3)]
            words += [word for stray in strays for word in stray]
        if rng.random() < _DROP_PROB:
            words += [
                word for word in phrase if not (is_function_word(word) and word.key in generated)
            ]
        else:
            words += phrase
    return words or sentence


def _phrases(words: list[Word]) -> list[list[Word]]:
    """Split into runs of content words, each with the particles and punctuation after it."""
    phrases: list[list[Word]] = []
    for word in words:
        if not phrases or (is_function_word(phrases[-1][-1]) and not is_function_word(word)):
            phrases.append([])
        phrases[-1].append(word)
    return phrases


def _is_comma(word: Word) -> bool:
    return word.key == ("," if is_english(word) else "、")


def _cut_after(words: list[Word], ends: Callable[[Word], bool]) -> Iterator[list[Word]]:
    start = 0
    for end, word in enumerate(words, 1):
        if ends(word) or end == len(words):
            yield words[start:end]
            start = end


def _without_parentheses(words: list[Word]) -> Iterator[Word]:
    depth = 0
    for word in words:
        depth += word.key == "("
        if not depth:
            yield word
        depth = max(0, depth - (word.key == ")"))
