"""LC: the convolutional encoder-decoder of Gehring et al. (2017), with length control after Liu
et al. (2018). As in Makino et al., it is told how many words remain, and it cannot copy.
"""

from math import log, sqrt

import torch
from torch import Tensor, nn
from torch.nn.functional import glu, pad

from summarizer.backends.pointer.networks.architecture import Architecture
from summarizer.backends.pointer.networks.network import (
    MIN_PROB,
    Budgets,
    Memory,
    Network,
    Prediction,
    State,
    Summaries,
    TokenScores,
    generation_log_probs,
)
from summarizer.backends.pointer.source import SourceTensors
from summarizer.backends.pointer.vocabulary import END, N_SPECIAL, Vocabulary
from summarizer.text.form import Form

_KERNEL_SIZE, _MAX_POSITIONS = 3, 401
_SQRT_HALF = sqrt(0.5)
"""Scales a sum of two terms back to the variance of one."""


def _linear(inputs: int, outputs: int, gain: float = 1) -> nn.Linear:
    layer = nn.Linear(inputs, outputs)
    nn.init.normal_(layer.weight, std=sqrt(gain / inputs))
    nn.init.zeros_(layer.bias)
    return layer


class GatedConv(nn.Module):
    """A convolution over time, with a gated linear unit."""

    def __init__(self, hidden: int, dropout: float) -> None:
        super().__init__()
        self.kernel = _linear(_KERNEL_SIZE * hidden, 2 * hidden, gain=4 * (1 - dropout))

    def forward(self, padded: Tensor) -> Tensor:
        """Map (..., steps + 2, hidden) to (..., steps, hidden)."""
        steps = padded.size(-2) - _KERNEL_SIZE + 1
        windows = torch.cat([padded.narrow(-2, i, steps) for i in range(_KERNEL_SIZE)], -1)
        return glu(self.kernel(windows))


class Convolutional(Network):
    counts_words = True

    def __init__(self, architecture: Architecture, vocabulary: Vocabulary) -> None:
        super().__init__(architecture, vocabulary)
        embedding, hidden = architecture.embedding, architecture.hidden
        layers, dropout = range(architecture.layers), architecture.dropout
        self.words = nn.Embedding(N_SPECIAL + len(vocabulary.words), embedding)
        self.positions, self.steps, self.remaining = (
            nn.Embedding(_MAX_POSITIONS, embedding) for _ in range(3)
        )
        for table in (self.words, self.positions, self.steps, self.remaining):
            nn.init.normal_(table.weight, std=0.1)
        self.into_encoder, self.into_decoder = (_linear(embedding, hidden) for _ in range(2))
        self.encoder = nn.ModuleList(GatedConv(hidden, dropout) for _ in layers)
        self.decoder = nn.ModuleList(GatedConv(hidden, dropout) for _ in layers)
        self.queries = nn.ModuleList(_linear(hidden, embedding) for _ in layers)
        self.contexts = nn.ModuleList(_linear(embedding, hidden) for _ in layers)
        self.keys, self.output = (_linear(hidden, embedding) for _ in range(2))
        self.generator = _linear(embedding, N_SPECIAL + len(vocabulary.generated))
        self.dropout = nn.Dropout(dropout)

    def encode(self, source: SourceTensors) -> Memory:
        positions = torch.arange(source.token_ids.size(1), device=self.device)
        positions = positions.clamp(max=_MAX_POSITIONS - 1)
        words = self.words(source.word_ids.gather(1, source.token_ids))
        embedded = self.dropout(words + self.positions(positions))
        states = self.into_encoder(embedded)
        for gate in self.encoder:
            padded = pad(self.dropout(states * source.mask[..., None]), (0, 0, 1, 1))
            states = (states + gate(padded)) * _SQRT_HALF
        keys = self.keys(states)
        return Memory(source, (keys + embedded) * _SQRT_HALF, (keys,))

    def score(
        self, memory: Memory, form: Form, summaries: Summaries, budgets: Budgets
    ) -> TokenScores:
        token_ids = summaries.token_ids
        steps = torch.arange(token_ids.size(2), device=self.device)
        previous = pad(token_ids, (1, 0), value=END)[..., :-1]
        _last, _step, _budget, *caches = self.start(memory, budgets)
        outputs, _ = self._decode(memory, previous, steps, budgets.lengths[..., None], caches)
        log_probs = generation_log_probs(self.generator, outputs, token_ids, summaries.mask)
        return TokenScores(log_probs, torch.ones_like(log_probs))

    def start(self, memory: Memory, budgets: Budgets) -> State:
        lengths = budgets.lengths
        cache = memory.states.new_zeros(
            (*lengths.shape, _KERNEL_SIZE - 1, self.architecture.hidden)
        )
        last, step = torch.full_like(lengths, END), torch.zeros_like(lengths)
        return last, step, lengths, *[cache] * len(self.decoder)

    def forward(self, memory: Memory, form: Form, state: State) -> tuple[Prediction, State]:
        last, step, budget, *caches = state
        outputs, caches = self._decode(
            memory, last[..., None], step[..., None], budget[..., None], caches
        )
        log_probs = self.generator(outputs[:, :, 0]).float().log_softmax(-1)
        missing = memory.source.word_ids.size(1) - log_probs.size(-1)
        log_probs = pad(log_probs, (0, missing), value=log(MIN_PROB))
        mixture = torch.ones_like(log_probs[..., 0])
        return Prediction(log_probs, mixture), (last, step, budget, *caches)

    def update_state(self, memory: Memory, state: State, token_ids: Tensor) -> State:
        _last, step, budget, *caches = state
        return token_ids, step + 1, budget, *caches

    def _decode(
        self, memory: Memory, previous: Tensor, steps: Tensor, budgets: Tensor, caches: list[Tensor]
    ) -> tuple[Tensor, list[Tensor]]:
        """Run the decoder.

        `previous` is (articles, summaries, steps), and each of `caches` holds a layer's last two
        inputs.
        """
        word_ids = memory.source.word_ids.gather(1, previous.flatten(1)).view(previous.shape)
        embedded = self.dropout(
            self.words(word_ids)
            + self.steps(steps.clamp(max=_MAX_POSITIONS - 1))
            + self.remaining((budgets - steps).clamp(0, _MAX_POSITIONS - 1))
        )
        states = self.into_decoder(embedded)
        [keys] = memory.extras
        mask = memory.source.mask[:, None]
        new_caches = []
        for gate, query, context, cache in zip(
            self.decoder, self.queries, self.contexts, caches, strict=True
        ):
            padded = torch.cat([cache, self.dropout(states)], dim=2)
            new_caches.append(padded[:, :, 1 - _KERNEL_SIZE :])
            gated = gate(padded)
            queries = ((query(gated) + embedded) * _SQRT_HALF).flatten(1, 2)
            scores = (queries @ keys.transpose(1, 2)).float()
            attended = scores.masked_fill(~mask, -torch.inf).softmax(-1) @ memory.states
            attended = context(attended * mask.sum(-1, keepdim=True).sqrt()).view(gated.shape)
            states = (states + (gated + attended) * _SQRT_HALF) * _SQRT_HALF
        return self.dropout(self.output(states)), new_caches
