"""Layers whose weights can be laid out for oneDNN, once they will change no more.

On an AMD processor that multiplies two to three times as fast as torch's default, at the same
precision. bfloat16 is a little faster still, but makes a draft depend on the processor.
"""

import torch
from torch import Tensor, nn

_ROWS = 64
"""A hint for the layout. Any number of rows can be multiplied."""


class _Packed:
    def __init__(self, weight: Tensor, bias: Tensor | None) -> None:
        self._weight, self._bias = torch.ops.mkldnn._reorder_linear_weight(weight, _ROWS), bias

    def __call__(self, inputs: Tensor) -> Tensor:
        multiply = torch.ops.mkldnn._linear_pointwise.default
        outputs: Tensor = multiply(inputs, self._weight, self._bias, "none", [], "")
        return outputs


class Linear(nn.Linear):
    _packed: _Packed | None = None

    def pack(self) -> None:
        self._packed = _Packed(self.weight, self.bias)

    def forward(self, input: Tensor) -> Tensor:
        return self._packed(input) if self._packed else super().forward(input)


class DecoderLSTM(nn.LSTM):
    _packed: _Packed | None = None

    def __init__(self, inputs: int, hidden: int) -> None:
        nn.LSTM.__init__(self, inputs, hidden, batch_first=True)

    def pack(self) -> None:
        from_inputs, from_hidden, bias, other_bias = self.parameters()
        self._packed = _Packed(torch.cat([from_inputs, from_hidden], dim=1), bias + other_bias)

    def step(self, inputs: Tensor, hidden: Tensor, cell: Tensor) -> tuple[Tensor, Tensor]:
        """For one step on a CPU, `forward` spends longer repacking its weights than computing."""
        if self._packed:
            gates, size = self._packed(torch.cat([inputs, hidden], dim=-1)), self.hidden_size
            gates[..., 2 * size : 3 * size] *= 2  # tanh(x) is 2 * sigmoid(2 * x) - 1, and slower.
            admit, keep, new, show = gates.sigmoid_().chunk(4, dim=-1)
            cell = torch.addcmul(keep * cell - admit, admit, new, value=2)
            return torch.addcmul(-show, show, (2 * cell).sigmoid_(), value=2), cell
        state = (hidden.flatten(0, 1), cell.flatten(0, 1))
        new_hidden, new_cell = torch.lstm_cell(inputs.flatten(0, 1), state, *self.parameters())
        return new_hidden.view(hidden.shape), new_cell.view(cell.shape)


@torch.no_grad()
def pack(model: nn.Module) -> None:
    """After this the model can only be run, and on the CPU. Elsewhere nothing changes."""
    is_on_cpu = all(weights.is_cpu for weights in model.parameters())
    if is_on_cpu and hasattr(torch.ops.mkldnn, "_reorder_linear_weight"):
        for layer in model.modules():
            if isinstance(layer, Linear | DecoderLSTM):
                layer.pack()
