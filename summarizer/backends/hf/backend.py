"""A pretrained network, behind the interface that every backend has."""

from collections.abc import Iterator, Sequence
from dataclasses import asdict
from itertools import compress
from pathlib import Path
from typing import Any, Self, TypeVar

import torch
from torch import Tensor, nn

from summarizer.backends.base import Budget, Candidate
from summarizer.backends.hf.beam import Beam, FreeBeam, MaskedBeam, beam_search
from summarizer.backends.hf.decoder import Decoder
from summarizer.backends.hf.length_mask import LengthMask
from summarizer.backends.hf.scoring import sample, token_scores
from summarizer.backends.hf.storage import adapter_shape, adapter_weights, load_base, with_adapter
from summarizer.backends.hf.tokenization import Tokenizer
from summarizer.corpus import Article
from summarizer.decoding.constraints import DraftConstraints
from summarizer.decoding.weights import DecodingWeights
from summarizer.messages import Message, gettext_noop
from summarizer.models.folder import LATEST_FORMAT, PRETRAINED, ModelFiles, write_folder
from summarizer.models.pretrained import BaseUnavailableError, PretrainedBase
from summarizer.models.prompts import INSTRUCTIONS, Prompt
from summarizer.text.counting import graphemes
from summarizer.text.house_words import HouseWord

Item = TypeVar("Item")

_ROWS = {"cpu": 40, "cuda": 512}
"""How many texts are written at once."""
_FREE_CHARACTERS = 400
"""How far a free text may run over before it counts as a loop."""


class HuggingFaceBackend:
    knows_limits = True
    house_words: Sequence[HouseWord] = ()

    def __init__(self, files: ModelFiles, network: Any, tokenizer: Any, prompt: Prompt) -> None:
        self.language = files.language
        self.decoding = DecodingWeights.of(files, knows_limits=True)
        self.module = nn.ParameterList(p for p in network.parameters() if p.requires_grad)
        self._files, self._network, self._prompt = files, network, prompt
        self._tokenizer = Tokenizer(tokenizer, network, prompt, self.language)
        if not self._tokenizer.can_write():
            template = gettext_noop("{name} cannot write this language: its tokenizer lacks it.")
            raise BaseUnavailableError(Message(template, name=PretrainedBase.of(files).name))

    @classmethod
    def load(cls, files: ModelFiles) -> Self:
        """Load it for drafting, with any adapter merged into the base."""
        prompt = Prompt.of(files)
        network, tokenizer = load_base(PretrainedBase.of(files))
        if files.weights:
            with_adapter(network, files).merge_adapter()
        return cls(files, network, tokenizer, prompt)

    @classmethod
    def for_training(cls, files: ModelFiles, seed: int) -> Self:
        """Load it with an adapter that can learn. A new adapter is always told the limit."""
        prompt = Prompt.of(files)
        if not files.weights and not prompt.tells_limit:
            prompt = INSTRUCTIONS[files.language]
        network, tokenizer = load_base(PretrainedBase.of(files))
        torch.manual_seed(seed)
        return cls(files, with_adapter(network, files), tokenizer, prompt)

    def save(self, folder: Path, record: dict[str, Any]) -> ModelFiles:
        description = {
            "format": LATEST_FORMAT,
            "kind": PRETRAINED,
            "language": self.language,
            "base": PretrainedBase.of(self._files)._asdict(),
            "lora": adapter_shape(self._files),
            "prompt": self._prompt._asdict(),
            "decoding": asdict(self.decoding),
            **record,
        }
        files = ModelFiles.describing(adapter_weights(self._network), description)
        write_folder(files, folder)
        return files

    @torch.inference_mode()
    def generate(
        self, articles: Sequence[Article], constraints: Sequence[DraftConstraints], n: int
    ) -> list[list[Candidate]]:
        prompts = map(self._tokenizer.prompt, articles, constraints)
        requests = list(zip(prompts, constraints, strict=True))
        beams = {request: self._beam(request[1], n) for request in requests}
        is_readable = [self.language.can_read(article.text) for article in articles]
        for batch in self._batches(list(dict.fromkeys(compress(requests, is_readable))), n):
            decoder = Decoder(self._network, [prompt for prompt, _ in batch])
            beam_search(decoder, [beams[request] for request in batch], self._tokenizer.end_ids)
        return [
            [
                self._candidate(text, score, own)
                for text, score in beams[prompt, own].finished.items()
            ]
            for prompt, own in requests
        ]

    @torch.no_grad()
    def sample(
        self, articles: Sequence[Article], constraints: Sequence[DraftConstraints], n: int
    ) -> list[list[str]]:
        decoder = self._decoder(articles, constraints)
        decoder.select([row for row in range(len(articles)) for _ in range(n)])
        max_tokens = self._tokenizer.max_tokens(1.5 * max(own.limit for own in constraints))
        drawn = sample(decoder, self._tokenizer.end_ids, max_tokens)
        texts = [self._tokenizer.decode(token_ids).strip() for token_ids in drawn]
        return [texts[start : start + n] for start in range(0, len(texts), n)]

    def score(
        self,
        articles: Sequence[Article],
        constraints: Sequence[DraftConstraints],
        texts: Sequence[Sequence[str]],
    ) -> Tensor:
        decoder = self._decoder(articles, constraints)
        decoder.select([row for row, own in enumerate(texts) for _ in own])
        targets = [self._tokenizer.target(text) for own in texts for text in own]
        return token_scores(decoder, targets).log_probs.sum(1).view(len(articles), -1)

    @torch.inference_mode()
    def missed(
        self,
        articles: Sequence[Article],
        constraints: Sequence[DraftConstraints],
        texts: Sequence[str],
        house_words: Sequence[HouseWord],
    ) -> list[float]:
        shares = []
        for rows in self._batches(list(range(len(articles))), self.decoding.beam_size):
            decoder = self._decoder([articles[r] for r in rows], [constraints[r] for r in rows])
            scores = token_scores(decoder, [self._tokenizer.target(texts[row]) for row in rows])
            shares += (scores.is_missed.sum(1) / scores.mask.sum(1)).tolist()
        return shares

    def length(self, text: str) -> int:
        return len(graphemes(text))

    def word_parameters(self) -> list[nn.Parameter]:
        return []

    def begin(self, stage: str) -> None:
        """Do nothing: an adapter is trained without dropout."""

    def _decoder(
        self, articles: Sequence[Article], constraints: Sequence[DraftConstraints]
    ) -> Decoder:
        styled = map(DraftConstraints.styled_article, constraints, articles)
        return Decoder(self._network, list(map(self._tokenizer.prompt, styled, constraints)))

    def _batches(self, rows: list[Item], texts_each: int) -> Iterator[list[Item]]:
        size = max(1, _ROWS[self._network.device.type] // texts_each)
        return (rows[start : start + size] for start in range(0, len(rows), size))

    def _beam(self, constraints: DraftConstraints, size: int) -> Beam:
        tokenizer = self._tokenizer
        if constraints.free:
            max_tokens = tokenizer.max_tokens(constraints.limit + _FREE_CHARACTERS)
            return FreeBeam(tokenizer, size, max_tokens)
        return MaskedBeam(LengthMask(tokenizer, constraints), size, self.decoding.per_character)

    def _candidate(self, text: str, log_prob: float, constraints: DraftConstraints) -> Candidate:
        words = tuple(word.text for word in self.language.words(text))
        budget = Budget(int(constraints.limit), is_limit=True) if self._prompt.tells_limit else None
        return Candidate(text, log_prob, words, budget, is_paraphrase=True)
