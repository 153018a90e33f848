"""Making room in a trained network for new words, without changing what it writes."""

from dataclasses import replace

import torch
from torch import Tensor

from summarizer.models.features import FEATURE_VALUES
from summarizer.models.pointer_generator import PointerGenerator
from summarizer.models.vocabulary import SPECIAL, UNKNOWN, Vocabulary


@torch.no_grad()
def grown(parent: PointerGenerator, vocabulary: Vocabulary, longest: int) -> PointerGenerator:
    """`vocabulary` begins with the parent's. Each new row starts as what the parent read there."""
    longest = max(longest, parent.architecture.longest)
    model = PointerGenerator(replace(parent.architecture, longest=longest), vocabulary)
    old = parent.state_dict()
    fillers = {
        "words.weight": old["words.weight"][UNKNOWN],
        "features.weight": old["features.weight"][FEATURE_VALUES + UNKNOWN],
        "remaining.weight": old["remaining.weight"][-1],
        # The average of rows that are mostly rare words: unlikely, yet within reach.
        "generator.weight": old["generator.weight"][SPECIAL:].mean(0),
        "generator.bias": old["generator.bias"][SPECIAL:].mean(),
    }
    sizes = {name: len(tensor) for name, tensor in model.state_dict().items()}
    model.load_state_dict(
        old | {name: _padded(old[name], sizes[name], row) for name, row in fillers.items()}
    )
    return model.to(parent.device)


def _padded(table: Tensor, size: int, row: Tensor) -> Tensor:
    return torch.cat([table, row.expand(size - len(table), *row.shape)])
