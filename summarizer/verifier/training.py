"""From judged texts to an adapter. The same call resumes after an interruption."""

import hashlib
import json
import random
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import NamedTuple

import torch
from torch import nn
from torch.optim import AdamW, Optimizer

from summarizer.corpus import Article
from summarizer.device import best_device, has_bfloat16, map_on_cores
from summarizer.errors import InputError
from summarizer.text.cleaning import clean_article
from summarizer.text.language import Language
from summarizer.training.checkpoint import (
    CHECKPOINT,
    TrainingState,
    load_checkpoint,
    save_checkpoint,
)
from summarizer.verifier.adapter import MANIFEST, Adapter, Manifest, read_adapter, write_adapter
from summarizer.verifier.base import TOKENIZER, Base
from summarizer.verifier.corruptions import corrupt
from summarizer.verifier.excerpts import excerpt
from summarizer.verifier.judged import JudgedArticle, JudgedText, require_both_kinds
from summarizer.verifier.losses import verifier_loss
from summarizer.verifier.network import Logits, VerifierNetwork
from summarizer.verifier.storage import adapter_weights, load_network, new_network
from summarizer.verifier.tokens import TextTokens, VerifierTokenizer
from summarizer.verifier.validation import validation_scores
from summarizer.verifier.verdicts import Assessment, Verdict

_WARM_UP_STEPS, _CHECKPOINT_INTERVAL = 30, 25


@dataclass(frozen=True)
class VerifierSettings:
    epochs: int = 1
    frozen_layers: int = 4
    """No gradient passes through the lowest layers, which saves time on a CPU."""
    seed: int = 0
    rank: int = 32
    batch: int = 4
    """The batch size, in articles."""
    max_texts: int = 20
    """How many of an article's judged texts are used in one epoch."""
    learning_rate: float = 4e-4
    head_learning_rate: float = 1e-3
    body_only: float = 0.15
    """The share of articles shown without their headline."""
    validations_per_epoch: int = 2


class VerifierReport(NamedTuple):
    done: int
    total: int
    loss: float
    scores: dict[str, float] | None
    """The validation scores, after the steps that compute them."""


class ExcerptGroup(NamedTuple):
    """Texts that share one encoding of an article's excerpt."""

    excerpt: Article
    texts: list[JudgedText]


def train_verifier(
    training: Sequence[JudgedArticle],
    validation: Sequence[JudgedArticle],
    out: Path,
    settings: VerifierSettings,
    *,
    base: Base,
    base_folder: Path,
    parent: Adapter | None = None,
    report: Callable[[VerifierReport], None] = lambda _: None,
) -> None:
    """Train, and keep in `out` the adapter with the lowest validation loss."""
    require_both_kinds(validation)
    torch.manual_seed(settings.seed)
    if out.is_file():
        raise InputError(f"{out}: is a file. Give --out a folder.")
    if parent:
        network = load_network(parent, base_folder)
        settings = replace(settings, rank=parent.manifest.rank)
    else:
        network = new_network(base_folder, settings.rank)
    network.to(best_device())
    if network.device.type == "cpu" and has_bfloat16():
        network.freeze_in(torch.bfloat16)
        network.encoder.set_attn_implementation("eager")  # The fused kernel is slow in bfloat16.
    tokenizer = VerifierTokenizer(base_folder / TOKENIZER)
    record = {
        "settings": asdict(settings),
        "train": _data_record(training),
        "valid": _data_record(validation),
        "parent": parent and parent.version,
    }
    optimizer = _optimizer(network, settings)
    tuned = nn.ParameterList(p for group in optimizer.param_groups for p in group["params"])
    out.mkdir(parents=True, exist_ok=True)
    progress, checkpoint = TrainingState(_digest(record)), out / CHECKPOINT
    if checkpoint.exists():
        progress = load_checkpoint(checkpoint, progress.fingerprint, tuned, {"adam": optimizer})
    elif (out / MANIFEST).exists():
        if read_adapter(out).manifest.training != record:
            raise InputError(f"{out}: already holds another verifier. Choose another --out.")
        return
    else:  # An adapter without a checkpoint beside it is a finished one.
        save_checkpoint(checkpoint, progress, tuned, {"adam": optimizer})

    batches = list(_batches(training, settings))
    validations = settings.epochs * settings.validations_per_epoch
    validated = {round(len(batches) * n / validations) for n in range(1, validations + 1)}
    for batch in batches[progress.step :]:
        seed = settings.seed + progress.step  # So that a resumed run is as an unbroken one.
        torch.manual_seed(seed)
        progress.step += 1
        share = min(progress.step / _WARM_UP_STEPS, 1 - (progress.step - 1) / len(batches))
        for group in optimizer.param_groups:
            group["lr"] = share * group["peak_lr"]
        rng, scores = random.Random(seed), None
        loss = _step(
            network, tokenizer, optimizer, [_sample_texts(a, settings, rng) for a in batch]
        )
        if progress.step in validated:
            scores = _validate(network, tokenizer, validation)
            if all(scores["loss"] < earlier for earlier in progress.valid_losses):
                manifest = Manifest(base, settings.rank, scores["warn_above"], record, scores)
                write_adapter(Adapter(manifest, adapter_weights(network)), out)
            progress.valid_losses.append(scores["loss"])
        if scores or progress.step % _CHECKPOINT_INTERVAL == 0:
            save_checkpoint(checkpoint, progress, tuned, {"adam": optimizer})
        report(VerifierReport(progress.step, len(batches), loss, scores))
    checkpoint.unlink(missing_ok=True)


