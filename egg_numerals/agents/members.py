"""Several senders, or several receivers, that stand where a game has one."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from torch import nn


class Population(nn.ModuleList):
    """Agents of one role. A call goes to the one that is `active`."""

    active = 0

    def forward(self, *arguments: Any, **keywords: Any) -> Any:
        return self[self.active](*arguments, **keywords)

    @property
    def temperature(self) -> Any:
        """That of every Gumbel sender, so that a callback anneals them all."""
        return self[0].temperature

    @temperature.setter
    def temperature(self, temperature: Any) -> None:
        for sender in self:
            sender.temperature = temperature


def members(agents: nn.Module) -> list[Any]:
    return list(agents) if isinstance(agents, Population) else [agents]


def active(agents: nn.Module) -> Any:
    return agents[agents.active] if isinstance(agents, Population) else agents


@contextmanager
def choosing(agents: nn.Module, index: int) -> Iterator[None]:
    """Make one member the active one for a while. A lone agent always is."""
    population = agents if isinstance(agents, Population) else Population()
    before, population.active = population.active, index
    try:
        yield
    finally:
        population.active = before


def in_turn(agents: nn.Module) -> Iterator[int]:
    """Yield the index of each member while it is the active one."""
    for index in range(len(members(agents))):
        with choosing(agents, index):
            yield index
