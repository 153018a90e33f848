"""Tanzaku's own network: a pointer-generator with LenEmb that tracks where it last copied from."""

import torch
from torch import Tensor, nn

from summarizer.backends.pointer.features import FEATURE_VALUES
from summarizer.backends.pointer.networks.architecture import Architecture
from summarizer.backends.pointer.networks.copy_state import ATTENTION_FEATURE_VALUES, CopyState
from summarizer.backends.pointer.networks.encoder import Encoder
from summarizer.backends.pointer.networks.layers import LSTM
from summarizer.backends.pointer.networks.network import (
    Budgets,
    Memory,
    Network,
    Prediction,
    State,
    Summaries,
    TokenScores,
    gather_rows,
    mix_distributions,
)
from summarizer.backends.pointer.source import SourceTensors
from summarizer.backends.pointer.vocabulary import N_SPECIAL, UNKNOWN, Vocabulary
from summarizer.text.form import Form

_FORM_IDS = {Form.HEADLINE: 0, Form.SENTENCES: 1}


class Attention(nn.Module):
    """Dot-product attention, plus a bias for each feature that depends on the decoder's state."""

    def __init__(self, hidden: int) -> None:
        super().__init__()
        self.query = nn.Linear(hidden, hidden // 2)
        self.bias = nn.Linear(hidden, ATTENTION_FEATURE_VALUES)

    def forward(
        self, states: Tensor, keys: Tensor, attention_features: Tensor, padding: Tensor
    ) -> Tensor:
        """Map states (articles, queries, hidden) to weights (articles, queries, words)."""
        biases = self.bias(states).gather(2, attention_features.flatten(2))
        biases = biases.view(attention_features.shape).sum(2)
        scores = torch.baddbmm(biases, self.query(states), keys, alpha=keys.size(1) ** -0.5)
        return (scores.float() + padding).softmax(-1)


class PointerGenerator(Network):
    stored_names = (("context_attention.", "glance."), ("copy_context.", "reading."))

    def __init__(self, architecture: Architecture, vocabulary: Vocabulary) -> None:
        super().__init__(architecture, vocabulary)
        embedding, hidden = architecture.embedding, architecture.hidden
        self.words = nn.Embedding(N_SPECIAL + len(vocabulary.words), embedding)
        self.features = nn.EmbeddingBag(
            FEATURE_VALUES + N_SPECIAL + len(vocabulary.tags), embedding, mode="sum"
        )
        self.remaining = nn.Embedding(architecture.longest + 1, embedding)
        self.forms = nn.Embedding(len(Form) * (1 + architecture.knows_limits), embedding)
        for table in (self.words, self.features, self.remaining, self.forms):
            nn.init.normal_(table.weight, std=0.1)
        self.embedding_norm = nn.LayerNorm(embedding)
        self.encoder = Encoder(embedding, hidden, architecture.dropout)
        self.keys = nn.Linear(hidden, hidden)
        self.copy_context = nn.Linear(2 * hidden, hidden)
        self.decoder = LSTM(hidden + 2 * embedding, hidden)
        self.state_norm = nn.LayerNorm(hidden)
        self.context_attention, self.pointer = Attention(hidden), Attention(hidden)
        self.combine = nn.Sequential(nn.Linear(2 * hidden + embedding, hidden), nn.GELU())
        self.output = nn.Sequential(nn.Linear(2 * hidden, hidden), nn.GELU())
        self.generator = nn.Linear(hidden, N_SPECIAL + len(vocabulary.generated))
        self.mixture = nn.Linear(hidden, 1)
        self.dropout = nn.Dropout(architecture.dropout)

    def encode(self, source: SourceTensors) -> Memory:
        word_ids = source.word_ids
        if self.training:  # Hiding words makes the model rely on their features and context.
            noise = torch.rand(word_ids.shape, device=self.device)
            hide = (noise < self.architecture.word_dropout) & ~source.grammar
            hide[:, :N_SPECIAL] = False
            word_ids = word_ids.masked_fill(hide, UNKNOWN)
        states = self._states(word_ids.gather(1, source.token_ids), source)
        keys = self.keys(states).transpose(1, 2).chunk(2, dim=1)
        padding = torch.where(source.mask, 0.0, -torch.inf)[:, None]
        return Memory(source, states, (self._embed(word_ids, source.tags), *keys, padding))

    def score(
        self, memory: Memory, form: Form, summaries: Summaries, budgets: Budgets
    ) -> TokenScores:
        log_probs, mixture = self.predictions(memory, form, summaries, budgets)
        token_ids = summaries.token_ids
        own = log_probs.gather(2, token_ids.flatten(1)[..., None])
        return TokenScores(own.view(token_ids.shape), mixture.view(token_ids.shape))

    def predictions(
        self, memory: Memory, form: Form, summaries: Summaries, budgets: Budgets
    ) -> Prediction:
        """Predict the next token at every step. The second dimension is summaries * steps."""
        token_ids, lengths, _mask = summaries
        steps = token_ids.size(2)
        by_step = CopyState.along(memory.source, budgets.lengths, token_ids, lengths)
        copy_state = CopyState(*(part.flatten(1, 2) for part in by_step))
        is_limit = budgets.is_limit.repeat_interleave(steps, dim=1)
        inputs, copy_context, length = self._inputs(memory, form, copy_state, is_limit)
        states = self.decoder.run(inputs.view(-1, steps, inputs.size(-1)))
        return self._predict(
            memory, copy_state, states.reshape(copy_context.shape) + copy_context, length
        )

    def start(self, memory: Memory, budgets: Budgets) -> State:
        zeros = memory.states.new_zeros((*budgets.lengths.shape, self.architecture.hidden))
        return zeros, zeros, budgets.is_limit, *CopyState.start(memory.source, budgets.lengths)

    def forward(self, memory: Memory, form: Form, state: State) -> tuple[Prediction, State]:
        hidden, cell, is_limit, *copy_tensors = state
        copy_state = CopyState(*copy_tensors)
        inputs, copy_context, length = self._inputs(memory, form, copy_state, is_limit)
        hidden, cell = self.decoder.step(inputs, hidden, cell)
        prediction = self._predict(memory, copy_state, hidden + copy_context, length)
        return prediction, (hidden, cell, is_limit, *copy_state)

    def update_state(self, memory: Memory, state: State, token_ids: Tensor) -> State:
        lengths = memory.source.lengths.gather(1, token_ids)
        hidden, cell, is_limit, *copy_tensors = state
        copy_state = CopyState(*copy_tensors).update_state(memory.source, token_ids, lengths)
        return hidden, cell, is_limit, *copy_state

    def _states(self, word_ids: Tensor, source: SourceTensors) -> Tensor:
        embedded = self._embed(word_ids, source.features)
        states: Tensor = self.encoder(embedded, source.token_ids, source.mask)
        return states

    def _embed(self, word_ids: Tensor, features: Tensor) -> Tensor:
        words = self.words(word_ids)
        normed: Tensor = self.embedding_norm(
            words + self.features(features.flatten(0, 1)).view_as(words)
        )
        return normed

    def _inputs(
        self, memory: Memory, form: Form, copy_state: CopyState, is_limit: Tensor
    ) -> tuple[Tensor, Tensor, Tensor]:
        """Return the decoder's input, and the two parts of it that are used again."""
        remaining = self.remaining(copy_state.remaining.clamp(0, self.architecture.longest))
        length = self.embedding_norm(remaining + self.forms(len(Form) * is_limit + _FORM_IDS[form]))
        # The encoder's states at the pointer, and wherever else the last word stands.
        at_pointer = gather_rows(memory.states, copy_state.pointer.clamp(min=0))
        at_pointer = at_pointer * (copy_state.pointer >= 0)[..., None]
        matches = copy_state.run.float().square()
        at_matches = matches / matches.sum(-1, keepdim=True).clamp(min=1) @ memory.states
        copy_context = self.copy_context(torch.cat([at_pointer, at_matches], dim=-1))
        embeddings, *_ = memory.extras
        previous = self.dropout(gather_rows(embeddings, copy_state.last))
        return torch.cat([previous, copy_context, length], dim=-1), copy_context, length

    def _predict(
        self, memory: Memory, copy_state: CopyState, states: Tensor, length: Tensor
    ) -> Prediction:
        _, context_keys, pointer_keys, padding = memory.extras
        states = self.dropout(self.state_norm(states))
        attention_features = copy_state.attention_features(memory.source)
        weights = self.context_attention(states, context_keys, attention_features, padding)
        context = weights @ memory.states
        states = states + self.combine(torch.cat([states, context, length], dim=-1))
        copy = self.pointer(states, pointer_keys, attention_features, padding)
        output = self.dropout(self.output(torch.cat([states, copy @ memory.states], dim=-1)))
        mixture = self.mixture(output)[..., 0].float().sigmoid()
        generate = self.generator(output).float().softmax(-1)
        return Prediction(mix_distributions(memory.source, mixture, generate, copy), mixture)
