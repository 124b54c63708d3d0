"""The weight of each message's score function, for senders that get no gradient otherwise."""

from collections.abc import Callable

import torch
from torch import Tensor, nn


class Estimator(nn.Module):
    """Map each round's cost to the weight of its message's log-probability in the loss.

    `normalise` scales the weights to unit size, so that the sender keeps learning as costs shrink.
    """

    def __init__(self, normalise: bool = True) -> None:
        super().__init__()
        self.normalise = normalise

    def baseline(self, cost: Tensor, greedy_cost: Callable[[], Tensor]) -> Tensor:
        raise NotImplementedError

    def forward(self, cost: Tensor, greedy_cost: Callable[[], Tensor]) -> Tensor:
        excess = cost - self.baseline(cost, greedy_cost)
        return excess / (excess.square().mean().sqrt() + 1e-6) if self.normalise else excess


class Reinforce(Estimator):
    """REINFORCE. Normalised, it has the running mean cost as a baseline; the thesis has none."""

    mean_cost: Tensor

    def __init__(self, normalise: bool = True) -> None:
        super().__init__(normalise)
        self.register_buffer("mean_cost", torch.zeros(()))

    def baseline(self, cost: Tensor, greedy_cost: Callable[[], Tensor]) -> Tensor:
        if self.normalise:
            # A full batch says nearly all about the mean; a single round needs its forerunners.
            self.mean_cost.lerp_(cost.mean(), len(cost) / (len(cost) + 10))
        return self.mean_cost


class SelfCritical(Estimator):
    """SCST: the baseline is what the greedy message would have cost."""

    def baseline(self, cost: Tensor, greedy_cost: Callable[[], Tensor]) -> Tensor:
        return greedy_cost()
