"""Verifiers that need no download: a real one on a tiny random base, and one with set opinions."""

import hashlib

from summarizer.checks.findings import Finding, Kind, Span
from summarizer.verifier.adapter import Adapter, Manifest, write_adapter
from summarizer.verifier.base import XLM_R, Base
from summarizer.verifier.verdicts import Assessment
from tests.files import SAMPLES

GOOD = Assessment(good=0.97, wrong=0.01, garbled=0.01, weak=0.01)


class Suspicious:
    """Finds a text wrong if it has one of the `words`, and otherwise good."""

    def __init__(self, *words):
        self.words, self.calls = words, []

    def assess(self, article, texts):
        self.calls.append(list(texts))
        return [self._assessment(article, text) for text in texts]

    def _assessment(self, article, text):
        for word in self.words:
            if (start := text.find(word)) >= 0:
                passage = article.body.partition("。")[0] + "。"
                finding = Finding(Kind.MEANING, Span(start, start + len(word)), passage)
                return Assessment(0.05, 0.9, 0.03, 0.02, (finding,))
        return GOOD


def write_base(folder):
    """Its tokens are the characters of the sample articles."""
    import torch
    from tokenizers import Tokenizer, models
    from transformers import XLMRobertaConfig, XLMRobertaModel

    characters = sorted({char for row in SAMPLES for char in row["title"] + row["body"]})
    tokens = ["<s>", "<pad>", "</s>", "<unk>", "▁", *characters]
    sizes = {"hidden_size": 16, "intermediate_size": 16, "num_attention_heads": 2}
    config = XLMRobertaConfig(
        vocab_size=len(tokens), num_hidden_layers=2, max_position_embeddings=514, **sizes
    )
    torch.manual_seed(0)
    XLMRobertaModel(config, add_pooling_layer=False).save_pretrained(folder)
    tokenizer = Tokenizer(models.Unigram([(token, -1.0) for token in tokens], unk_id=3))
    tokenizer.add_special_tokens(tokens[:4])
    tokenizer.save(str(folder / "tokenizer.json"))
    checksums = {n: hashlib.sha256((folder / n).read_bytes()).hexdigest() for n in XLM_R.sha256}
    return Base("tests/tiny", "0" * 40, checksums)


def write_untrained_adapter(folder, base, base_folder):
    """It warns of every text."""
    from summarizer.verifier.storage import adapter_weights, new_network

    weights = adapter_weights(new_network(base_folder, rank=2))
    write_adapter(Adapter(Manifest(base, rank=2, warn_above=0), weights), folder)
