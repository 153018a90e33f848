"""Tanzaku's own network: a pointer-generator with LenEmb that follows its trail in the article."""

import torch
from torch import Tensor, nn

from summarizer.models.architecture import Architecture
from summarizer.models.encoder import Encoder
from summarizer.models.features import FEATURE_VALUES
from summarizer.models.layers import DecoderLSTM, Linear
from summarizer.models.network import (
    Budgets,
    Memory,
    Network,
    Prediction,
    Reading,
    State,
    Summaries,
    mixed,
    rows_of,
)
from summarizer.models.source import SourceTensors
from summarizer.models.trail import CUE_VALUES, Trail
from summarizer.models.vocabulary import SPECIAL, UNKNOWN, Vocabulary
from summarizer.text.form import Form

_FORM_IDS = {Form.HEADLINE: 0, Form.SENTENCES: 1}


class Attention(nn.Module):
    """Dot-product attention, plus a bias for each cue that depends on the decoder's state."""

    def __init__(self, hidden: int) -> None:
        super().__init__()
        self.query = Linear(hidden, hidden // 2)
        self.bias = Linear(hidden, CUE_VALUES)

    def forward(self, states: Tensor, keys: Tensor, cues: Tensor, padding: Tensor) -> Tensor:
        """(articles, queries, hidden) to weights (articles, queries, words)."""
        biases = self.bias(states).gather(2, cues.flatten(2)).view(cues.shape).sum(2)
        scores = torch.baddbmm(biases, self.query(states), keys, alpha=keys.size(1) ** -0.5)
        return (scores.float() + padding).softmax(-1)


class PointerGenerator(Network):
    def __init__(self, architecture: Architecture, vocabulary: Vocabulary) -> None:
        super().__init__(architecture, vocabulary)
        embedding, hidden = architecture.embedding, architecture.hidden
        self.words = nn.Embedding(SPECIAL + len(vocabulary.words), embedding)
        self.features = nn.EmbeddingBag(
            FEATURE_VALUES + SPECIAL + len(vocabulary.tags), embedding, mode="sum"
        )
        self.remaining = nn.Embedding(architecture.longest + 1, embedding)
        self.forms = nn.Embedding(len(Form) * (1 + architecture.knows_limits), embedding)
        for table in (self.words, self.features, self.remaining, self.forms):
            nn.init.normal_(table.weight, std=0.1)
        self.embedding_norm = nn.LayerNorm(embedding)
        self.encoder = Encoder(embedding, hidden, architecture.dropout)
        self.keys = Linear(hidden, hidden)
        self.reading = Linear(2 * hidden, hidden)
        self.decoder = DecoderLSTM(hidden + 2 * embedding, hidden)
        self.state_norm = nn.LayerNorm(hidden)
        self.glance, self.pointer = Attention(hidden), Attention(hidden)
        self.combine = nn.Sequential(Linear(2 * hidden + embedding, hidden), nn.GELU())
        self.output = nn.Sequential(Linear(2 * hidden, hidden), nn.GELU())
        self.generator = Linear(hidden, SPECIAL + len(vocabulary.generated))
        self.mixture = Linear(hidden, 1)
        self.dropout = nn.Dropout(architecture.dropout)

    def encode(self, source: SourceTensors) -> Memory:
        word_ids = source.word_ids
        if self.training:  # Hiding words makes the model rely on their features and context.
            chance = torch.rand(word_ids.shape, device=self.device)
            hide = (chance < self.architecture.word_dropout) & ~source.grammar
            hide[:, :SPECIAL] = False
            word_ids = word_ids.masked_fill(hide, UNKNOWN)
        states = self._states(word_ids.gather(1, source.entries), source)
        keys = self.keys(states).transpose(1, 2).chunk(2, dim=1)
        padding = torch.where(source.mask, 0.0, -torch.inf)[:, None]
        return Memory(source, states, (self._embed(word_ids, source.tags), *keys, padding))

    def read(self, memory: Memory, form: Form, summaries: Summaries, budgets: Budgets) -> Reading:
        log_probs, mixture = self.predictions(memory, form, summaries, budgets)
        entries = summaries.entries
        own = log_probs.gather(2, entries.flatten(1)[..., None])
        return Reading(own.view(entries.shape), mixture.view(entries.shape))

    def predictions(
        self, memory: Memory, form: Form, summaries: Summaries, budgets: Budgets
    ) -> Prediction:
        """At every place. The second dimension is summaries * steps."""
        (entries, lengths, _), steps = summaries, summaries.entries.size(2)
        trails = [Trail.start(memory.source, budgets.lengths)]
        for step in range(steps - 1):
            trails.append(trails[-1].after(memory.source, entries[..., step], lengths[..., step]))
        trail = Trail(*(torch.stack(part, 2).flatten(1, 2) for part in zip(*trails, strict=True)))
        is_limit = budgets.is_limit.repeat_interleave(steps, dim=1)
        inputs, reading, length = self._inputs(memory, form, trail, is_limit)
        states, _ = self.decoder(inputs.view(-1, steps, inputs.size(-1)))
        return self._predict(memory, trail, states.reshape(reading.shape) + reading, length)

    def start(self, memory: Memory, budgets: Budgets) -> State:
        nothing = memory.states.new_zeros((*budgets.lengths.shape, self.architecture.hidden))
        return nothing, nothing, budgets.is_limit, *Trail.start(memory.source, budgets.lengths)

    def forward(self, memory: Memory, form: Form, state: State) -> tuple[Prediction, State]:
        (hidden, cell, is_limit), trail = state[:3], Trail(*state[3:])
        inputs, reading, length = self._inputs(memory, form, trail, is_limit)
        hidden, cell = self.decoder.step(inputs, hidden, cell)
        return self._predict(memory, trail, hidden + reading, length), (hidden, cell, *state[2:])

    def after(self, memory: Memory, state: State, entries: Tensor) -> State:
        lengths = memory.source.lengths.gather(1, entries)
        return *state[:3], *Trail(*state[3:]).after(memory.source, entries, lengths)

    def _states(self, word_ids: Tensor, source: SourceTensors) -> Tensor:
        embedded = self._embed(word_ids, source.features)
        states: Tensor = self.encoder(embedded, source.entries, source.mask)
        return states

    def _embed(self, word_ids: Tensor, features: Tensor) -> Tensor:
        words = self.words(word_ids)
        normed: Tensor = self.embedding_norm(
            words + self.features(features.flatten(0, 1)).view_as(words)
        )
        return normed

    def _inputs(
        self, memory: Memory, form: Form, trail: Trail, is_limit: Tensor
    ) -> tuple[Tensor, Tensor, Tensor]:
        """The decoder's input, and the two parts of it that are used again."""
        remaining = self.remaining(trail.remaining.clamp(0, self.architecture.longest))
        length = self.embedding_norm(remaining + self.forms(len(Form) * is_limit + _FORM_IDS[form]))
        # The encoder's states at the pointer, and wherever else the last word stands.
        at_pointer = rows_of(memory.states, trail.pointer.clamp(min=0))
        at_pointer = at_pointer * (trail.pointer >= 0)[..., None]
        matches = trail.run.float().square()
        at_matches = matches / matches.sum(-1, keepdim=True).clamp(min=1) @ memory.states
        reading = self.reading(torch.cat([at_pointer, at_matches], dim=-1))
        previous = self.dropout(rows_of(memory.extras[0], trail.last))
        return torch.cat([previous, reading, length], dim=-1), reading, length

    def _predict(self, memory: Memory, trail: Trail, states: Tensor, length: Tensor) -> Prediction:
        _, glance_keys, pointer_keys, padding = memory.extras
        states, cues = self.dropout(self.state_norm(states)), trail.cues(memory.source)
        context = self.glance(states, glance_keys, cues, padding) @ memory.states
        states = states + self.combine(torch.cat([states, context, length], dim=-1))
        copy = self.pointer(states, pointer_keys, cues, padding)
        output = self.dropout(self.output(torch.cat([states, copy @ memory.states], dim=-1)))
        mixture = self.mixture(output)[..., 0].float().sigmoid()
        generate = self.generator(output).float().softmax(-1)
        return Prediction(mixed(memory.source, mixture, generate, copy), mixture)
