"""Steering one article's search through a given start and given words."""

from collections.abc import Sequence
from functools import cache, partial

import torch
from torch import Tensor

from summarizer.corpus import Article
from summarizer.decoding.brief import Brief
from summarizer.models.passage import Passage, read_passage
from summarizer.models.vocabulary import END, SPECIAL
from summarizer.text.counting import count
from summarizer.text.language import Language, join
from summarizer.text.words import WIDE_SPACE, Word, find, fold

_REWARD = 6.0
"""Log-probability for writing a word to keep. Every finished summary has earned the same, so it
only stops the beam from putting the word off until the end. Chosen on validation data."""
_LONGEST_UNFINISHED = 3
_CONTEXT = 60
_GAP = Word(WIDE_SPACE, WIDE_SPACE, "空白", "*")


def passage_with(
    article: Article, words: Sequence[str], most_words: int, language: Language
) -> Passage:
    """The model can only copy what it reads, so this passage has all the `words`.

    One from late in the article comes with its sentence. One from nowhere joins the headline.
    """
    headline, body = read_passage(article, most_words, language)
    split, is_english = language.words, language == Language.ENGLISH
    gap, stop = ([], ". ") if is_english else ([_GAP], "。")
    for word in words:
        if find(_plain(word, language), _plain(join([*headline, *body]), language)) >= 0:
            continue
        if (at := find(word, article.body)) < 0:
            headline = [*headline, *gap, *split(word)] if headline else split(word)
        else:
            before = article.body[max(0, at - _CONTEXT) : at].rpartition(stop)[2]
            after = article.body[at + len(word) :][:_CONTEXT].partition(stop)[0]
            body = body + split(f"{stop}{before}{article.body[at : at + len(word)]}{after}{stop}")
    return Passage(headline, body)


class Guide:
    """`lexicon` must have the words of the brief's prefix."""

    def __init__(
        self, brief: Brief, lexicon: Sequence[Word], language: Language, device: torch.device
    ) -> None:
        self._brief, self._lexicon, self._device = brief, lexicon, device
        self._plain = partial(_plain, language=language)
        self._texts = [self._plain(word.text) for word in lexicon]
        self._missing = [self._plain(word) for word in brief.missing(brief.prefix)]
        self._advance, self._progress = cache(self._find_advance), cache(self._find_progress)

        typed = language.words(brief.prefix)
        entries = {word.key: entry for entry, word in enumerate(lexicon)}
        whole = self._whole_words(typed)
        self._forced = [entries[word.key] for word in typed[:whole]]
        self._unfinished = self._spelt(typed[whole:])
        spelt = join([*(lexicon[entry] for entry in self._forced), *typed[whole:]])
        self._unfinished_length = len(spelt) - len(join([lexicon[e] for e in self._forced]))
        self.respelling = count(brief.prefix, brief.rule) - count(spelt, brief.rule)
        """How much longer the prefix is as typed than in the lexicon's spelling."""

    def _whole_words(self, typed: list[Word]) -> int:
        """How many words of the prefix stand as they are. The rest begin one of the article's."""
        if self._brief.prefix.endswith(" "):
            return len(typed)
        for whole in range(max(0, len(typed) - _LONGEST_UNFINISHED), len(typed)):
            start = self._spelt(typed[whole:])
            if any(text.startswith(start) and text != start for text in self._texts):
                return whole
        return len(typed)

    def text(self, words: Sequence[Word]) -> str:
        """A finished summary, with the prefix as it was typed."""
        head = join(words[: len(self._forced)])
        rest = join(words)[len(head) + self._unfinished_length :]
        return self._brief.prefix + (rest.lstrip(" ") if self._brief.prefix[-1:] == " " else rest)

    def completes(self, words: Sequence[Word]) -> bool:
        """Whether they go on from the word that the prefix left unfinished."""
        return self._spelt(words[len(self._forced) :]).startswith(self._unfinished)

    def _spelt(self, words: Sequence[Word]) -> str:
        return self._plain("".join(word.text for word in words))

    def forced(self, step: int) -> int | None:
        return self._forced[step] if step < len(self._forced) else None

    def steer(self, written: Tensor) -> tuple[Tensor, Tensor]:
        """For each summary and next entry: a reward, and the room that missing words still need."""
        shape = (*written.shape[:2], len(self._texts))
        reward, room = torch.zeros((2, *shape), device=self._device)
        if self._unfinished and written.size(-1) == len(self._forced):
            goes_on = [text.startswith(self._unfinished) for text in self._texts]
            reward[..., ~torch.tensor(goes_on, device=self._device)] = -torch.inf
            return reward, room
        for word in self._missing:
            matched = (self._progress(word, tuple(entries)) for entries in written[0].tolist())
            steps = torch.stack([self._advance(word, number) for number in matched])
            reward += steps[:, 0]
            room += steps[:, 1]
        return reward, room

    def _find_progress(self, word: str, entries: tuple[int, ...]) -> int:
        if len(entries) <= len(self._forced) + bool(self._unfinished):
            text = self.text([self._lexicon[entry] for entry in entries])
            return _matched(word, self._plain(text))
        matched = self._progress(word, entries[:-1])
        if matched == len(word):
            return matched
        return _matched(word, word[:matched] + self._texts[entries[-1]])

    def _find_advance(self, word: str, matched: int) -> Tensor:
        """(2, lexicon): reward and room for one word, of which `matched` characters are written."""
        if matched == len(word):
            return torch.zeros((2, len(self._texts)), device=self._device)
        after = [_matched(word, word[:matched] + text) for text in self._texts]
        reward = [_REWARD * (now - matched) / len(word) for now in after]
        reward[END] = -torch.inf
        left = [count(word[now:], self._brief.rule) for now in range(len(word) + 1)]
        room = [0] * SPECIAL + [left[now] for now in after[SPECIAL:]]
        return torch.tensor([reward, room], device=self._device)


def _plain(text: str, language: Language) -> str:
    return fold(text).lower() if language == Language.ENGLISH else fold(text)


def _matched(word: str, text: str) -> int:
    """All of `word` if `text` has it, or else as much of its start as ends `text`."""
    if word[0] not in text:
        return 0
    if word in text and find(word, text) >= 0:
        return len(word)
    return next(n for n in range(len(word) - 1, -1, -1) if text.endswith(word[:n]))
