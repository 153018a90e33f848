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
from summarizer.text.traits import is_full_stop, is_function_word
from summarizer.text.words import Word

_JOINERS = frozenset("、がをのにではと")
"""One of these may be put in after a noun, where words were left out."""
_NEGATIONS_AND_HEDGES = frozenset(
    {"ない", "なかっ", "なし", "ず", "ぬ", "ん", "へ", "か", "否定", "否認"}
)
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
        self._words = words
        self._size = len(extended_vocabulary)
        self._device = device
        self._token_ids = [id_by_key[word.key] for word in words]
        self._joiners = [id_by_key[key] for key in _JOINERS if key in id_by_key]
        self._full_stop = [id_by_key[key] for key in "。." if key in id_by_key]
        self._form = form
        self._starts = [at for at in range(len(words)) if self._starts_phrase(at)]
        self._transitions, self._state = cache(self._find_transitions), cache(self._find_state)
        self._mask = cache(self._find_mask)

    def forbidden(self, written: Tensor) -> Tensor:
        """Map token ids (1, summaries, steps) to a mask (1, summaries, vocabulary)."""
        masks = [self._mask(self._state(tuple(row))) for row in written[0].tolist()]
        return torch.stack(masks)[None]

    def _find_state(self, token_ids: tuple[int, ...]) -> tuple[int, bool]:
        """Return the index of the last word kept, and whether a joiner was put in after it."""
        if not token_ids:
            return -1, True
        state = self._state(token_ids[:-1])
        return self._transitions(state).get(token_ids[-1], state)

    def _find_mask(self, state: tuple[int, bool]) -> Tensor:
        mask = torch.ones(self._size, dtype=torch.bool, device=self._device)
        mask[list(self._transitions(state))] = False
        return mask

    def _find_transitions(self, state: tuple[int, bool]) -> dict[int, tuple[int, bool]]:
        """Map each token that may come next to the state that it leads to."""
        last, is_joined = state
        words = self._words
        stop = next(
            (at for at in range(last + 1, len(words)) if is_full_stop(words[at])), len(words)
        )
        may_leave = self._may_leave_sentence(last, stop)
        following = range(last + 1, len(words) if may_leave else stop)
        reachable = [] if is_joined else list(following[:1])
        transitions = {}
        if is_joined or self._ends_phrase(last):
            reachable += [at for at in self._starts if at in following]
            transitions = {END: state} if may_leave else {}
        if not is_joined and self._ends_phrase(last):
            if words[last].tag.startswith(("名詞", "接尾辞", english.WORD, english.NAME)):
                joiners = self._joiners + (self._full_stop if may_leave else [])
                transitions |= dict.fromkeys(joiners, (last, True))
            # Past an aside in brackets, or on to the end of the sentence.
            reachable += [at for at in following if words[at - 1].key == ")" or at == stop]
        return transitions | {
            self._token_ids[at]: (at, False) for at in sorted(reachable, reverse=True)
        }

    def _may_leave_sentence(self, last: int, stop: int) -> bool:
        """Return whether the rest of the sentence may be dropped.

        Japanese says at the end of a sentence what happened, and whether it did.
        """
        rest = self._words[last + 1 : stop]
        if last < 0 or is_full_stop(self._words[last]):
            return True
        if is_english(self._words[last]):
            return True
        if any(word.key in _NEGATIONS_AND_HEDGES for word in rest[-2:]):
            return False
        is_whole = self._words[last].inflection.startswith(("終止形", "連体形"))
        return self._form == Form.HEADLINE or is_whole or all(map(is_function_word, rest))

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
        """Return whether a cut before this word would change a name, a number or a verb."""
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
    """Return whether a cut would part a negation from its neighbour, or a number from its unit."""
    if any(w.key in english.NEGATIONS or w.key.endswith("n't") for w in (before, word)):
        return True
    return word.key == "'s" or (before.tag, word.tag) == (english.NUMBER, english.WORD)
