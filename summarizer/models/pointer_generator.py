"""A pointer-generator (See et al. 2017) with LenEmb (Kikuchi et al. 2016)."""

from typing import NamedTuple

import torch
from torch import Tensor, nn
from torch.nn.functional import one_hot, pad

from summarizer.models.architecture import Architecture
from summarizer.models.encoder import Encoder
from summarizer.models.features import FEATURE_VALUES
from summarizer.models.source import SourceTensors
from summarizer.models.trail import CUE_VALUES, Trail
from summarizer.models.vocabulary import SPECIAL, UNKNOWN, Vocabulary
from summarizer.text.form import Form

_FORM_IDS = {Form.HEADLINE: 0, Form.SENTENCES: 1}
State = tuple[Tensor, Tensor]
"""The decoder's hidden and cell state, each (1, articles * summaries, hidden)."""


class Memory(NamedTuple):
    source: SourceTensors
    states: Tensor  # (articles, words, hidden)
    keys: Tensor  # (articles, words, 2 * key size), for the two attentions

    def select(self, articles: Tensor) -> "Memory":
        return Memory(self.source.select(articles), self.states[articles], self.keys[articles])


class Attention(nn.Module):
    """Dot-product attention, plus a bias for each cue that depends on the decoder's state."""

    def __init__(self, hidden: int) -> None:
        super().__init__()
        self.query = nn.Linear(hidden, hidden // 2)
        self.bias = nn.Linear(hidden, CUE_VALUES)

    def forward(self, states: Tensor, keys: Tensor, cues: Tensor, mask: Tensor) -> Tensor:
        """(articles, queries, hidden) to weights (articles, queries, words)."""
        scores = self.query(states) @ keys.transpose(1, 2) * keys.size(-1) ** -0.5
        biases = self.bias(states).gather(2, cues.flatten(2)).view(cues.shape).sum(2)
        weights: Tensor = (scores + biases).float().masked_fill(~mask[:, None], -torch.inf)
        return weights.softmax(-1)


class PointerGenerator(nn.Module):
    def __init__(self, architecture: Architecture, vocabulary: Vocabulary) -> None:
        super().__init__()
        self.architecture, self.vocabulary = architecture, vocabulary
        embedding, hidden = architecture.embedding, architecture.hidden
        self.words = nn.Embedding(SPECIAL + len(vocabulary.words), embedding)
        self.features = nn.EmbeddingBag(
            FEATURE_VALUES + SPECIAL + len(vocabulary.tags), embedding, mode="sum"
        )
        self.remaining = nn.Embedding(architecture.longest + 1, embedding)
        self.forms = nn.Embedding(len(Form), embedding)
        for table in (self.words, self.features, self.remaining, self.forms):
            nn.init.normal_(table.weight, std=0.1)
        self.embedding_norm = nn.LayerNorm(embedding)
        self.encoder = Encoder(embedding, hidden, architecture.dropout)
        self.keys = nn.Linear(hidden, hidden)
        self.reading = nn.Linear(2 * hidden, hidden)
        self.decoder = nn.LSTM(hidden + 2 * embedding, hidden, batch_first=True)
        self.state_norm = nn.LayerNorm(hidden)
        self.glance, self.pointer = Attention(hidden), Attention(hidden)
        self.combine = nn.Sequential(nn.Linear(2 * hidden + embedding, hidden), nn.GELU())
        self.output = nn.Sequential(nn.Linear(2 * hidden, hidden), nn.GELU())
        self.generator = nn.Linear(hidden, SPECIAL + len(vocabulary.generated))
        self.mixture = nn.Linear(hidden, 1)
        self.dropout = nn.Dropout(architecture.dropout)

    @property
    def device(self) -> torch.device:
        return self.words.weight.device

    def without_dropout(self) -> None:
        """Like `eval()`, but gradients still flow: cuDNN refuses them for an LSTM in eval mode."""
        self.eval()
        for module in self.modules():
            if isinstance(module, nn.LSTM):
                module.train()

    def encode(self, source: SourceTensors) -> Memory:
        if self.training:  # Hiding words makes the model rely on their features and context.
            chance = torch.rand(source.word_ids.shape, device=self.device)
            hide = (chance < self.architecture.word_dropout) & ~source.grammar
            hide[:, :SPECIAL] = False
            source = source._replace(word_ids=source.word_ids.masked_fill(hide, UNKNOWN))
        embedded = self.words(source.word_ids.gather(1, source.entries))
        embedded = embedded + self.features(source.features.flatten(0, 1)).view_as(embedded)
        states = self.encoder(self.embedding_norm(embedded), source.entries, source.mask)
        return Memory(source, states, self.keys(states))

    def forward(
        self, memory: Memory, trail: Trail, form: Form, steps: int = 1, state: State | None = None
    ) -> tuple[Tensor, State]:
        """Log-probabilities of the next entry, (articles, summaries * steps, lexicon).

        `trail` holds `steps` consecutive trails for each summary, along its second dimension.
        """
        source = memory.source
        previous = self.words(source.word_ids.gather(1, trail.last))
        tags = source.tags.gather(1, trail.last[..., None].expand(-1, -1, source.tags.size(-1)))
        previous = self.embedding_norm(
            previous + self.features(tags.flatten(0, 1)).view_as(previous)
        )
        remaining = self.remaining(trail.remaining.clamp(0, self.architecture.longest))
        length = self.embedding_norm(remaining + self.forms.weight[_FORM_IDS[form]])
        reading = self._read(memory, trail)
        inputs = torch.cat([self.dropout(previous), reading, length], dim=-1)
        states, state = self._decode(inputs.view(-1, steps, inputs.size(-1)), state)
        states = self.dropout(self.state_norm(states.reshape(reading.shape) + reading))

        cues, (glance_keys, pointer_keys) = trail.cues(source), memory.keys.chunk(2, dim=-1)
        context = self.glance(states, glance_keys, cues, source.mask) @ memory.states
        states = states + self.combine(torch.cat([states, context, length], dim=-1))
        copy = self.pointer(states, pointer_keys, cues, source.mask)
        output = self.dropout(self.output(torch.cat([states, copy @ memory.states], dim=-1)))

        mixture = self.mixture(output).float().sigmoid()
        generate = mixture * self.generator(output).float().softmax(-1)
        probabilities = pad(generate, (0, source.word_ids.size(1) - generate.size(-1))).scatter_add(
            2, source.entries[:, None].expand_as(copy), (1 - mixture) * copy
        )
        return probabilities.clamp(min=1e-20).log(), state

    def log_probabilities(
        self, memory: Memory, form: Form, entries: Tensor, lengths: Tensor, budgets: Tensor
    ) -> Tensor:
        """Of each entry after those before it. Summaries are (articles, summaries, steps)."""
        distributions = self.distributions(memory, form, entries, lengths, budgets)
        return distributions.gather(2, entries.flatten(1)[..., None]).view(entries.shape)

    def distributions(
        self, memory: Memory, form: Form, entries: Tensor, lengths: Tensor, budgets: Tensor
    ) -> Tensor:
        """Log-probabilities at every place, (articles, summaries * steps, lexicon)."""
        trails = [Trail.start(memory.source, budgets)]
        for step in range(entries.size(2) - 1):
            trails.append(trails[-1].after(memory.source, entries[..., step], lengths[..., step]))
        whole = Trail(*(torch.stack(part, 2).flatten(1, 2) for part in zip(*trails, strict=True)))
        distributions: Tensor = self(memory, whole, form, steps=entries.size(2))[0]
        return distributions

    def _decode(self, inputs: Tensor, state: State | None) -> tuple[Tensor, State]:
        if state is None or not torch.is_inference_mode_enabled() or inputs.size(1) > 1:
            result: tuple[Tensor, State] = self.decoder(inputs, state)
            return result
        # For one step on a CPU, nn.LSTM spends longer repacking its weights than computing.
        last = (state[0][0], state[1][0])
        hidden, cell = torch.lstm_cell(inputs[:, 0], last, *self.decoder.parameters())
        return hidden, (hidden[None], cell[None])

    def _read(self, memory: Memory, trail: Trail) -> Tensor:
        """The encoder's states at the pointer, and wherever else the last word stands."""
        at_pointer = one_hot(trail.pointer + 1, trail.run.size(-1) + 1)[..., 1:].float()
        at_matches = trail.run.float().square()
        at_matches = at_matches / at_matches.sum(-1, keepdim=True).clamp(min=1)
        read = torch.cat([at_pointer @ memory.states, at_matches @ memory.states], dim=-1)
        reading: Tensor = self.reading(read)
        return reading
