"""From each seed's figures to an estimate, and to what a longer run might make of it."""

from collections.abc import Sequence
from math import inf
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.stats import binomtest

from egg_numerals.reports.tables import Estimate
from egg_numerals.studies.intervals import CONFIDENCE, mean_interval

_NOTABLE_CHANGE, _MOST_SEEDS = 0.01, 0.75


class Evidence(NamedTuple):
    """With more steps, the `estimate` might become any of `later`. A `doubt` makes it void."""

    estimate: Estimate
    later: Sequence[Estimate] = ()
    doubt: str = ""

    def as_ratio(self) -> Evidence:
        """For evidence on a logarithm. The mean of the ratios is then geometric."""
        now, *later = (Estimate(*np.exp(own).tolist()) for own in (self.estimate, *self.later))
        return Evidence(now, later, self.doubt)


def over_seeds(values: NDArray, counted: NDArray | bool = True, *moves: float) -> Evidence:
    """The mean over the seeds that are `counted`, which more steps might change by any move."""
    values = np.where(counted, values, np.nan)
    is_enough = 2 * np.isfinite(values).sum() >= len(values)
    return _moving(mean_interval(values), moves, "" if is_enough else "too few pairs learnt")


def of_one_run(share: float, n_scored: int, move: float) -> Evidence:
    """Wilson's interval, which allows for the choice of scored sets, and not for the seed."""
    test = binomtest(round(share * n_scored), n_scored)
    return _moving(Estimate(share, *test.proportion_ci(CONFIDENCE, "wilson")), [move])


def ends(curves: NDArray) -> NDArray:
    """Map curves [seed, time] to means [third quarter, last quarter, last tenth; seed]."""
    *_, third, last = np.array_split(curves, 4, axis=1)
    tenth = curves[:, -max(1, curves.shape[1] // 10) :]
    return np.array([part.mean(axis=1) for part in (third, last, tenth)])


def drift(own_ends: NDArray) -> float:
    """How far a mean curve would move if it kept its last pace for as long again: 0 once flat."""
    changes = own_ends[1] - own_ends[0]
    changes = changes[np.isfinite(changes)]
    if len(changes) == 0 or abs(mean := changes.mean()) <= _NOTABLE_CHANGE:
        return 0.0
    return 4 * float(mean) if (changes * mean > 0).mean() >= _MOST_SEEDS else 0.0


def at_end(own_ends: NDArray, counted: NDArray | bool = True) -> Evidence:
    return over_seeds(own_ends[2], counted, drift(np.where(counted, own_ends, np.nan)))


def steps_ratio(
    first: tuple[NDArray, NDArray], second: tuple[NDArray, NDArray], counted: NDArray | bool = True
) -> Evidence:
    """Each side holds steps, and who got there. One that did not might need any number more."""
    moves = [way for way, own in {inf: first, -inf: second}.items() if np.any(counted & ~own[1])]
    return over_seeds(np.log(first[0] / second[0]), counted, *moves).as_ratio()


def _moving(estimate: Estimate, moves: Sequence[float], doubt: str = "") -> Evidence:
    later = [Estimate(*(end + move for end in estimate)) for move in moves if move]
    return Evidence(estimate, later, doubt)
