"""Scoring given texts, and drawing random ones: what training asks of a network."""

from collections.abc import Sequence
from typing import NamedTuple

import torch
from torch import Tensor

from summarizer.backends.hf.decoder import Decoder, padded

_SHRINK_BELOW = 0.6
"""Finished samples leave the batch once the others are only this share of it."""


class TokenScores(NamedTuple):
    """Each is (texts, tokens)."""

    log_probs: Tensor
    is_missed: Tensor
    """Whether another token was likelier."""
    mask: Tensor


def token_scores(decoder: Decoder, targets: Sequence[Sequence[int]]) -> TokenScores:
    """Score one text for each of the decoder's rows."""
    token_ids, mask = padded(targets, decoder.device)
    log_probs = decoder.log_probs[:, None]
    if token_ids.size(1) > 1:
        log_probs = torch.cat([log_probs, decoder.feed(token_ids[:, :-1])], dim=1)
    own = log_probs.gather(2, token_ids[..., None])[..., 0]
    return TokenScores(own * mask, (log_probs.argmax(-1) != token_ids) * mask, mask)


def sample(decoder: Decoder, end_ids: Sequence[int], max_tokens: int) -> list[list[int]]:
    """Draw one text for each of the decoder's rows, however long it gets."""
    texts: list[list[int]] = [[] for _ in decoder.log_probs]
    active: list[list[int] | None] = list(texts)
    for _ in range(max_tokens):
        # One draw for each row. torch.multinomial makes one for each token.
        cumulative = decoder.log_probs.exp().cumsum(-1)
        draws = (1 - torch.rand_like(cumulative[:, -1:])) * cumulative[:, -1:]
        token_ids = torch.searchsorted(cumulative, draws).clamp(max=cumulative.size(1) - 1)
        for row, token_id in enumerate(token_ids[:, 0].tolist()):
            if token_id in end_ids:
                active[row] = None
            elif (text := active[row]) is not None:
                text.append(token_id)
        rows = [row for row, text in enumerate(active) if text is not None]
        if not rows:
            break
        if len(rows) <= _SHRINK_BELOW * len(active):
            decoder.select(rows)
            active, token_ids = [active[row] for row in rows], token_ids[rows]
        decoder.feed(token_ids)
    return texts
