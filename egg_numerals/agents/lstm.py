"""An LSTM that runs step by step, for when each input depends on the last output.

Most of a training step is spent here, so the backward pass is written out: it takes a third of
autograd's operations, and finds the weights' gradient in few products for all steps. Where all
inputs are known beforehand, `nn.LSTM` is faster still.
"""

from collections import defaultdict
from collections.abc import Sequence
from typing import Any

import torch
from torch import Tensor, nn
from torch.autograd.function import Function, once_differentiable

from egg_numerals.agents.products import product

State = tuple[Tensor, Tensor]  # The hidden state and the cell state, each [batch, hidden].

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
        device = bias_ih.device.type
        is_mixed = torch.is_autocast_enabled(device)
        self._dtype = torch.get_autocast_dtype(device) if is_mixed else bias_ih.dtype
        self._layer = _layer(self._dtype, self._for_inputs, self._for_hidden, self._bias[:, None])

    def step(self, inputs: Tensor, state: State) -> State:
        """Advance `state`, which may be one row that the whole batch shares."""
        hidden, memory = state
        if len(hidden) == len(inputs):
            return _Step.apply(*self._layer, memory, inputs, hidden)
        bias = torch.addmv(self._bias, self._for_hidden, hidden[0])
        layer = _layer(self._dtype, self._for_inputs, bias[:, None])
        return _Step.apply(*layer, memory.expand(len(inputs), -1), inputs)


class _WeightGradient:
    """Sums the steps' parts of a weight's gradient, in products large enough to be fast."""

    def __init__(self) -> None:
        self._sum: Tensor | None = None
        self._waiting: list[tuple[Tensor, Tensor]] = []

    def add(self, inputs: Tensor, d_gates: Tensor) -> None:
        self._waiting.append((inputs, d_gates))
        if sum(len(own) for own, _ in self._waiting) >= _MANY_ROWS:
            self.total()

    def total(self) -> Tensor | None:
        if self._waiting:
            inputs, d_gates = map(_joined, zip(*self._waiting, strict=True))
            # The left side is copied, and a transposed result is too, at the end.
            is_few = len(inputs) < _MANY_ROWS and self._sum is None
            part = product(d_gates.T, inputs) if is_few else product(inputs.T, d_gates).T
            self._sum = _precise(part) if self._sum is None else self._sum.add_(part)
            self._waiting.clear()
        return self._sum


_Pending = defaultdict[int, _WeightGradient]  # One for each backward pass.


def _joined(parts: Sequence[Tensor]) -> Tensor:
    return parts[0] if len(parts) == 1 else torch.cat(tuple(parts))


def _precise(values: Tensor) -> Tensor:
    return values.to(torch.promote_types(values.dtype, torch.float32))


def _layer(dtype: torch.dtype, *weights: Tensor) -> tuple[Tensor, _Pending]:
    """Join weights [gate, feature], of which the last is the bias, for `_Step`."""
    pending: _Pending = defaultdict(_WeightGradient)
    return _Weight.apply(torch.cat(weights, dim=1), pending, dtype), pending


class _Weight(Function):
    """Stands between a weight and its steps, and so is the last of them in a backward pass."""

    @staticmethod
    def forward(ctx: Any, weight: Tensor, pending: _Pending, dtype: torch.dtype) -> Tensor:
        ctx.pending = pending
        ctx.set_materialize_grads(False)
        return weight.detach().to(dtype)

    @staticmethod
    def backward(ctx: Any, _: None) -> tuple[Tensor, None, None]:
        return ctx.pending.pop(torch._C._current_graph_task_id()).total(), None, None


class _Step(Function):
    """One step. The states stay in full precision, or a long count would be rounded away."""

    @staticmethod
    def forward(
        ctx: Any, weight: Tensor, pending: _Pending, memory: Tensor, *parts: Tensor
    ) -> State:
        inputs = torch.cat([*parts, memory.new_ones(len(memory), 1)], dim=1).to(weight.dtype)
        gates = _precise(product(inputs, weight.T))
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
            ctx.pending[torch._C._current_graph_task_id()].add(inputs, d_gates)
        *d_parts, _ = product(d_gates, weight).split([*ctx.widths, 1], dim=1)
        return None, None, d_memory.mul_(keep), *d_parts


@torch.no_grad()
def start_with_long_memory(cell: Any) -> None:
    """Give a cell orthogonal recurrent weights and, if it has one, a nearly open forget gate.

    That is the second gate of an LSTM, and of a GRU too.
    """
    for name, parameter in cell.named_parameters():
        gates = parameter.split(cell.hidden_size)
        if name.startswith("bias"):
            parameter.zero_()
            for forget_gate in gates[1:2]:
                forget_gate.fill_(_FORGET_BIAS / 2)  # There are two bias vectors.
        elif name.startswith("weight_hh"):
            for gate in gates:
                nn.init.orthogonal_(gate)
