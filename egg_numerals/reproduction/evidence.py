"""From each seed's figures to an estimate, and to what a longer run might make of it."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.stats import binomtest

from egg_numerals.reports.tables import Estimate
from egg_numerals.studies.intervals import CONFIDENCE, mean_interval

_NOTABLE_CHANGE = 0.01
_MOST_BUDGETS = 10


class Evidence(NamedTuple):
    """With more steps, the `estimate` might become any of `later`. A `doubt` makes it void."""

    estimate: Estimate
    n_seeds: int
    later: Sequence[Estimate] = ()
    doubt: str = ""

    def as_ratio(self) -> Evidence:
        """For evidence on a logarithm. The mean of the ratios is then geometric."""
        now, *later = (Estimate(*np.exp(own).tolist()) for own in (self.estimate, *self.later))
        return self._replace(estimate=now, later=later)


def over_seeds(values: NDArray, counted: NDArray | bool = True, *moves: float) -> Evidence:
    """The mean over the seeds that are `counted`, which more steps might change by any move."""
    values = np.where(counted, values, np.nan)
    estimate, n_seeds = mean_interval(values), int(np.isfinite(values).sum())
    doubt = "too few pairs learnt" if 2 * n_seeds < len(values) else ""
    return Evidence(estimate, n_seeds, _moved(estimate, moves), doubt)


def of_one_run(share: float, n_scored: int, move: float) -> Evidence:
    """Wilson's interval, which allows for the choice of scored sets, and not for the seed."""
    test = binomtest(round(share * n_scored), n_scored)
    estimate = Estimate(share, *test.proportion_ci(CONFIDENCE, "wilson"))
    return Evidence(estimate, 1, _moved(estimate, [move]))


def ends(curves: NDArray) -> NDArray:
    """Map curves [seed, time] to means [third quarter, last quarter, last tenth; seed].

    A NaN is left out.
    """
    *_, third, last = np.array_split(curves, 4, axis=1)
    tenth = curves[:, -max(1, curves.shape[1] // 10) :]
    return np.array([mean_interval(part.T).mean for part in (third, last, tenth)])


def drift(own_ends: NDArray) -> float:
    """How far a mean curve would move if it kept its last pace for as long again: 0 once flat."""
    change = mean_interval(own_ends[1] - own_ends[0])
    is_noise = change.low <= 0 <= change.high
    return 4 * change.mean if abs(change.mean) > _NOTABLE_CHANGE and not is_noise else 0.0


def at_end(own_ends: NDArray, counted: NDArray | bool = True) -> Evidence:
    return over_seeds(own_ends[2], counted, drift(np.where(counted, own_ends, np.nan)))


def steps_ratio(
    first: tuple[NDArray, NDArray], second: tuple[NDArray, NDArray], counted: NDArray | bool = True
) -> Evidence:
    """Each side holds steps, and who got there. One that did not might need ten times as many."""
    unfinished = (np.mean(counted & ~own[1]) / (np.mean(counted) or 1) for own in (first, second))
    up, down = (share * np.log(_MOST_BUDGETS) for share in unfinished)
    return over_seeds(np.log(first[0] / second[0]), counted, up, -down).as_ratio()


def _moved(estimate: Estimate, moves: Sequence[float]) -> list[Estimate]:
    return [Estimate(*(end + move for end in estimate)) for move in moves if move]
