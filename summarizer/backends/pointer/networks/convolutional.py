"""LC: the convolutional encoder-decoder of Gehring et al. (2017), with length control after Liu
et al. (2018). As in Makino et al., it is told how many words remain, and it cannot copy.
"""

from math import log, sqrt

import torch
from torch import Tensor, nn
from torch.nn.functional import glu, pad

from summarizer.backends.pointer.networks.architecture import Architecture
from summarizer.backends.pointer.networks.network import (
    FLOOR,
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
from summarizer.backends.pointer.vocabulary import END, SPECIAL, Vocabulary
from summarizer.text.form import Form

_KERNEL, _POSITIONS = 3, 401
_HALF = sqrt(0.5)
"""Keeps the variance of a sum of two."""


def _linear(inputs: int, outputs: int, gain: float = 1) -> nn.Linear:
    layer = nn.Linear(inputs, outputs)
    nn.init.normal_(layer.weight, std=sqrt(gain / inputs))
    nn.init.zeros_(layer.bias)
    return layer


class Gate(nn.Module):
    """A convolution over time, with a gated linear unit."""

    def __init__(self, hidden: int, dropout: float) -> None:
        super().__init__()
        self.kernel = _linear(_KERNEL * hidden, 2 * hidden, gain=4 * (1 - dropout))

    def forward(self, padded: Tensor) -> Tensor:
        """(..., steps + 2, hidden) to (..., steps, hidden)."""
        steps = padded.size(-2) - _KERNEL + 1
        return glu(
            self.kernel(torch.cat([padded.narrow(-2, i, steps) for i in range(_KERNEL)], -1))
        )


class Convolutional(Network):
    counts_words = True

    def __init__(self, architecture: Architecture, vocabulary: Vocabulary) -> None:
        super().__init__(architecture, vocabulary)
        embedding, hidden = architecture.embedding, architecture.hidden
        layers, dropout = range(architecture.layers), architecture.dropout
        self.words = nn.Embedding(SPECIAL + len(vocabulary.words), embedding)
        self.positions, self.steps, self.remaining = (
            nn.Embedding(_POSITIONS, embedding) for _ in range(3)
        )
        for table in (self.words, self.positions, self.steps, self.remaining):
            nn.init.normal_(table.weight, std=0.1)
        self.into_encoder, self.into_decoder = (_linear(embedding, hidden) for _ in range(2))
        self.encoder = nn.ModuleList(Gate(hidden, dropout) for _ in layers)
        self.decoder = nn.ModuleList(Gate(hidden, dropout) for _ in layers)
        self.queries = nn.ModuleList(_linear(hidden, embedding) for _ in layers)
        self.contexts = nn.ModuleList(_linear(embedding, hidden) for _ in layers)
        self.keys, self.output = (_linear(hidden, embedding) for _ in range(2))
        self.generator = _linear(embedding, SPECIAL + len(vocabulary.generated))
        self.dropout = nn.Dropout(dropout)

    def encode(self, source: SourceTensors) -> Memory:
        places = torch.arange(source.token_ids.size(1), device=self.device).clamp(
            max=_POSITIONS - 1
        )
        words = self.words(source.word_ids.gather(1, source.token_ids))
        embedded = self.dropout(words + self.positions(places))
        states = self.into_encoder(embedded)
        for gate in self.encoder:
            padded = pad(self.dropout(states * source.mask[..., None]), (0, 0, 1, 1))
            states = (states + gate(padded)) * _HALF
        keys = self.keys(states)
        return Memory(source, (keys + embedded) * _HALF, (keys,))

    def score(
        self, memory: Memory, form: Form, summaries: Summaries, budgets: Budgets
    ) -> TokenScores:
        token_ids = summaries.token_ids
        steps = torch.arange(token_ids.size(2), device=self.device)
        before = pad(token_ids, (1, 0), value=END)[..., :-1]
        pasts = self.start(memory, budgets)[3:]
        outputs, _ = self._decode(memory, before, steps, budgets.lengths[..., None], pasts)
        own = generation_log_probs(self.generator, outputs, token_ids, summaries.mask)
        return TokenScores(own, torch.ones_like(own))

    def start(self, memory: Memory, budgets: Budgets) -> State:
        lengths = budgets.lengths
        past = memory.states.new_zeros((*lengths.shape, _KERNEL - 1, self.architecture.hidden))
        last, step = torch.full_like(lengths, END), torch.zeros_like(lengths)
        return last, step, lengths, *[past] * len(self.decoder)

    def forward(self, memory: Memory, form: Form, state: State) -> tuple[Prediction, State]:
        last, step, budget = (part[..., None] for part in state[:3])
        outputs, pasts = self._decode(memory, last, step, budget, state[3:])
        log_probs = self.generator(outputs[:, :, 0]).float().log_softmax(-1)
        lacking = memory.source.word_ids.size(1) - log_probs.size(-1)
        log_probs = pad(log_probs, (0, lacking), value=log(FLOOR))
        return Prediction(log_probs, torch.ones_like(log_probs[..., 0])), (*state[:3], *pasts)

    def update_state(self, memory: Memory, state: State, token_ids: Tensor) -> State:
        return token_ids, state[1] + 1, *state[2:]

    def _decode(
        self, memory: Memory, before: Tensor, steps: Tensor, budgets: Tensor, pasts: State
    ) -> tuple[Tensor, State]:
        """`before` is (articles, summaries, steps). A past is a layer's last two inputs."""
        word_ids = memory.source.word_ids.gather(1, before.flatten(1)).view(before.shape)
        embedded = self.dropout(
            self.words(word_ids)
            + self.steps(steps.clamp(max=_POSITIONS - 1))
            + self.remaining((budgets - steps).clamp(0, _POSITIONS - 1))
        )
        states, new_pasts, mask = self.into_decoder(embedded), [], memory.source.mask[:, None]
        for gate, query, context, past in zip(
            self.decoder, self.queries, self.contexts, pasts, strict=True
        ):
            padded = torch.cat([past, self.dropout(states)], dim=2)
            new_pasts.append(padded[:, :, 1 - _KERNEL :])
            gated = gate(padded)
            asked = ((query(gated) + embedded) * _HALF).flatten(1, 2)
            scores = (asked @ memory.extras[0].transpose(1, 2)).float()
            found = scores.masked_fill(~mask, -torch.inf).softmax(-1) @ memory.states
            found = context(found * mask.sum(-1, keepdim=True).sqrt()).view(gated.shape)
            states = (states + (gated + found) * _HALF) * _HALF
        return self.dropout(self.output(states)), tuple(new_pasts)
