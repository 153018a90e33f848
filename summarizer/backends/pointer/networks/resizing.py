"""Making room in a trained network for new words, without changing what it writes."""

from dataclasses import replace

import torch
from torch import Tensor

from summarizer.backends.pointer.features import FEATURE_VALUES
from summarizer.backends.pointer.networks.kinds import build
from summarizer.backends.pointer.networks.network import Network
from summarizer.backends.pointer.vocabulary import N_SPECIAL, UNKNOWN, Vocabulary

_INITIAL_ROWS = {
    "words.weight": UNKNOWN,
    "features.weight": FEATURE_VALUES + UNKNOWN,
    "remaining.weight": -1,
}
"""A new row starts as a copy of the row that the parent used in its place."""


@torch.no_grad()
def resize_embeddings(parent: Network, vocabulary: Vocabulary, longest: int = 0) -> Network:
    """Return a copy of the network for `vocabulary`, which must begin with the parent's."""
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
    return table[_INITIAL_ROWS[name]] if name in _INITIAL_ROWS else table[N_SPECIAL:].mean(0)
