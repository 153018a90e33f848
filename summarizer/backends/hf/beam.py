"""Beam search over many requests at once: under a length mask, or free as in the paper."""

from collections import Counter
from collections.abc import Sequence
from typing import Protocol

import torch

from summarizer.backends.hf.decoder import Decoder
from summarizer.backends.hf.hypotheses import Hypothesis, NextTokens
from summarizer.backends.hf.length_mask import LengthMask
from summarizer.backends.hf.tokenization import Tokenizer

_TOP_TOKENS = 200
_PLACES_PER_BANK = 2
_PRUNING_MARGIN = 4.0
"""A hypothesis goes on while it could still come this close to the best finished text."""


class Beam(Protocol):
    hypotheses: list[Hypothesis]
    finished: dict[str, float]
    """Each text's log-probability."""
    needed_ids: Sequence[int]
    """Tokens whose log-probability it needs, however unlikely they are."""

    def advance(self, choices: Sequence[NextTokens]) -> list[int]:
        """Extend the hypotheses by one token, and return the place of each new one's parent."""
        ...


@torch.inference_mode()
def beam_search(decoder: Decoder, beams: Sequence[Beam], end_ids: Sequence[int]) -> None:
    """Advance the beams, one for each of the decoder's rows, until none has a hypothesis left."""
    needed = sorted({token_id for beam in beams for token_id in beam.needed_ids})
    while True:
        choices = _next_tokens(decoder.log_probs, end_ids, needed)
        rows: list[int] = []
        start = 0
        for beam in beams:
            end = start + len(beam.hypotheses)
            rows += [start + parent for parent in beam.advance(choices[start:end])]
            start = end
        if not rows:
            return
        token_ids = [[found.token_ids[-1]] for beam in beams for found in beam.hypotheses]
        decoder.select(rows)
        decoder.feed(torch.tensor(token_ids, device=decoder.device))


def _next_tokens(
    log_probs: torch.Tensor, end_ids: Sequence[int], needed: list[int]
) -> list[NextTokens]:
    top = log_probs.topk(min(_TOP_TOKENS, log_probs.size(1)))
    parts = (top.indices, top.values, log_probs[:, end_ids].logsumexp(1), log_probs[:, needed])
    return [
        NextTokens(dict(zip(ids, values, strict=True)), end, dict(zip(needed, own, strict=True)))
        for ids, values, end, own in zip(*(part.tolist() for part in parts), strict=True)
    ]


class MaskedBeam:
    """Notes every place where a text could end well, since the likeliest may lie past the limit."""

    def __init__(self, mask: LengthMask, size: int, per_character: float) -> None:
        self.hypotheses = [Hypothesis()]
        self.finished: dict[str, float] = {}
        self.needed_ids: Sequence[int] = mask.needed_ids
        self._mask, self._size, self._per_character = mask, size, per_character
        self._best = -torch.inf

    def advance(self, choices: Sequence[NextTokens]) -> list[int]:
        children = []
        for parent, (hypothesis, tokens) in enumerate(zip(self.hypotheses, choices, strict=True)):
            if ending := self._mask.ending(hypothesis, tokens):
                text, log_prob = ending
                self.finished[text] = max(log_prob, self.finished.get(text, log_prob))
                self._best = max(self._best, log_prob + self._per_character * len(text))
            allowed = self._mask.extensions(hypothesis, tokens, self._size)
            children += [(child, parent) for child in allowed]
        floor = self._best - self._per_character * self._mask.limit - _PRUNING_MARGIN
        self.hypotheses = []
        parents: list[int] = []
        banked: Counter[int] = Counter()
        for child, parent in sorted(children, key=lambda pair: -pair[0].log_prob):
            has_place = len(parents) < self._size or banked[child.bank] < _PLACES_PER_BANK
            if has_place and child.log_prob > floor:
                banked[child.bank] += 1
                self.hypotheses.append(child)
                parents.append(parent)
        return parents


class FreeBeam:
    """Stops once it has as many finished texts as it is wide, and nothing likelier is left."""

    needed_ids: Sequence[int] = ()

    def __init__(self, tokenizer: Tokenizer, size: int, max_tokens: int) -> None:
        self.hypotheses = [Hypothesis()]
        self.finished: dict[str, float] = {}
        self._tokenizer, self._size, self._max_tokens = tokenizer, size, max_tokens

    def advance(self, choices: Sequence[NextTokens]) -> list[int]:
        options = [
            (hypothesis.log_prob + log_prob, parent, (*hypothesis.token_ids, token_id))
            for parent, (hypothesis, tokens) in enumerate(
                zip(self.hypotheses, choices, strict=True)
            )
            for token_id, log_prob in list(tokens.likeliest.items())[: 2 * self._size]
        ]
        self.hypotheses = []
        parents: list[int] = []
        for log_prob, parent, token_ids in sorted(options, reverse=True):
            if len(parents) == self._size:
                break
            if token_ids[-1] not in self._tokenizer.end_ids and len(token_ids) < self._max_tokens:
                self.hypotheses.append(Hypothesis(token_ids, log_prob=log_prob))
                parents.append(parent)
            elif text := " ".join(self._tokenizer.decode(token_ids).splitlines()).strip():
                self.finished.setdefault(text, log_prob)
        if (
            parents
            and len(self.finished) >= self._size
            and (self.hypotheses[0].log_prob < max(self.finished.values()))
        ):
            self.hypotheses, parents = [], []
        return parents
