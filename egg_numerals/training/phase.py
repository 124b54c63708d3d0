"""One Trainer's worth of work."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import Any

from torch import nn
from torch.optim import Adam, Optimizer

from egg_numerals.engine import core

# Callbacks keep state, so each phase gets new ones, made from its game and its generation.
CallbackFactory = Callable[[Any, int], core.Callback]


def plain_adam(module: nn.Module) -> Optimizer:
    """Adam at EGG's `--lr`, for the weights that are not frozen."""
    options: Any = core.get_opts()
    return Adam([weights for weights in module.parameters() if weights.requires_grad], options.lr)


@dataclass(frozen=True)
class Phase:
    """What to train on, for how long and how. `data` and `validation` give EGG batches.

    Fields mean what the flags of the same names do. Frequencies default to those of `core.init`.
    """

    data: Iterable
    n_epochs: int
    validation: Iterable | None = None
    name: str = "play"
    make_optimizer: Callable[[nn.Module], Optimizer] = plain_adam
    lr_decay: float = 0.0
    bonus_epochs: float = 0.0  # By then the sender's bonuses have fallen to 0. If 0, they stay.
    grad_norm: float = 0.0
    length_cost: float = 0.0
    update_freq: int | None = None
    validation_freq: int | None = None
    stop_acc: float = 0.0
    stop_on: str = "validation"
    patience: int = 1
    bf16: bool = False
    callbacks: Sequence[CallbackFactory] = ()
    # Where this is one spell of a longer play, the schedules below run over all of that.
    epochs_before: int = 0
    epochs_after: int = 0

    def rate_factor(self, epoch: int) -> float:
        """Stay at 1, then fall linearly towards 0 over the last `lr_decay` of the epochs."""
        left = 1 - self._elapsed(epoch - 0.5)
        return min(1.0, left / self.lr_decay) if self.lr_decay else 1.0

    def bonus_factor(self, epoch: int) -> float:
        return max(0.0, 1 - (self.epochs_before + epoch - 0.5) / self.bonus_epochs)

    def length_cost_at(self, epoch: int) -> float:
        """Rise from 0 over the second quarter: a sender that pays from the start falls silent."""
        return self.length_cost * min(max(4 * self._elapsed(epoch) - 1, 0), 1)

    def _elapsed(self, epoch: float) -> float:
        total = self.epochs_before + self.n_epochs + self.epochs_after
        return (self.epochs_before + epoch) / total
