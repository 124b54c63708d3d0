"""An LSTM that runs step by step, for when each input depends on the last output.

Most of a training step is spent here, so the backward pass is written out: it takes a third of
autograd's operations, and finds the weights' gradient in one product for all steps. Where all
inputs are known beforehand, `nn.LSTM` is faster still.
"""

from typing import Any

import torch
from torch import Tensor, nn
from torch.autograd.function import Function, once_differentiable

from egg_numerals.agents.products import product

State = tuple[Tensor, Tensor]  # The hidden state and the cell state, each [batch, hidden].
# For each backward pass, its steps' inputs and the gradients of their gates.
_Pending = dict[int, list[tuple[Tensor, Tensor]]]

_FORGET_BIAS = 3.0
_MANY_ROWS = 512
_MINUS_ONE = torch.tensor(-1.0)
_aten = torch.ops.aten


class Recurrence:
    """The weights of `lstm`, arranged once for all the steps of a sequence.

    With `embeddings` [item, embed], an input [batch, item] stands for that mixture of them, which
    is far narrower than the mixture itself.
    """

    def __init__(self, lstm: nn.LSTM | nn.LSTMCell, embeddings: Tensor | None = None) -> None:
        for_inputs, self._for_hidden, bias_ih, bias_hh = lstm.parameters()
        self._for_inputs = for_inputs if embeddings is None else (embeddings @ for_inputs.T).T
        self._bias = bias_ih + bias_hh
        self._layer = _layer(self._for_inputs, self._for_hidden, self._bias[:, None])

    def step(self, inputs: Tensor, state: State) -> State:
        """Advance `state`, which may be one row that the whole batch shares."""
        hidden, memory = state
        if len(hidden) == len(inputs):
            return _Step.apply(*self._layer, memory, inputs, hidden)
        bias = torch.addmv(self._bias, self._for_hidden, hidden[0])
        layer = _layer(self._for_inputs, bias[:, None])
        return _Step.apply(*layer, memory.expand(len(inputs), -1), inputs)


def _layer(*weights: Tensor) -> tuple[Tensor, _Pending]:
    """Join weights [gate, feature], of which the last is the bias, for `_Step`."""
    pending: _Pending = {}
    return _Weight.apply(torch.cat(weights, dim=1), pending), pending


class _Weight(Function):
    """Stands between a weight and its steps, and so is the last of them in a backward pass."""

    @staticmethod
    def forward(ctx: Any, weight: Tensor, pending: _Pending) -> Tensor:
        ctx.pending, device = pending, weight.device.type
        ctx.set_materialize_grads(False)
        is_mixed = torch.is_autocast_enabled(device)
        return weight.to(torch.get_autocast_dtype(device)) if is_mixed else weight.detach()

    @staticmethod
    def backward(ctx: Any, _: None) -> tuple[Tensor, None]:
        steps = ctx.pending.pop(torch._C._current_graph_task_id())
        if len(steps[0][0]) < _MANY_ROWS:
            steps = [tuple(map(torch.cat, zip(*steps, strict=True)))]
        if len(steps[0][0]) < _MANY_ROWS:
            return product(steps[0][1].T, steps[0][0]), None
        first, *others = (product(inputs.T, d_gates) for inputs, d_gates in steps)
        return sum(others, first).T, None


class _Step(Function):
    """One step. The states stay in full precision, or a long count would be rounded away."""

    @staticmethod
    def forward(
        ctx: Any, weight: Tensor, pending: _Pending, memory: Tensor, *parts: Tensor
    ) -> State:
        inputs = torch.cat([*parts, memory.new_ones(len(memory), 1)], dim=1).to(weight.dtype)
        gates = product(inputs, weight.T).to(torch.promote_types(weight.dtype, torch.float32))
        write, keep, content, show = gates.chunk(4, dim=1)
        # tanh(x) is 2 sigmoid(2x) - 1, and torch's sigmoid is 7 times as fast as its tanh.
        content.add_(content)
        gates.sigmoid_()
        content = torch.add(_MINUS_ONE, content, alpha=2)
        new_memory = (keep * memory).addcmul_(write, content)
        squashed = torch.add(_MINUS_ONE, (new_memory + new_memory).sigmoid_(), alpha=2)
        ctx.save_for_backward(weight, inputs, gates, content, memory, squashed)
        ctx.pending, ctx.widths = pending, [part.shape[1] for part in parts]
        return show * squashed, new_memory

    @staticmethod
    @once_differentiable
    def backward(ctx: Any, d_hidden: Tensor, d_memory: Tensor) -> tuple[Tensor | None, ...]:
        weight, inputs, gates, content, memory, squashed = ctx.saved_tensors
        write, keep, _, show = gates.chunk(4, dim=1)
        d_memory = _aten.tanh_backward(d_hidden * show, squashed).add_(d_memory)
        d_gates = torch.empty_like(gates)
        d_write, d_keep, d_content, d_show = d_gates.chunk(4, dim=1)
        torch.mul(d_memory, content, out=d_write)
        torch.mul(d_memory, memory, out=d_keep)
        torch.mul(d_memory, write, out=d_content).mul_(4)  # Both factors of 2 above.
        torch.mul(d_hidden, squashed, out=d_show)
        _aten.sigmoid_backward.grad_input(d_gates, gates, grad_input=d_gates)
        d_gates = d_gates.to(weight.dtype)
        if ctx.needs_input_grad[0]:
            ctx.pending.setdefault(torch._C._current_graph_task_id(), []).append((inputs, d_gates))
        *d_parts, _ = product(d_gates, weight).split([*ctx.widths, 1], dim=1)
        return None, None, d_memory.mul_(keep), *d_parts


@torch.no_grad()
def start_with_long_memory(lstm: nn.Module) -> None:
    """Give an LSTM orthogonal recurrent weights, and a forget gate that is nearly open."""
    for name, parameter in lstm.named_parameters():
        if name.startswith("bias"):
            parameter.zero_()
            parameter.chunk(4)[1].fill_(_FORGET_BIAS / 2)  # There are two bias vectors.
        elif name.startswith("weight_hh"):
            for gate in parameter.chunk(4):
                nn.init.orthogonal_(gate)
