"""A loss under which a near count costs less than a far one, in proportion to its size.

Cross-entropy is log(1 + the odds of each wrong answer against the right one). Here each of those
odds is first multiplied by the square of that answer's error, which is as adding to its logit.
Unsquared, a receiver that spreads its bets within a word's range gains little from a narrow one.
"""

from collections.abc import Callable
from typing import Any

import torch
from torch import Tensor
from torch.nn.functional import pad

from egg_numerals.agents.losses import Loss, LossAndMeasures

# From the sender's sets, the receiver's input and its logits to the cost of each logit's answer.
Costs = Callable[[Tensor, Any, Tensor], Tensor]


def graded(loss: Loss, costs_of: Costs) -> Loss:
    """Weigh the wrong answers in a cross-entropy `loss` by their costs. Its measures stay."""

    def graded_loss(*arguments: Any) -> LossAndMeasures:
        counts, message, receiver_input, logits, *others = arguments
        with torch.no_grad():
            measures = loss(*arguments)[1]
            costs = costs_of(counts, receiver_input, logits)
            shifts = 2 * costs.masked_fill(costs == 0, 1).log()
        return loss(counts, message, receiver_input, logits + shifts, *others)[0], measures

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
    return pad(cutting_short + one_too_many, (0, n_tokens - counts.shape[2] - 1), value=1)
