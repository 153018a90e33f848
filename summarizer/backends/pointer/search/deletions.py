"""Holding a search to an editor's own words, in their order, so that it can only leave some out."""

import re
from collections.abc import Sequence
from functools import cache

import torch
from torch import Tensor

from summarizer.backends.pointer.vocabulary import END
from summarizer.text import english
from summarizer.text.form import Form
from summarizer.text.language import is_english
from summarizer.text.traits import is_full_stop, is_grammar
from summarizer.text.words import Word

_JOINERS = frozenset("、がをのにではと")
"""One of these may be put in after a noun, where words were left out."""
_REVERSALS = frozenset({"ない", "なかっ", "なし", "ず", "ぬ", "ん", "へ", "か", "否定", "否認"})
_FOREIGN_SCRIPT = re.compile(r"[ァ-ヺーA-Za-z・=]+")


class Deletions:
    def __init__(
        self,
        words: Sequence[Word],
        form: Form,
        extended_vocabulary: Sequence[Word],
        device: torch.device,
    ) -> None:
        id_by_key = {word.key: token_id for token_id, word in enumerate(extended_vocabulary)}
        self._words, self._size, self._device = words, len(extended_vocabulary), device
        self._token_ids = [id_by_key[word.key] for word in words]
        self._joiners = [id_by_key[key] for key in _JOINERS if key in id_by_key]
        self._full_stop = [id_by_key[key] for key in "。." if key in id_by_key]
        self._form = form
        self._starts = [at for at in range(len(words)) if self._starts_phrase(at)]
        self._moves, self._place = cache(self._find_moves), cache(self._find_place)
        self._mask = cache(self._find_mask)

    def forbidden(self, written: Tensor) -> Tensor:
        """From token ids (1, summaries, steps) to a mask (1, summaries, vocabulary)."""
        return torch.stack([self._mask(self._place(tuple(row))) for row in written[0].tolist()])[
            None
        ]

    def _find_place(self, token_ids: tuple[int, ...]) -> tuple[int, bool]:
        """The last word kept, and whether a joiner was put in after it."""
        if not token_ids:
            return -1, True
        place = self._place(token_ids[:-1])
        return self._moves(place).get(token_ids[-1], place)

    def _find_mask(self, place: tuple[int, bool]) -> Tensor:
        mask = torch.ones(self._size, dtype=torch.bool, device=self._device)
        mask[list(self._moves(place))] = False
        return mask

    def _find_moves(self, place: tuple[int, bool]) -> dict[int, tuple[int, bool]]:
        """The place that each allowed token leads to."""
        last, is_joined = place
        words = self._words
        stop = next(
            (at for at in range(last + 1, len(words)) if is_full_stop(words[at])), len(words)
        )
        may_leave = self._may_leave_sentence(last, stop)
        following = range(last + 1, len(words) if may_leave else stop)
        reachable = [] if is_joined else list(following[:1])
        moves = {}
        if is_joined or self._ends_phrase(last):
            reachable += [at for at in self._starts if at in following]
            moves = {END: place} if may_leave else {}
        if not is_joined and self._ends_phrase(last):
            if words[last].tag.startswith(("名詞", "接尾辞", english.WORD, english.NAME)):
                joiners = self._joiners + (self._full_stop if may_leave else [])
                moves |= dict.fromkeys(joiners, (last, True))
            # Past an aside in brackets, or on to the end of the sentence.
            reachable += [at for at in following if words[at - 1].key == ")" or at == stop]
        return moves | {self._token_ids[at]: (at, False) for at in sorted(reachable, reverse=True)}

    def _may_leave_sentence(self, last: int, stop: int) -> bool:
        """Japanese says at the end of a sentence what happened, and whether it did."""
        rest = self._words[last + 1 : stop]
        if last < 0 or is_full_stop(self._words[last]):
            return True
        if is_english(self._words[last]):
            return True
        if any(word.key in _REVERSALS for word in rest[-2:]):
            return False
        is_whole = self._words[last].inflection.startswith(("終止形", "連体形"))
        return self._form == Form.HEADLINE or is_whole or all(map(is_grammar, rest))

    def _starts_phrase(self, at: int) -> bool:
        word = self._words[at]
        if word.tag in (english.CLOSING, english.STOP, english.MARK):
            return False
        if word.tag.startswith(("助", "接尾辞", "空白", "補助記号")):
            return word.tag == "補助記号-括弧開"
        return at == 0 or not self._is_bound(at)

    def _ends_phrase(self, at: int) -> bool:
        return at + 1 == len(self._words) or not self._is_bound(at + 1)

    def _is_bound(self, at: int) -> bool:
        """Whether cutting before this word would change a name, a number or what a verb says."""
        before, word = self._words[at - 1], self._words[at]
        if is_english(word):
            return _is_bound_in_english(before, word)
        if before.tag.startswith("接頭辞") or word.tag.startswith(("接尾辞", "助動詞")):
            return True
        if word.key in ("容疑", "疑い", "被告", "へ") or (
            word.key == "の" and self._is_hedge(at + 1)
        ):
            return True
        if word.tag.startswith("動詞-非自立") or before.inflection.startswith("未然形"):
            return before.inflection != "*" or before.key in ("て", "で")
        return bool(_FOREIGN_SCRIPT.fullmatch(before.key + word.key))

    def _is_hedge(self, at: int) -> bool:
        return any(word.key in ("容疑", "疑い") for word in self._words[at : at + 1])


def _is_bound_in_english(before: Word, word: Word) -> bool:
    """A negation goes only with the words on both its sides, and a number with its unit."""
    if any(w.key in english.NEGATIONS or w.key.endswith("n't") for w in (before, word)):
        return True
    return word.key == "'s" or (before.tag, word.tag) == (english.NUMBER, english.WORD)
