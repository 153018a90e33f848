"""Assessing texts against their article."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple, Self

import numpy as np
import torch
from numpy.typing import NDArray

from summarizer.checks.findings import Finding, Kind
from summarizer.corpus import MAX_SUMMARY_LENGTH, Article
from summarizer.device import batch_size, best_device, in_batches, is_bfloat16_gpu, works_in_bulk
from summarizer.text.cleaning import clean_article
from summarizer.text.language import Language
from summarizer.text.words import fold
from summarizer.verifier.adapter import SHIPPED, Adapter, read_adapter
from summarizer.verifier.base import TOKENIZER, DownloadCallback, base_folder
from summarizer.verifier.excerpts import excerpt
from summarizer.verifier.faults import passage_about, words_at_fault
from summarizer.verifier.network import FAULTS, Logits, VerifierNetwork
from summarizer.verifier.storage import load_network
from summarizer.verifier.tokens import TextTokens, VerifierTokenizer
from summarizer.verifier.verdicts import Assessment, Verdict

_MAX_TEXTS_PER_ROW = 16
"""They share one row, and attention's cost grows with its square."""
_BYTES_PER_ROW = 64 * 2**20
"""A generous guess at the memory that a row takes in a batch."""
_CACHED_TOKENS = 256
"""Excerpts whose tokens are kept, because a batch's articles come back in later rounds."""
_EMPTY = Assessment(good=0, wrong=0, garbled=0, weak=1)


class _Row(NamedTuple):
    """Texts that are read together, against the same excerpt of their article."""

    article: Article
    excerpt: Article
    texts: list[str]


class Verifier:
    """Assesses Japanese texts. It caches the last few articles' encodings, about 15 MB each."""

    def __init__(
        self,
        network: VerifierNetwork,
        tokenizer: VerifierTokenizer,
        adapter: Adapter,
        cached_articles: int = 2,
    ) -> None:
        self.version, self._adapter = adapter.version, adapter
        self._network, self._tokenizer = network, tokenizer
        self.works_in_bulk = works_in_bulk(network.device)
        self._is_bfloat16 = is_bfloat16_gpu(network.device)
        self._tokens = lru_cache(_CACHED_TOKENS if self.works_in_bulk else 0)(tokenizer.article)
        self._encoded = lru_cache(cached_articles)(
            lambda article: network.encode(tokenizer.article(article))
        )

    @classmethod
    def load(
        cls,
        adapter: Adapter | Path | str = SHIPPED,
        base: Path | str | None = None,
        progress: DownloadCallback | None = None,
    ) -> Self:
        """Load an adapter. `base` is a folder with XLM-R's files, or else they are downloaded."""
        if not isinstance(adapter, Adapter):
            adapter = read_adapter(Path(adapter))
        folder = base_folder(adapter.manifest.base, Path(base) if base else None, progress)
        network = load_network(adapter, folder)
        network.merge()
        if is_bfloat16_gpu(device := best_device()):
            network.to_bfloat16()
        return cls(network.to(device).eval(), VerifierTokenizer(folder / TOKENIZER), adapter)

    def with_own_cache(self, cached_articles: int) -> Self:
        """Return a verifier on the same weights, whose articles evict none of this one's."""
        return type(self)(self._network, self._tokenizer, self._adapter, cached_articles)

    @torch.inference_mode()
    def assess(self, article: Article, texts: Sequence[str]) -> list[Assessment]:
        found: dict[str, Assessment] = {}
        for row in _rows(article, texts):
            with self._precision():
                encoded = self._encoded(row.excerpt)
                tokens = [self._tokenizer.text(text, encoded.tokens) for text in row.texts]
                logits = self._network(encoded, tokens)
            [assessments] = self._read([row], [tokens], logits)
            found |= assessments
        return _in_order(found, texts)

    @torch.inference_mode()
    def assess_each(
        self, requests: Sequence[tuple[Article, Sequence[str]]]
    ) -> list[list[Assessment]]:
        """Assess many articles' texts, in batches that fit the device."""
        by_article: dict[Article, list[str]] = defaultdict(list)
        for article, texts in requests:
            by_article[article] += texts
        rows = [row for article, texts in by_article.items() for row in _rows(article, texts)]
        rows.sort(key=lambda row: len(row.excerpt.text) + sum(map(len, row.texts)))  # Less padding.
        size = batch_size(self._network.device, _BYTES_PER_ROW)
        found: dict[Article, dict[str, Assessment]] = defaultdict(dict)
        for row, assessments in zip(rows, in_batches(self._assess_rows, rows, size), strict=True):
            found[row.article] |= assessments
        return [_in_order(found[article], texts) for article, texts in requests]

    def _assess_rows(self, rows: Sequence[_Row]) -> list[dict[str, Assessment]]:
        articles = [self._tokens(row.excerpt) for row in rows]
        tokens = [
            [self._tokenizer.text(text, article) for text in row.texts]
            for row, article in zip(rows, articles, strict=True)
        ]
        with self._precision():
            logits = self._network.score_rows(list(zip(articles, tokens, strict=True)))
        return self._read(rows, tokens, logits)

    def _precision(self) -> torch.autocast:
        return torch.autocast(self._network.device.type, torch.bfloat16, enabled=self._is_bfloat16)

    def _read(
        self, rows: Sequence[_Row], tokens: Sequence[Sequence[TextTokens]], logits: Logits
    ) -> list[dict[str, Assessment]]:
        """Return each row's assessments by text. All of them take two transfers from a GPU."""
        verdicts = iter(logits.verdicts.softmax(-1).tolist())
        faults = iter(logits.faults.sigmoid().cpu().numpy())
        return [
            {
                text: self._with_warning(
                    Assessment(*next(verdicts)), row.article, text, own, next(faults)
                )
                for text, own in zip(row.texts, row_tokens, strict=True)
            }
            for row, row_tokens in zip(rows, tokens, strict=True)
        ]

    def _with_warning(
        self,
        assessment: Assessment,
        article: Article,
        text: str,
        tokens: TextTokens,
        faults: NDArray[np.float32],
    ) -> Assessment:
        """Add a warning to a doubtful assessment. `faults` is (tokens, faults), from 0 to 1."""
        is_doubtful = assessment.wrong + assessment.garbled > self._adapter.manifest.warn_above
        if not is_doubtful or not any(span.end for span in tokens.spans):
            return assessment
        verdict = Verdict.WRONG if assessment.wrong >= assessment.garbled else Verdict.GARBLED
        span = words_at_fault(text, tokens.spans, faults[:, FAULTS.index(verdict)].tolist())
        kind = Kind.MEANING if verdict == Verdict.WRONG else Kind.GRAMMAR
        return assessment._replace(
            findings=(Finding(kind, span, passage_about(text, span, article)),)
        )


def _rows(article: Article, texts: Sequence[str]) -> Iterator[_Row]:
    read, by_excerpt = clean_article(article, Language.JAPANESE), defaultdict(list)
    for text in dict.fromkeys(text[:MAX_SUMMARY_LENGTH] for text in texts):
        if fold(text).strip():
            by_excerpt[excerpt(read, text)].append(text)
    for part, own in by_excerpt.items():
        for start in range(0, len(own), _MAX_TEXTS_PER_ROW):
            yield _Row(article, part, own[start : start + _MAX_TEXTS_PER_ROW])


def _in_order(found: dict[str, Assessment], texts: Sequence[str]) -> list[Assessment]:
    return [found.get(text[:MAX_SUMMARY_LENGTH], _EMPTY) for text in texts]
