"""The decoder's LSTM."""

import torch
from torch import Tensor, nn
from torch.nn.functional import linear


class DecoderLSTM(nn.LSTM):
    def __init__(self, inputs: int, hidden: int) -> None:
        nn.LSTM.__init__(self, inputs, hidden, batch_first=True)

    def step(self, inputs: Tensor, hidden: Tensor, cell: Tensor) -> tuple[Tensor, Tensor]:
        """Run one time step. On a CPU, `forward` would spend longer repacking its weights."""
        from_inputs, from_hidden, bias, other_bias = self.parameters()
        gates = linear(inputs, from_inputs, bias) + linear(hidden, from_hidden, other_bias)
        input_gate, forget_gate, new, output_gate = gates.chunk(4, dim=-1)
        cell = torch.addcmul(forget_gate.sigmoid() * cell, input_gate.sigmoid(), new.tanh())
        return output_gate.sigmoid() * cell.tanh(), cell
