"""Assessing texts against their article."""

from collections import defaultdict
from collections.abc import Sequence
from functools import lru_cache
from pathlib import Path
from typing import Self

import torch

from summarizer.checks.findings import Finding, Kind
from summarizer.corpus import MAX_SUMMARY_LENGTH, Article
from summarizer.device import best_device
from summarizer.text.cleaning import clean_article
from summarizer.text.language import Language
from summarizer.text.words import fold
from summarizer.verifier.adapter import SHIPPED, Adapter, read_adapter
from summarizer.verifier.base import TOKENIZER, DownloadCallback, base_folder
from summarizer.verifier.excerpts import excerpt
from summarizer.verifier.faults import passage_about, words_at_fault
from summarizer.verifier.network import FAULTS, EncodedArticle, VerifierNetwork
from summarizer.verifier.storage import load_network
from summarizer.verifier.tokens import TextTokens, VerifierTokenizer
from summarizer.verifier.verdicts import Assessment, Verdict

_MAX_TEXTS_PER_ROW = 16
"""They share one row, and attention's cost grows with its square."""
_EMPTY = Assessment(good=0, wrong=0, garbled=0, weak=1)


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
        return cls(network.to(best_device()).eval(), VerifierTokenizer(folder / TOKENIZER), adapter)

    def with_own_cache(self, cached_articles: int) -> Self:
        """Return a verifier on the same weights, whose articles evict none of this one's."""
        return type(self)(self._network, self._tokenizer, self._adapter, cached_articles)

    @torch.inference_mode()
    def assess(self, article: Article, texts: Sequence[str]) -> list[Assessment]:
        read, by_excerpt = clean_article(article, Language.JAPANESE), defaultdict(list)
        texts = [text[:MAX_SUMMARY_LENGTH] for text in texts]
        for text in dict.fromkeys(texts):
            if fold(text).strip():
                by_excerpt[excerpt(read, text)].append(text)
        found: dict[str, Assessment] = {}
        for part, own in by_excerpt.items():
            for start in range(0, len(own), _MAX_TEXTS_PER_ROW):
                found |= self._assess(
                    article, self._encoded(part), own[start:][:_MAX_TEXTS_PER_ROW]
                )
        return [found.get(text, _EMPTY) for text in texts]

    def _assess(
        self, article: Article, encoded: EncodedArticle, texts: list[str]
    ) -> dict[str, Assessment]:
        tokens = [self._tokenizer.text(text, encoded.tokens) for text in texts]
        verdicts, faults = self._network(encoded, tokens)
        assessments = [Assessment(*probs) for probs in verdicts.softmax(-1).tolist()]
        return {
            text: self._with_warning(assessment, article, text, own, logits)
            for text, assessment, own, logits in zip(
                texts, assessments, tokens, faults, strict=True
            )
        }

    def _with_warning(
        self,
        assessment: Assessment,
        article: Article,
        text: str,
        tokens: TextTokens,
        faults: torch.Tensor,
    ) -> Assessment:
        """Add a warning to a doubtful assessment. `faults` is (tokens, faults)."""
        is_doubtful = assessment.wrong + assessment.garbled > self._adapter.manifest.warn_above
        if not is_doubtful or not any(span.end for span in tokens.spans):
            return assessment
        verdict = Verdict.WRONG if assessment.wrong >= assessment.garbled else Verdict.GARBLED
        span = words_at_fault(
            text, tokens.spans, faults[:, FAULTS.index(verdict)].sigmoid().tolist()
        )
        kind = Kind.MEANING if verdict == Verdict.WRONG else Kind.GRAMMAR
        return assessment._replace(
            findings=(Finding(kind, span, passage_about(text, span, article)),)
        )
