"""A score beside the scores of shuffled languages."""

from dataclasses import dataclass
from itertools import permutations
from math import ceil, factorial

import numpy as np
from numpy.typing import NDArray

# A verdict has to describe most of a language: a significant tendency is not enough.
MOST = 0.5
# Scores lie between about -1 and 1 and some are sums in single precision.
TIE = 1e-4

_MIN_ORDERS, _MAX_ORDERS = 200, 2_500
_MAX_ITEMS_TO_ENUMERATE = 7


@dataclass(frozen=True)
class Evidence:
    """A score, its mean over shuffles, and the share of orders that score at least as much."""

    score: float
    baseline: float
    p_value: float
    level: float

    @classmethod
    def from_scores(cls, scores: NDArray, level: float) -> Evidence:
        """Weigh `scores[0]`, that of the true order, against those of the shuffles."""
        p_value = np.mean(scores >= scores[0] - TIE)
        return cls(float(scores[0]), float(scores[1:].mean()), float(p_value), level)

    @property
    def significant(self) -> bool:
        return self.p_value <= self.level

    @property
    def convincing(self) -> bool:
        return self.significant and self.score > MOST


def can_be_significant(n_items: int, level: float) -> bool:
    """Say whether any order of so few items can pass, given that its reverse scores the same."""
    return 2 / factorial(min(n_items, 20)) <= level


def n_orders(level: float) -> int:
    """Return enough orders that a few lucky shuffles cannot hide a real effect at `level`."""
    return min(max(ceil(4 / level), _MIN_ORDERS), _MAX_ORDERS)


def orders_to_try(n_items: int, level: float, rng: np.random.Generator) -> NDArray[np.int64]:
    """Return [order, item]: the true order, then all others if they are few, else shuffles."""
    if n_items <= _MAX_ITEMS_TO_ENUMERATE:
        return np.array(list(permutations(range(n_items))))
    orders = np.tile(np.arange(n_items), (n_orders(level), 1))
    orders[1:] = rng.permuted(orders[1:], axis=1)
    return orders
