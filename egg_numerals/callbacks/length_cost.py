"""Phasing in the cost of a symbol."""

from typing import Any

from egg_numerals.engine import core


class LengthCostRamp(core.Callback):
    """Raise `game.length_cost` from 0 to `full_cost`, over the second quarter of the epochs.

    A sender that pays from the start falls silent before the receiver has learnt to listen.
    """

    def __init__(self, full_cost: float, n_epochs: int) -> None:
        self.full_cost, self.n_epochs = full_cost, n_epochs

    def on_epoch_begin(self, epoch: int) -> None:
        share = min(max(4 * epoch / self.n_epochs - 1, 0), 1)
        game: Any = self.trainer.game
        game.length_cost = share * self.full_cost
