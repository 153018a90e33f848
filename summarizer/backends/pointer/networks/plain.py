"""The pointer-generator of See et al. (2017), as Makino et al. compare it: PG, and PG w/ LE."""

import torch
from torch import Tensor, nn
from torch.nn.functional import pad

from summarizer.backends.pointer.networks.architecture import Architecture, Kind
from summarizer.backends.pointer.networks.encoder import BidirectionalLayer
from summarizer.backends.pointer.networks.layers import LSTM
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
    mix_distributions,
)
from summarizer.backends.pointer.source import SourceTensors
from summarizer.backends.pointer.vocabulary import END, N_SPECIAL, Vocabulary
from summarizer.text.form import Form

_MAX_LENGTHS, _LENGTH_EMBEDDING = 401, 100
"""Section 7.2 of Makino et al."""


class PlainPointerGenerator(Network):
    stored_names = (("energy.", "score."),)

    def __init__(self, architecture: Architecture, vocabulary: Vocabulary) -> None:
        super().__init__(architecture, vocabulary)
        embedding, hidden = architecture.embedding, architecture.hidden
        length = _LENGTH_EMBEDDING if architecture.kind == Kind.PG_LENEMB else 0
        self.words = nn.Embedding(N_SPECIAL + len(vocabulary.words), embedding)
        self.remaining = nn.Embedding(_MAX_LENGTHS, length) if length else None
        self.encoder = BidirectionalLayer(embedding, 2 * hidden)
        self.bridge = nn.Linear(2 * hidden, 2 * hidden)
        self.decoder = LSTM(embedding + length, hidden)
        self.keys = nn.Linear(2 * hidden, embedding, bias=False)
        self.query = nn.Linear(hidden, embedding)
        self.covered = nn.Parameter(torch.zeros(embedding))
        self.energy = nn.Linear(embedding, 1, bias=False)
        self.output = nn.Linear(3 * hidden, embedding)
        self.generator = nn.Linear(embedding, N_SPECIAL + len(vocabulary.generated))
        self.mixture = nn.Linear(3 * hidden + embedding + length, 1)
        self.dropout = nn.Dropout(architecture.dropout)

    def encode(self, source: SourceTensors) -> Memory:
        embedded = self.dropout(self.words(source.word_ids.gather(1, source.token_ids)))
        states = self.encoder(embedded, source.mask)
        ahead, behind = states.chunk(2, dim=-1)
        last = ahead[torch.arange(len(states), device=self.device), source.mask.sum(1) - 1]
        first = self.bridge(torch.cat([last, behind[:, 0]], dim=-1)).tanh()
        return Memory(source, states, (self.keys(states), *first.chunk(2, dim=-1)))

    def score(
        self, memory: Memory, form: Form, summaries: Summaries, budgets: Budgets
    ) -> TokenScores:
        token_ids, lengths, mask = summaries
        hidden, cell, coverage, *_ = self.start(memory, budgets)
        before = pad(token_ids, (1, 0), value=END)[..., :-1]
        remaining = budgets.lengths[..., None] - lengths.cumsum(-1) + lengths
        inputs = self._inputs(memory, before.flatten(1), remaining.flatten(1))
        first = (hidden.flatten(0, 1)[None].contiguous(), cell.flatten(0, 1)[None].contiguous())
        states = self.decoder.run(inputs.view(-1, token_ids.size(2), inputs.size(-1)), first)
        attention, repeated = [], []
        for query in self.query(states).view(*token_ids.shape, -1).unbind(2):
            attention.append(self._attend(memory, query, coverage))
            repeated.append(attention[-1].minimum(coverage).sum(-1))
            coverage = coverage + attention[-1]
        copy = torch.stack(attention, 2).flatten(1, 2)
        outputs, mixture = self._outputs(memory, inputs, states.reshape(*copy.shape[:2], -1), copy)

        # Only the given word's probability: a row over the whole extended vocabulary would be huge.
        own, source = token_ids.flatten(1), memory.source
        copied = (copy * (source.token_ids[:, None] == own[..., None])).sum(-1)
        generated = generation_log_probs(self.generator, outputs, own, mask.flatten(1)).exp()
        probs = mixture * generated * (own < self.generator.out_features) + (1 - mixture) * copied
        return TokenScores(
            probs.clamp(min=MIN_PROB).log().view(token_ids.shape),
            mixture.view(token_ids.shape),
            torch.stack(repeated, 2) if self.uses_coverage else 0.0,
        )

    def start(self, memory: Memory, budgets: Budgets) -> State:
        shape = budgets.lengths.shape
        _keys, hidden, cell = memory.extras
        hidden, cell = hidden[:, None].expand(*shape, -1), cell[:, None].expand(*shape, -1)
        coverage = torch.zeros((*shape, memory.states.size(1)), device=self.device)
        return hidden, cell, coverage, torch.full_like(budgets.lengths, END), budgets.lengths

    def forward(self, memory: Memory, form: Form, state: State) -> tuple[Prediction, State]:
        hidden, cell, coverage, last, remaining = state
        inputs = self._inputs(memory, last, remaining)
        hidden, cell = self.decoder.step(inputs, hidden, cell)
        copy = self._attend(memory, self.query(hidden), coverage)
        outputs, mixture = self._outputs(memory, inputs, hidden, copy)
        log_probs = mix_distributions(
            memory.source, mixture, self.generator(outputs).float().softmax(-1), copy
        )
        return Prediction(log_probs, mixture), (hidden, cell, coverage + copy, last, remaining)

    def update_state(self, memory: Memory, state: State, token_ids: Tensor) -> State:
        hidden, cell, coverage, _last, remaining = state
        remaining = remaining - memory.source.lengths.gather(1, token_ids)
        return hidden, cell, coverage, token_ids, remaining

    def _inputs(self, memory: Memory, last: Tensor, remaining: Tensor) -> Tensor:
        parts = [self.dropout(self.words(memory.source.word_ids.gather(1, last)))]
        if self.remaining is not None:
            parts.append(self.remaining(remaining.clamp(0, _MAX_LENGTHS - 1)))
        return torch.cat(parts, dim=-1)

    def _attend(self, memory: Memory, query: Tensor, coverage: Tensor) -> Tensor:
        """Return additive attention weights (articles, summaries, words) for the queries."""
        keys, _hidden, _cell = memory.extras
        features = keys[:, None] + query[:, :, None]
        if self.uses_coverage:
            features = features + coverage[..., None].to(query) * self.covered.to(query)
        scores: Tensor = self.energy(features.tanh_())[..., 0].float()
        return scores.masked_fill(~memory.source.mask[:, None], -torch.inf).softmax(-1)

    def _outputs(
        self, memory: Memory, inputs: Tensor, states: Tensor, copy: Tensor
    ) -> tuple[Tensor, Tensor]:
        """Return the generator's input, and the mixture coefficient."""
        both = self.dropout(torch.cat([states, copy @ memory.states], dim=-1))
        mixture = self.mixture(torch.cat([both, inputs], dim=-1))[..., 0].float().sigmoid()
        return self.output(both), mixture
