"""The game of a population, in which each batch is played by a random sender and receiver."""

from typing import Any

import torch
from torch import Tensor

from egg_numerals.agents.game import SignallingGame
from egg_numerals.agents.members import choosing
from egg_numerals.agents.modes import fixed_weights
from egg_numerals.engine import core


class PopulationGame(SignallingGame):
    """Its `sender` and `receiver` are `Population`s. In evaluation the last pair plays on."""

    def forward(self, *batch: Any) -> tuple[Tensor, core.Interaction]:
        if not self.training:
            return super().forward(*batch)
        self.sender.active = int(torch.randint(len(self.sender), ()))
        self.receiver.active = int(torch.randint(len(self.receiver), ()))
        return self._learn(*batch)

    def _learn(self, *batch: Any) -> tuple[Tensor, core.Interaction]:
        return super().forward(*batch)


class PartitionedGame(PopulationGame):
    """Senders learn from every receiver, but each receiver only from its own sender.

    This is the partitioning of Michel et al. (2023).
    """

    def _learn(self, *batch: Any) -> tuple[Tensor, core.Interaction]:
        own, drawn = self.sender.active, self.receiver.active
        if own == drawn:
            return super()._learn(*batch)
        with choosing(self.receiver, own), fixed_weights(self.sender[own]):
            own_cost = self._play(*batch)[0].mean()
        with fixed_weights(self.receiver[drawn]):
            loss, logs = super()._learn(*batch)
        return loss + (own_cost - own_cost.detach()), logs
