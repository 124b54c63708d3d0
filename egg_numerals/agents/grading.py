"""A loss under which a near count costs less than a far one, in proportion to its size."""

from collections.abc import Callable
from typing import Any

import torch
from torch import Tensor
from torch.nn.functional import pad

from egg_numerals.agents.losses import Loss, LossAndMeasures

# From the sender's sets, the receiver's input and its logits to the cost of each logit's answer.
Costs = Callable[[Tensor, Any, Tensor], Tensor]

# With no cross-entropy at all, a receiver that is sure of a wrong answer would get no gradient.
_COST_WEIGHT, _CROSS_ENTROPY_WEIGHT = 10.0, 0.3


def graded(loss: Loss, costs_of: Costs) -> Loss:
    """Let the expected cost of the answer outweigh a cross-entropy `loss`. Its measures stay."""

    def graded_loss(*arguments: Any) -> LossAndMeasures:
        counts, _, receiver_input, logits, *_ = arguments
        cross_entropy, measures = loss(*arguments)
        costs = costs_of(counts, receiver_input, logits)
        expected = (logits.softmax(dim=-1) * costs).flatten(1).sum(dim=1)
        return _COST_WEIGHT * expected + _CROSS_ENTROPY_WEIGHT * cross_entropy, measures

    return graded_loss


def relative_error(first: Tensor, second: Tensor) -> Tensor:
    """Return the difference of two counts over the larger, so that only their ratio matters."""
    return (first - second).abs() / torch.maximum(first, second).clamp(min=1)


def select_costs(counts: Tensor, candidates: Tensor, scores: Tensor) -> Tensor:
    """Give [batch, choice] the sum of each candidate's errors over the kinds."""
    return relative_error(counts[:, None], candidates).sum(dim=2)


def reconstruct_costs(counts: Tensor, receiver_input: Any, logits: Tensor) -> Tensor:
    """Give costs for logits [batch, kind, count] or [batch, step, token]."""
    if logits.shape[1] == counts.shape[1]:
        answers = torch.arange(logits.shape[2], device=counts.device)
        return relative_error(counts[..., None], answers)
    return _token_costs(counts[:, None], *logits.shape[1:])


def _token_costs(counts: Tensor, n_steps: int, n_tokens: int) -> Tensor:
    """A token costs the least error that it commits to, after the right ones before it."""
    steps = torch.arange(n_steps, device=counts.device)[:, None]
    listed = (steps - (counts.cumsum(dim=2) - counts)).clamp(min=0).minimum(counts)
    cutting_short = pad(relative_error(listed, counts).cumsum(dim=2), (1, 0))
    one_too_many = pad((listed == counts) * relative_error(counts + 1, counts), (0, 1))
    costs = pad(cutting_short + one_too_many, (0, n_tokens - counts.shape[2] - 1), value=1)
    return costs * (steps <= counts.sum(dim=2, keepdim=True))
