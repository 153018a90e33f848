"""Running either kind of network one stretch of tokens at a time.

A prompt is read once, however many beams or samples go on from it. `generate` in transformers
reads it once for each, which on a CPU is most of the work.
"""

from collections.abc import Sequence
from typing import Any

import torch
from torch import Tensor
from torch.nn.utils.rnn import pad_sequence
from transformers.modeling_outputs import BaseModelOutput


class Decoder:
    """One row for each text that is being written. At first, one for each of the prompts."""

    def __init__(self, network: Any, prompts: Sequence[tuple[int, ...]]) -> None:
        self._network, self.device = network, network.device
        self._cache: Any = None
        self._encoded: Tensor | None = None
        distinct = {prompt: row for row, prompt in enumerate(dict.fromkeys(prompts))}
        is_decoder_only = not network.config.is_encoder_decoder
        token_ids, self._mask = padded(list(distinct), self.device, on_left=is_decoder_only)
        if is_decoder_only:
            log_probs = self._run(token_ids, logits_to_keep=1)
        else:
            self._encoded = network.get_encoder()(token_ids, self._mask).last_hidden_state
            opening = torch.tensor([_opening(network)] * len(distinct), device=self.device)
            log_probs = self._run(opening)
        self.log_probs = log_probs[:, -1]
        """For each row's next token: (rows, vocabulary)."""
        self._prompts = list(distinct.values())
        self.select([distinct[prompt] for prompt in prompts])

    def select(self, rows: Sequence[int]) -> None:
        """Go on with these rows. One may be named several times."""
        if list(rows) == list(range(len(self._prompts))):
            return
        index = torch.tensor(rows, device=self.device)
        self.log_probs = self.log_probs[index]
        before, self._prompts = self._prompts, [self._prompts[row] for row in rows]
        if self._encoded is not None and self._prompts == before:
            self._cache.self_attention_cache.reorder_cache(index)  # The prompts' is far larger.
            return
        self._cache.reorder_cache(index)
        self._mask = self._mask[index]
        if self._encoded is not None:
            self._encoded = self._encoded[index]

    def feed(self, token_ids: Tensor) -> Tensor:
        """Write (rows, tokens), and return the log-probabilities after each token."""
        if self._encoded is None:
            self._mask = torch.cat([self._mask, torch.ones_like(token_ids)], dim=1)
        log_probs = self._run(token_ids)
        self.log_probs = log_probs[:, -1]
        return log_probs

    def _run(self, token_ids: Tensor, **options: Any) -> Tensor:
        if self._encoded is None:
            positions = (self._mask.cumsum(1) - 1).clamp(min=0)[:, -token_ids.size(1) :]
            options |= {"input_ids": token_ids, "position_ids": positions}
        else:
            options |= {
                "decoder_input_ids": token_ids,
                "encoder_outputs": BaseModelOutput(self._encoded),
            }
        output = self._network(
            attention_mask=self._mask, cache=self._cache, use_cache=True, **options
        )
        self._cache = output.cache
        logits: Tensor = output.logits
        return logits.float().log_softmax(-1)


def padded(
    rows: Sequence[Sequence[int]], device: torch.device, *, on_left: bool = False
) -> tuple[Tensor, Tensor]:
    """Return the rows as one tensor, and a mask that is 1 for their own tokens."""
    side = "left" if on_left else "right"
    tensors = [torch.tensor(row) for row in rows]
    token_ids = pad_sequence(tensors, batch_first=True, padding_value=-1, padding_side=side)
    return token_ids.clamp(min=0).to(device), (token_ids >= 0).long().to(device)


def _opening(network: Any) -> list[int]:
    """Return what every text of an encoder-decoder starts with: one token for T5, two for BART."""
    config = network.generation_config
    start = config.decoder_start_token_id
    start = config.bos_token_id if start is None else start
    return [start] if config.forced_bos_token_id is None else [start, config.forced_bos_token_id]
