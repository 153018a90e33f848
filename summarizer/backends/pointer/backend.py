"""A network, behind the interface that every backend has."""

from collections.abc import Sequence
from dataclasses import asdict
from pathlib import Path
from typing import Any, Self

import torch
from torch import Tensor, nn

from summarizer.backends.base import Candidate
from summarizer.backends.pointer.encoding import SourceCache
from summarizer.backends.pointer.networks.network import Network
from summarizer.backends.pointer.search.candidates import search
from summarizer.backends.pointer.search.sampling import sample
from summarizer.backends.pointer.storage import from_files, to_files
from summarizer.backends.pointer.teacher_forcing import groups, token_scores
from summarizer.backends.pointer.top_predictions import missed_shares, top_predictions
from summarizer.corpus import Article
from summarizer.decoding.constraints import DraftConstraints
from summarizer.decoding.weights import DecodingWeights
from summarizer.device import best_device
from summarizer.models.folder import ModelFiles, write_folder
from summarizer.text.house_words import HouseWord
from summarizer.text.language import join
from summarizer.training.settings import COVERAGE, RISK_STAGES

_WORD_LAYERS = ("words.", "generator.", "mixture.")


class PointerBackend:
    def __init__(self, network: Network, decoding: DecodingWeights | None = None) -> None:
        self.network = self.module = network.eval()
        self.language = network.vocabulary.language
        self.house_words = network.vocabulary.house_words
        self.knows_limits = network.architecture.knows_limits
        self.decoding = decoding or DecodingWeights.default(knows_limits=self.knows_limits)
        self._stage = ""
        self._cache: SourceCache | None = None

    @classmethod
    def load(cls, files: ModelFiles) -> Self:
        network = from_files(files, best_device())
        knows_limits = network.architecture.knows_limits
        return cls(network, DecodingWeights.of(files, knows_limits=knows_limits))

    def save(self, folder: Path, record: dict[str, Any]) -> ModelFiles:
        files = to_files(self.network, {"decoding": asdict(self.decoding), **record})
        write_folder(files, folder)
        return files

    def generate(
        self, articles: Sequence[Article], constraints: Sequence[DraftConstraints], n: int
    ) -> list[list[Candidate]]:
        return search(self.network, articles, constraints, n)

    @torch.no_grad()
    def sample(
        self, articles: Sequence[Article], constraints: Sequence[DraftConstraints], n: int
    ) -> list[list[str]]:
        texts = {}
        batches = groups(self.network, articles, constraints, self._cache)
        for form, rows, sources, memory, budgets in batches:
            drawn = sample(self.network, memory, form, budgets.repeated(n))
            for row, source, summaries in zip(rows, sources, drawn, strict=True):
                texts[row] = [join(source.words(token_ids)) for token_ids in summaries]
        return [texts[row] for row in range(len(articles))]

    def score(
        self,
        articles: Sequence[Article],
        constraints: Sequence[DraftConstraints],
        texts: Sequence[Sequence[str]],
    ) -> Tensor:
        """Return the texts' log-probabilities, minus the coverage loss in the coverage stage."""
        totals = torch.zeros((len(articles), len(texts[0])), device=self.network.device)
        batches = token_scores(self.network, articles, constraints, texts, self._cache)
        for rows, scores, mask in batches:
            penalty = scores.coverage_loss if self._stage == COVERAGE else 0
            totals[rows] = ((scores.log_probs - penalty) * mask).sum(-1)
        return totals

    def missed(
        self,
        articles: Sequence[Article],
        constraints: Sequence[DraftConstraints],
        texts: Sequence[str],
        house_words: Sequence[HouseWord],
    ) -> list[float]:
        predictions = top_predictions(self.network, articles, constraints, texts, house_words)
        return list(missed_shares(predictions, house_words, self.house_words))

    def length(self, text: str) -> int:
        total = sum(self.network.lengths(self.language.words(text)))
        return total if self.network.counts_words else max(0, total - self.language.leading_space)

    def word_parameters(self) -> list[nn.Parameter]:
        return [p for name, p in self.network.named_parameters() if name.startswith(_WORD_LAYERS)]

    def begin(self, stage: str) -> None:
        if stage != self._stage:
            self._cache = SourceCache(self.network)
        self._stage = stage
        is_late = stage == COVERAGE or stage in RISK_STAGES
        self.network.uses_coverage = self.network.architecture.coverage and is_late
        self.network.train()
        if stage in RISK_STAGES:
            self.network.without_dropout()
