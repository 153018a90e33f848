"""Which words a summary may take next, so that it fits and can still end properly."""

from collections.abc import Sequence
from copy import copy
from typing import Self

import torch
from torch import Tensor

from summarizer.backends.pointer.search.deletions import Deletions
from summarizer.backends.pointer.search.lexical_constraints import LexicalConstraints
from summarizer.backends.pointer.source import SourceTensors
from summarizer.backends.pointer.vocabulary import END, UNKNOWN
from summarizer.text.form import Form
from summarizer.text.traits import (
    DEPENDENT,
    DIGIT_FIRST,
    DIGIT_LAST,
    FULL_STOP,
    HANGING,
    OPENS,
    SEPARATOR,
)

_CLOSES, _ENDS = 2 * DIGIT_LAST, 4 * DIGIT_LAST
"""Flags besides those of `text/traits.py`: a word closes a bracket, or is the end."""


class LengthMask:
    """Masks the tokens that would overrun the limit, or leave a summary unable to end well.

    `limits` is (articles, 1). Lengths are in half cells, and add up because two words never join
    their digits.
    """

    def __init__(
        self,
        source: SourceTensors,
        form: Form,
        limits: Tensor,
        lexical: LexicalConstraints | None = None,
        deletions: Deletions | None = None,
    ) -> None:
        def has(trait: int) -> Tensor:
            return source.traits & trait != 0

        self._lexical = lexical
        self._deletions = deletions
        self._is_prose = form == Form.SENTENCES
        self._room = 2 * (limits - (lexical.respelling if lexical else 0))
        self._depth = source.depth
        # A word takes room for the bracket that it opens, and needs some for the full stop.
        self._taken = (source.halves + 2 * source.depth).float()
        self._needed = (self._taken + 2 * (~has(FULL_STOP) & self._is_prose))[:, None]
        self._needed[..., END] = -torch.inf
        self._traits = (source.traits + _CLOSES * (source.depth < 0)).short()[:, None]
        self._traits[..., END] = _ENDS
        is_unfinished = ~has(FULL_STOP) if self._is_prose else has(SEPARATOR | HANGING)
        self._banned_after = (
            SEPARATOR * has(SEPARATOR | OPENS)
            + FULL_STOP * has(HANGING)
            + DIGIT_FIRST * has(DIGIT_LAST)  # It would spell a new number.
            + _ENDS * is_unfinished
        )

    def forbid(self, token_ids: Sequence[Sequence[int]]) -> None:
        """Ban these token ids, which are given for each article."""
        articles = [article for article, some in enumerate(token_ids) for _ in some]
        self._needed[articles, 0, [token_id for some in token_ids for token_id in some]] = torch.inf

    def select(self, articles: Tensor) -> Self:
        """Return the mask for some of the articles. A guided search only ever has one."""
        fewer = copy(self)
        vars(fewer).update({k: v[articles] for k, v in vars(self).items() if isinstance(v, Tensor)})
        return fewer

    def apply(self, log_probs: Tensor, written: Tensor) -> Tensor:
        """Mask `log_probs` (articles, summaries, vocabulary), given the tokens written so far."""
        if self._deletions:
            log_probs = log_probs.masked_fill(self._deletions.forbidden(written), -torch.inf)
        if self._lexical is None:
            return log_probs.masked_fill_(self._forbidden(written, 0), -torch.inf)
        if (token_id := self._lexical.forced(written.size(-1))) is not None:
            only = torch.full_like(log_probs, -torch.inf)
            only[..., token_id] = 0
            return only
        reward, reserved = self._lexical.steer(written)
        return (log_probs + reward).masked_fill(self._forbidden(written, reserved), -torch.inf)

    def _forbidden(self, written: Tensor, reserved: Tensor | float) -> Tensor:
        def total(values: Tensor) -> Tensor:
            return values.gather(1, written.flatten(1)).view(written.shape).sum(-1)

        room = self._room - total(self._taken)
        if written.size(-1):
            inside = _ENDS + FULL_STOP * ((room < 4) & self._is_prose)
            banned = torch.where(total(self._depth) > 0, inside, _CLOSES)
            banned |= self._banned_after.gather(1, written[..., -1])
        else:
            banned = torch.full_like(room, SEPARATOR | DEPENDENT | _CLOSES | _ENDS)
        mask = self._needed > room[..., None] - 2 * reserved
        mask |= (self._traits & banned.short()[..., None]).bool()
        if written.size(-1) > 2:  # No three words in a row come twice.
            last, before = written[..., -1:], written[..., -2:-1]
            same = (written[..., :-2] == before) & (written[..., 1:-1] == last)
            mask.scatter_(2, torch.where(same, written[..., 2:], UNKNOWN), value=True)
        return mask
