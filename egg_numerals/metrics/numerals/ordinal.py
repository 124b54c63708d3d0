"""Test whether near counts have near words."""

from numpy.typing import NDArray

from egg_numerals.metrics.numerals.evidence import Evidence
from egg_numerals.metrics.numerals.models import by_neighbours, fits, packed
from egg_numerals.metrics.numerals.profiles import Profiles


def weigh_order(profiles: Profiles, orders: NDArray, level: float) -> Evidence:
    """Score how well each word is predicted by the words of the two neighbouring counts."""
    model = packed([by_neighbours(len(profiles.counts))])
    return Evidence.from_scores(fits(model, profiles.likeness, orders)[:, 0], level)
