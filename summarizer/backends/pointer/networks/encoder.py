"""Reads a passage in both directions."""

import torch
from torch import Tensor, nn

from summarizer.backends.pointer.networks.layers import LSTM


class BidirectionalLayer(nn.Module):
    """A BiLSTM that padding cannot affect. Packed sequences do that too, but slowly on a CPU."""

    def __init__(self, inputs: int, outputs: int) -> None:
        super().__init__()
        self.forwards = LSTM(inputs, outputs // 2)
        self.backwards = LSTM(inputs, outputs // 2)

    def forward(self, inputs: Tensor, mask: Tensor) -> Tensor:
        positions = torch.arange(mask.size(1), device=mask.device)
        mirror = torch.where(mask, mask.sum(1, keepdim=True) - 1 - positions, positions)[..., None]
        ahead = self.forwards.run(inputs)
        behind = self.backwards.run(inputs.gather(1, mirror.expand_as(inputs)))
        return torch.cat([ahead, behind.gather(1, mirror.expand_as(behind))], dim=-1)


class Encoder(nn.Module):
    """Two layers. Between them, each word learns how it is used elsewhere in the passage."""

    def __init__(self, embedding: int, hidden: int, dropout: float) -> None:
        super().__init__()
        self.first = BidirectionalLayer(embedding, hidden)
        self.elsewhere = nn.Linear(hidden, hidden, bias=False)
        self.second = BidirectionalLayer(hidden, hidden)
        self.norm = nn.LayerNorm(hidden)
        self.dropout = nn.Dropout(dropout)

    def forward(self, embedded: Tensor, token_ids: Tensor, mask: Tensor) -> Tensor:
        """Map (articles, words, embedding) to (articles, words, hidden)."""
        states = self.first(self.dropout(embedded), mask)
        itself = torch.eye(mask.size(1), dtype=torch.bool, device=mask.device)
        same = ((token_ids[:, :, None] == token_ids[:, None, :]) & ~itself).to(states.dtype)
        others = same / same.sum(-1, keepdim=True).clamp(min=1) @ states
        states = states + self.elsewhere(others)
        output: Tensor = self.dropout(self.norm(states + self.second(self.dropout(states), mask)))
        return output