def _optimizer(network: VerifierNetwork, settings: VerifierSettings) -> Optimizer:
    frozen = [f".layer.{number}." for number in range(settings.frozen_layers)]
    if frozen:
        frozen += [".embeddings.", "roles."]
    head, encoder = [], []
    for name, parameter in network.adapter().items():
        parameter.requires_grad_(not any(part in name for part in frozen))
        if name.startswith("head."):
            head.append(parameter)
        elif parameter.requires_grad:
            encoder.append(parameter)
    groups = [
        {"params": head, "peak_lr": settings.head_learning_rate},
        {"params": encoder, "peak_lr": settings.learning_rate},
    ]
    return AdamW(groups, betas=(0.9, 0.98), weight_decay=0, fused=True)


def _batches(
    articles: Sequence[JudgedArticle], settings: VerifierSettings
) -> Iterator[list[JudgedArticle]]:
    rng = random.Random(settings.seed)
    for _ in range(settings.epochs):
        order = rng.sample(articles, len(articles))
        for start in range(0, len(order), settings.batch):
            yield order[start : start + settings.batch]


def _sample_texts(
    judged: JudgedArticle, settings: VerifierSettings, rng: random.Random
) -> JudgedArticle:
    """Return some of the judged texts, with one reference and a corrupted twin of it."""
    article, texts, references = judged
    texts = rng.sample(texts, min(len(texts), settings.max_texts))
    if references:
        reference = rng.choice(references)
        if reference not in (text.text for text in texts):
            texts.append(JudgedText(reference, Verdict.GOOD))
        if twin := corrupt(reference, article, rng):
            texts.append(twin)
    if rng.random() < settings.body_only:
        only_in_title = set(article.title) - set(article.body)
        if supported := [text for text in texts if only_in_title.isdisjoint(text.text)]:
            article, texts = Article("", article.body), supported
    return JudgedArticle(article, texts, references)


def _groups(articles: Sequence[JudgedArticle]) -> list[ExcerptGroup]:
    """Group the texts by excerpt, largest group first, so that the cores finish together."""
    texts_by_excerpt = defaultdict(list)
    for article, texts, _ in articles:
        read = clean_article(article, Language.JAPANESE)
        for text in texts:
            texts_by_excerpt[excerpt(read, text.text)].append(text)
    groups = [ExcerptGroup(*pair) for pair in texts_by_excerpt.items()]
    return sorted(groups, key=lambda g: -len(g.excerpt.body) - sum(len(t.text) for t in g.texts))


def _step(
    network: VerifierNetwork,
    tokenizer: VerifierTokenizer,
    optimizer: Optimizer,
    batch: Sequence[JudgedArticle],
) -> float:
    """Take an optimiser step and return the loss. Every text has the same weight."""
    size = sum(len(judged.texts) for judged in batch)

    def learn(group: ExcerptGroup) -> float:
        logits, tokens = _run(network, tokenizer, group)
        loss = verifier_loss(logits, group.texts, tokens) * len(group.texts) / size
        torch.autograd.backward(loss)
        return loss.item()

    network.train()
    optimizer.zero_grad()
    total = sum(map_on_cores(learn, _groups(batch), network.device))
    nn.utils.clip_grad_norm_(network.parameters(), 1.0)
    optimizer.step()
    return total


def _validate(
    network: VerifierNetwork, tokenizer: VerifierTokenizer, articles: Sequence[JudgedArticle]
) -> dict[str, float]:
    @torch.no_grad()
    def assess(group: ExcerptGroup) -> list[Assessment]:
        logits, _ = _run(network, tokenizer, group)
        return [Assessment(*row) for row in logits.verdicts.softmax(-1).tolist()]

    network.eval()
    groups = _groups(articles)
    return validation_scores(
        [one for some in map_on_cores(assess, groups, network.device) for one in some],
        [text.verdict for group in groups for text in group.texts],
    )


def _run(
    network: VerifierNetwork, tokenizer: VerifierTokenizer, group: ExcerptGroup
) -> tuple[Logits, list[TextTokens]]:
    with torch.autocast("cpu", torch.bfloat16, enabled=has_bfloat16()):
        encoded = network.encode(tokenizer.article(group.excerpt))
        tokens = [tokenizer.text(text.text, encoded.tokens) for text in group.texts]
        return network(encoded, tokens), tokens


def _data_record(articles: Sequence[JudgedArticle]) -> dict[str, object]:
    texts = sum(len(judged.texts) for judged in articles)
    return {"articles": len(articles), "texts": texts, "sha256": _digest(articles)}


def _digest(value: object) -> str:
    return hashlib.sha256(json.dumps(value, sort_keys=True).encode()).hexdigest()
