"""Scoring given texts, and drawing random ones: what training asks of a network."""

from collections.abc import Sequence
from typing import NamedTuple

import torch
from torch import Tensor

from summarizer.backends.hf.decoder import Decoder, padded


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
    unfinished = texts
    for _ in range(max_tokens):
        # One draw for each row. torch.multinomial makes one for each token.
        cumulative = decoder.log_probs.exp().cumsum(-1)
        draws = (1 - torch.rand_like(cumulative[:, -1:])) * cumulative[:, -1:]
        token_ids = torch.searchsorted(cumulative, draws).clamp(max=cumulative.size(1) - 1)
        drawn = token_ids[:, 0].tolist()
        rows = [row for row, token_id in enumerate(drawn) if token_id not in end_ids]
        if not rows:
            break
        for row in rows:
            unfinished[row].append(drawn[row])
        unfinished = [unfinished[row] for row in rows]
        decoder.select(rows)
        decoder.feed(token_ids[rows])
    return texts
