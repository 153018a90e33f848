"""Steering the search to what an editor asked for: words to keep, or a text to shorten."""

from collections.abc import Iterable, Sequence
from functools import cache
from itertools import accumulate

from summarizer.backends.hf.hypotheses import Hypothesis
from summarizer.backends.hf.stand_ins import StandIns
from summarizer.backends.hf.tokenization import INCOMPLETE, Tokenizer
from summarizer.decoding.constraints import DraftConstraints
from summarizer.text import english
from summarizer.text.counting import count
from summarizer.text.language import Language
from summarizer.text.words import Word

_BANKS = 4
"""Steps between having deleted nothing, and enough."""
_QUALIFIERS = english.NEGATIONS.union(
    ("may", "might", "could", "alleged", "allegedly", "reportedly", "suspected", "if", "unless"),
    ("ない", "なかっ", "なく", "なし", "ず", "ぬ"),
)


class Guide:
    """Leaves the model to itself."""

    token_ids: Sequence[int] = ()
    """All that `wanted` can return."""
    allows_others = True

    def wanted(self, hypothesis: Hypothesis) -> Iterable[int]:
        """Return the tokens to try next, however unlikely."""
        return ()

    def bank(self, hypothesis: Hypothesis) -> int:
        return 0

    def room_needed(self, hypothesis: Hypothesis) -> float:
        return 0

    def may_end(self, hypothesis: Hypothesis, is_likely: bool) -> bool:
        return is_likely


def guide_for(tokenizer: Tokenizer, constraints: DraftConstraints, stand_ins: StandIns) -> Guide:
    if constraints.shorten:
        return Deletions(tokenizer, constraints, stand_ins)
    return WordsToKeep(tokenizer, constraints, stand_ins) if constraints.keep else Guide()


class WordsToKeep(Guide):
    """Offers each missing word at every step, and reserves room for it."""

    def __init__(
        self, tokenizer: Tokenizer, constraints: DraftConstraints, stand_ins: StandIns
    ) -> None:
        self._constraints = constraints
        before = "a " if tokenizer.language == Language.ENGLISH else "、"
        skipped = len(tokenizer.encode(before.strip()))
        spellings = {word: stand_ins.writable(word) for word in constraints.keep}.items()
        self._first = {word: tokenizer.encode(text) for word, text in spellings}
        self._later = {word: tokenizer.encode(before + text)[skipped:] for word, text in spellings}
        self.token_ids = [i for ids in (*self._first.values(), *self._later.values()) for i in ids]

    def wanted(self, hypothesis: Hypothesis) -> Iterable[int]:
        return [token_ids[done] for token_ids, done in self._progress(hypothesis).values()]

    def bank(self, hypothesis: Hypothesis) -> int:
        """Return how many tokens are still to be written."""
        return sum(len(token_ids) - done for token_ids, done in self._progress(hypothesis).values())

    def room_needed(self, hypothesis: Hypothesis) -> float:
        progress = self._progress(hypothesis).items()
        return sum(count(word, self._constraints.rule) for word, (_, done) in progress if not done)

    def _progress(self, hypothesis: Hypothesis) -> dict[str, tuple[list[int], int]]:
        """Map each missing word to its tokens, and how many of them have just been written."""
        written, found = list(hypothesis.token_ids), {}
        for word in self._constraints.missing(hypothesis.text):
            first, later = self._first[word], self._later[word] or self._first[word]
            if len(written) < len(first) and written == first[: len(written)]:
                found[word] = first, len(written)
            elif later:
                begun = (n for n in range(1, len(later)) if written[-n:] == later[:n])
                found[word] = later, max(begun, default=0)
        return found


class Deletions(Guide):
    """Allows only the text's own tokens, in order. Whole words may go, but no negation or hedge."""

    allows_others = False

    def __init__(
        self, tokenizer: Tokenizer, constraints: DraftConstraints, stand_ins: StandIns
    ) -> None:
        self._language = language = tokenizer.language
        self.token_ids = token_ids = tokenizer.encode(stand_ins.writable(constraints.shorten))
        excess = 1 - constraints.limit / count(constraints.shorten, constraints.rule)
        self._excess = max(1, excess * _size(constraints.shorten))
        # A position is a number of the text's tokens, and an offset one of its visible characters.
        openings = [tokenizer.decode(token_ids[:n]) for n in range(len(token_ids) + 1)]
        self._offsets = [_size(opening) for opening in openings]
        words = language.words(openings[-1])
        ends = list(accumulate(_size(word.text) for word in words))
        word_ends = {self._offsets.index(end) for end in (0, *ends) if end in self._offsets}
        self._boundaries = {at for at in word_ends if not openings[at].endswith(INCOMPLETE)}
        self._boundaries.add(len(token_ids))
        self._qualifier_ends = [end for word, end in zip(words, ends, strict=True) if _stays(word)]
        self._positions = cache(self._follow)

    def wanted(self, hypothesis: Hypothesis) -> Iterable[int]:
        ahead = self._reachable(self._positions(hypothesis.token_ids))
        return {self.token_ids[position] for position in ahead if position < len(self.token_ids)}

    def bank(self, hypothesis: Hypothesis) -> int:
        passed = self._offsets[min(self._positions(hypothesis.token_ids))]
        return int(_BANKS * min(1, (passed - _size(hypothesis.text)) / self._excess))

    def may_end(self, hypothesis: Hypothesis, is_likely: bool) -> bool:
        positions = self._positions(hypothesis.token_ids)
        if len(self.token_ids) in positions:
            return True
        if not is_likely or len(self.token_ids) not in self._reachable(positions):
            return False
        # A headline may end in "steps in", but "meets in" has lost its object.
        last = self._language.words(hypothesis.text)[-1:]
        return all(word.tag != english.FUNCTION for word in last)

    def _follow(self, written: tuple[int, ...]) -> frozenset[int]:
        """Return where in the text these tokens may have led. A word can occur twice."""
        if not written:
            return frozenset({0})
        ahead = self._reachable(self._positions(written[:-1])) - {len(self.token_ids)}
        return frozenset(at + 1 for at in ahead if self.token_ids[at] == written[-1])

    def _reachable(self, positions: frozenset[int]) -> frozenset[int]:
        offsets = self._offsets
        return positions.union(
            later
            for at in positions & self._boundaries
            for later in self._boundaries
            if later > at
            and not any(offsets[at] < end <= offsets[later] for end in self._qualifier_ends)
        )


def _size(text: str) -> int:
    return len("".join(text.replace(INCOMPLETE, "").split()))


def _stays(word: Word) -> bool:
    return word.key in _QUALIFIERS or word.key.endswith("n't")
