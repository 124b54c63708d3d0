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
    """What to train on, for how long and how. `data` and `validation` give EGG batches."""

    data: Iterable
    n_epochs: int
    validation: Iterable | None = None
    name: str = "play"
    make_optimizer: Callable[[nn.Module], Optimizer] = plain_adam
    lr_decay: float = 0.0
    grad_norm: float = 0.0
    update_freq: int = 1
    validation_freq: int = 1
    stop_acc: float = 0.0
    stop_on: str = "validation"
    patience: int = 1
    callbacks: Sequence[CallbackFactory] = ()

    def rate_factor(self, epoch: int) -> float:
        """Stay at 1, then fall linearly towards 0 over the last `lr_decay` of the epochs."""
        left = 1 - (epoch - 0.5) / self.n_epochs
        return min(1.0, left / self.lr_decay) if self.lr_decay else 1.0
