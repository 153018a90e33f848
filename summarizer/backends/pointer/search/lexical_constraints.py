"""Steering one article's search through a given start and given words."""

from collections.abc import Sequence
from functools import cache

import torch
from torch import Tensor

from summarizer.backends.pointer.vocabulary import END, N_SPECIAL
from summarizer.decoding.constraints import DraftConstraints
from summarizer.text.counting import count
from summarizer.text.language import Language, join
from summarizer.text.words import Word, find

_KEEP_REWARD = 6.0
"""Log-probability for writing a word to keep. Every finished summary has earned the same, so it
only stops the beam from putting the word off until the end. Chosen on validation data."""
_MAX_UNFINISHED_WORDS = 3


class LexicalConstraints:
    """Forces a prefix and rewards words to keep. The vocabulary must have the prefix's words."""

    def __init__(
        self,
        constraints: DraftConstraints,
        extended_vocabulary: Sequence[Word],
        language: Language,
        device: torch.device,
    ) -> None:
        self._constraints = constraints
        self._extended_vocabulary = extended_vocabulary
        self._device = device
        self._fold = language.folded
        self._texts = [self._fold(word.text) for word in extended_vocabulary]
        self._missing = [self._fold(word) for word in constraints.missing(constraints.prefix)]
        self._advance, self._progress = cache(self._find_advance), cache(self._find_progress)

        typed = language.words(constraints.prefix)
        token_ids = {word.key: token_id for token_id, word in enumerate(extended_vocabulary)}
        whole = self._whole_words(typed)
        self._forced = [token_ids[word.key] for word in typed[:whole]]
        self._unfinished = self._spelt(typed[whole:])
        forced_words = [extended_vocabulary[token_id] for token_id in self._forced]
        spelt = join(forced_words + typed[whole:])
        self._unfinished_length = len(spelt) - len(join(forced_words))
        rule = constraints.rule
        self.respelling = count(constraints.prefix, rule) - count(spelt, rule)
        """How much longer the prefix is as typed than in the extended vocabulary's spelling."""

    def _whole_words(self, typed: list[Word]) -> int:
        """Count the prefix's complete words. The rest is the start of a word in the article."""
        if self._constraints.prefix.endswith(" "):
            return len(typed)
        for whole in range(max(0, len(typed) - _MAX_UNFINISHED_WORDS), len(typed)):
            start = self._spelt(typed[whole:])
            if any(text.startswith(start) and text != start for text in self._texts):
                return whole
        return len(typed)

    def text(self, words: Sequence[Word]) -> str:
        """Return a finished summary, with the prefix as it was typed."""
        head = join(words[: len(self._forced)])
        rest = join(words)[len(head) + self._unfinished_length :]
        prefix = self._constraints.prefix
        return prefix + (rest.lstrip(" ") if prefix.endswith(" ") else rest)

    def completes(self, words: Sequence[Word]) -> bool:
        """Return whether the words complete the word that the prefix left unfinished."""
        return self._spelt(words[len(self._forced) :]).startswith(self._unfinished)

    def _spelt(self, words: Sequence[Word]) -> str:
        return self._fold("".join(word.text for word in words))

    def forced(self, step: int) -> int | None:
        return self._forced[step] if step < len(self._forced) else None

    def steer(self, written: Tensor) -> tuple[Tensor, Tensor]:
        """Return, for each summary and next token, a reward and the room that is still needed."""
        shape = (*written.shape[:2], len(self._texts))
        reward, room = torch.zeros((2, *shape), device=self._device)
        if self._unfinished and written.size(-1) == len(self._forced):
            goes_on = [text.startswith(self._unfinished) for text in self._texts]
            reward[..., ~torch.tensor(goes_on, device=self._device)] = -torch.inf
            return reward, room
        for word in self._missing:
            matched = (self._progress(word, tuple(token_ids)) for token_ids in written[0].tolist())
            steps = torch.stack([self._advance(word, number) for number in matched])
            reward += steps[:, 0]
            room += steps[:, 1]
        return reward, room

    def _find_progress(self, word: str, token_ids: tuple[int, ...]) -> int:
        if len(token_ids) <= len(self._forced) + bool(self._unfinished):
            text = self.text([self._extended_vocabulary[token_id] for token_id in token_ids])
            return _matched_length(word, self._fold(text))
        matched = self._progress(word, token_ids[:-1])
        if matched == len(word):
            return matched
        return _matched_length(word, word[:matched] + self._texts[token_ids[-1]])

    def _find_advance(self, word: str, matched: int) -> Tensor:
        """Return reward and room (2, vocabulary) for a word with `matched` characters written."""
        if matched == len(word):
            return torch.zeros((2, len(self._texts)), device=self._device)
        after = [_matched_length(word, word[:matched] + text) for text in self._texts]
        reward = [_KEEP_REWARD * (now - matched) / len(word) for now in after]
        reward[END] = -torch.inf
        left = [count(word[now:], self._constraints.rule) for now in range(len(word) + 1)]
        room = [0] * N_SPECIAL + [left[now] for now in after[N_SPECIAL:]]
        return torch.tensor([reward, room], device=self._device)


def _matched_length(word: str, text: str) -> int:
    """Return the length of `word` if `text` has it, or else of its prefix that ends `text`."""
    if word[0] not in text:
        return 0
    if word in text and find(word, text) >= 0:
        return len(word)
    return next(n for n in range(len(word) - 1, -1, -1) if text.endswith(word[:n]))
