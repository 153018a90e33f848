"""Making room in a trained network for new words, without changing what it writes."""

from dataclasses import replace

import torch
from torch import Tensor

from summarizer.backends.pointer.features import FEATURE_VALUES
from summarizer.backends.pointer.networks.kinds import build
from summarizer.backends.pointer.networks.network import Network
from summarizer.backends.pointer.vocabulary import SPECIAL, UNKNOWN, Vocabulary

_STAND_INS = {
    "words.weight": UNKNOWN,
    "features.weight": FEATURE_VALUES + UNKNOWN,
    "remaining.weight": -1,
}
"""The row that the parent read, where it had none of its own."""


@torch.no_grad()
def resize_embeddings(parent: Network, vocabulary: Vocabulary, longest: int = 0) -> Network:
    """`vocabulary` begins with the parent's."""
    longest = max(longest, parent.architecture.longest)
    network = build(replace(parent.architecture, longest=longest), vocabulary)
    weights = parent.state_dict()
    for name, tensor in network.state_dict().items():
        if added := len(tensor) - len(weights[name]):
            row = _new_row(name, weights[name])
            weights[name] = torch.cat([weights[name], row.expand(added, *row.shape)])
    network.load_state_dict(weights)
    return network.to(parent.device)


def _new_row(name: str, table: Tensor) -> Tensor:
    # The generator's rows are mostly rare words, so their mean is unlikely, yet within reach.
    return table[_STAND_INS[name]] if name in _STAND_INS else table[SPECIAL:].mean(0)
