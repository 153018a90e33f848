"""The networks' LSTMs."""

import torch
from torch import Tensor, nn
from torch.nn.functional import linear

LSTMState = tuple[Tensor, Tensor]


class LSTM(nn.LSTM):
    def __init__(self, inputs: int, hidden: int) -> None:
        nn.LSTM.__init__(self, inputs, hidden, batch_first=True)

    def run(self, inputs: Tensor, first: LSTMState | None = None) -> Tensor:
        """Return the outputs of all time steps. On a GPU they are computed in float32.

        Autocast may give cuDNN float16 when asked for bfloat16, and gradients would underflow.
        """
        outputs: Tensor
        if not inputs.is_cuda:
            outputs, _ = self(inputs, first)
            return outputs
        with torch.autocast("cuda", enabled=False):
            outputs, _ = self(inputs.float(), first and (first[0].float(), first[1].float()))
        return outputs

    def step(self, inputs: Tensor, hidden: Tensor, cell: Tensor) -> tuple[Tensor, Tensor]:
        """Run one time step. On a CPU, `forward` would spend longer repacking its weights."""
        from_inputs, from_hidden, bias, other_bias = self.parameters()
        gates = linear(inputs, from_inputs, bias) + linear(hidden, from_hidden, other_bias)
        input_gate, forget_gate, new, output_gate = gates.chunk(4, dim=-1)
        cell = torch.addcmul(forget_gate.sigmoid() * cell, input_gate.sigmoid(), new.tanh())
        return output_gate.sigmoid() * cell.tanh(), cell
