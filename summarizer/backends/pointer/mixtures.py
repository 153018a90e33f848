"""How far a network generated each word of a draft, and how far it copied it."""

import torch

from summarizer.backends.base import Budget, Candidate
from summarizer.backends.pointer.encoding import (
    EncodedPassages,
    budget_tensors,
    house_words_for,
    pad_summaries,
    passage_for,
)
from summarizer.backends.pointer.networks.network import Network
from summarizer.backends.pointer.segmentation import segment
from summarizer.corpus import Article
from summarizer.decoding.constraints import DraftConstraints
from summarizer.text.words import Word


@torch.inference_mode()
def mixtures(
    network: Network, article: Article, constraints: DraftConstraints, draft: Candidate
) -> tuple[list[Word], list[float]]:
    """Return the words and their mixture coefficients: 0 for copying, 1 for generation."""
    passage = passage_for(network, article, constraints)
    encoded = EncodedPassages(network, [passage], constraints.prefix)
    sources, memory = encoded.select([0], constraints)
    words = segment(draft.text, sources[0], house_words_for(network, constraints))
    budgets = budget_tensors(network, [[draft.budget or Budget(int(constraints.limit))]])
    summaries = pad_summaries(network, sources, [[words]])
    shares = network.score(memory, constraints.form, summaries, budgets).mixture[0, 0, :-1]
    return words, shares.tolist()
