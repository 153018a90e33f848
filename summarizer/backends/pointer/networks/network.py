"""What training and decoding ask of a network, whatever its kind."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import NamedTuple

import torch
from torch import Tensor, nn

from summarizer.backends.pointer.features import lengths
from summarizer.backends.pointer.networks.architecture import Architecture
from summarizer.backends.pointer.source import SourceTensors
from summarizer.backends.pointer.vocabulary import UNKNOWN, Vocabulary
from summarizer.text.form import Form
from summarizer.text.words import Word

MIN_PROB = 1e-20
"""The probability of a word that cannot be written."""
State = tuple[Tensor, ...]
"""The decoder's state for unfinished summaries. Each tensor starts with (articles, summaries)."""


class Memory(NamedTuple):
    """The encoder's output for a batch of articles."""

    source: SourceTensors
    states: Tensor  # (articles, words, size)
    extras: tuple[Tensor, ...]  # what else the network computes once for each article

    def select(self, articles: Tensor) -> "Memory":
        extras = tuple(tensor[articles] for tensor in self.extras)
        return Memory(self.source.select(articles), self.states[articles], extras)


class Budgets(NamedTuple):
    """The length that each summary is told to have. Both are (articles, summaries)."""

    lengths: Tensor
    is_limit: Tensor  # "at most", for a network that knows limits, and otherwise "exactly"

    @classmethod
    def exactly(cls, lengths: Tensor) -> "Budgets":
        return cls(lengths, torch.zeros_like(lengths, dtype=torch.bool))

    def repeated(self, times: int) -> "Budgets":
        return Budgets(*(part.expand(-1, times) for part in self))


class Summaries(NamedTuple):
    """Tensors are (articles, summaries, steps). Each summary is followed by END."""

    token_ids: Tensor
    lengths: Tensor
    mask: Tensor


class Prediction(NamedTuple):
    log_probs: Tensor  # (articles, summaries, vocabulary), of the next token
    mixture: Tensor  # (articles, summaries), the share of generation as against copying


class TokenScores(NamedTuple):
    """The scores of given summaries, word by word. Each is (articles, summaries, steps)."""

    log_probs: Tensor
    mixture: Tensor
    coverage_loss: Tensor | float = 0.0


class Network(nn.Module, ABC):
    counts_words = False
    """Its budgets are in words, and not in characters."""
    stored_names: tuple[tuple[str, str], ...] = ()
    """Layers that model folders and checkpoints know by another name, which comes second."""

    def __init__(self, architecture: Architecture, vocabulary: Vocabulary) -> None:
        super().__init__()
        self.architecture, self.vocabulary = architecture, vocabulary
        self.uses_coverage = architecture.coverage
        """Training turns it off until its last stage, as See et al. do."""
        self.register_state_dict_post_hook(_to_stored_names)  # type: ignore[no-untyped-call]
        self.register_load_state_dict_pre_hook(_from_stored_names)  # type: ignore[no-untyped-call]

    @property
    def device(self) -> torch.device:
        return next(self.parameters()).device

    def without_dropout(self) -> None:
        """Turn dropout off but keep LSTMs in training mode, which cuDNN needs for gradients."""
        self.eval()
        for module in self.modules():
            if isinstance(module, nn.LSTM):
                module.train()

    def lengths(self, words: Sequence[Word]) -> list[int]:
        """Return how much of a budget each word takes."""
        return [1] * len(words) if self.counts_words else lengths(words)

    def budget_for(self, characters: int) -> int:
        characters += self.vocabulary.language.leading_space
        return max(1, round(characters / self.architecture.word_length))

    @abstractmethod
    def encode(self, source: SourceTensors) -> Memory: ...

    @abstractmethod
    def score(
        self, memory: Memory, form: Form, summaries: Summaries, budgets: Budgets
    ) -> TokenScores:
        """Score all steps at once, each given the true words before it (teacher forcing)."""

    @abstractmethod
    def start(self, memory: Memory, budgets: Budgets) -> State: ...

    @abstractmethod
    def forward(self, memory: Memory, form: Form, state: State) -> tuple[Prediction, State]:
        """Predict the next token. Call `update_state` on the state before the next step."""

    @abstractmethod
    def update_state(self, memory: Memory, state: State, token_ids: Tensor) -> State:
        """Return the state once each summary has taken its token."""


def _to_stored_names(network: Network, weights: dict[str, Tensor], *_: object) -> None:
    for own, stored in network.stored_names:
        _rename(weights, own, stored)


def _from_stored_names(network: Network, weights: dict[str, Tensor], *_: object) -> None:
    for own, stored in network.stored_names:
        _rename(weights, stored, own)


def _rename(weights: dict[str, Tensor], old: str, new: str) -> None:
    for name in [name for name in weights if name.startswith(old)]:
        weights[new + name.removeprefix(old)] = weights.pop(name)


def gather_rows(table: Tensor, index: Tensor) -> Tensor:
    """Gather the rows at `index` (articles, n) from each article's table (articles, rows, size)."""
    articles, rows, size = table.shape
    starts = torch.arange(0, articles * rows, rows, device=index.device)[:, None]
    selected = table.reshape(-1, size).index_select(0, (index + starts).flatten())
    return selected.view(articles, -1, size)


def generation_log_probs(
    generator: nn.Linear, outputs: Tensor, token_ids: Tensor, mask: Tensor
) -> Tensor:
    """Return the log-probability of generating each token. Padding is skipped, to save memory."""
    wanted = token_ids[mask]
    wanted = wanted.masked_fill(wanted >= generator.out_features, UNKNOWN)
    chunks = zip(torch.split(outputs[mask], 128), torch.split(wanted, 128), strict=True)
    losses = [
        nn.functional.cross_entropy(generator(rows), targets, reduction="none")
        for rows, targets in chunks
    ]
    return torch.zeros(mask.shape, device=mask.device).masked_scatter(mask, -torch.cat(losses))


def mix_distributions(
    source: SourceTensors, mixture: Tensor, generate: Tensor, copy: Tensor
) -> Tensor:
    """Mix the generation and copy distributions into log-probabilities over the vocabulary."""
    share = mixture[..., None]
    padding = (0, source.word_ids.size(1) - generate.size(-1))
    probs = nn.functional.pad(share * generate, padding)
    probs = probs.scatter_add(2, source.token_ids[:, None].expand_as(copy), (1 - share) * copy)
    return probs.clamp(min=MIN_PROB).log()
