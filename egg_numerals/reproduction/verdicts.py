"""From a figure for each seed to a verdict."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from math import inf
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from egg_numerals.reports.tables import Estimate
from egg_numerals.reproduction.experiments import Procedure
from egg_numerals.reproduction.findings import Findings
from egg_numerals.studies.intervals import mean_interval

HOLDS, FAILS, INCONCLUSIVE = "holds", "does not hold", "inconclusive"
NOT_RUN, PARTLY_RUN = "not run", "partly run"


class Comparison(NamedTuple):
    """A figure for each seed, and whether a larger budget might move it up or down.

    It `is_void` if it describes the language of agents that did not learn their game.
    """

    values: NDArray
    may_rise: bool = False
    may_fall: bool = False
    is_void: bool = False


@dataclass(frozen=True)
class Rule:
    """The mean of a figure must lie between `low` and `high`.

    `measure` gets the findings of each of `experiments`. A ratio's mean is geometric, so that
    neither side of it is favoured.
    """

    figure: str
    experiments: Sequence[Procedure]
    measure: Callable[..., Comparison]
    low: float = -inf
    high: float = inf
    is_ratio: bool = False

    @property
    def words(self) -> str:
        if self.low == -inf:
            return f"{self.figure} is below {self.high:g}"
        if self.high == inf:
            return f"{self.figure} is above {self.low:g}"
        return f"{self.figure} is between {self.low:g} and {self.high:g}"

    def judge(self, findings: Sequence[Findings | None]) -> tuple[Estimate | None, str]:
        """It holds if its whole 95% interval obeys, and fails if none of it does.

        Neither is said where a larger budget might reverse it.
        """
        if None in findings:
            return None, NOT_RUN
        values, may_rise, may_fall, is_void = self.measure(*findings)
        if self.is_ratio:
            estimate = Estimate(*np.exp(mean_interval(np.log(values))).tolist())
        else:
            estimate = mean_interval(values)
        if is_void or np.isnan(estimate.low) or not np.isfinite(values).all():
            return estimate, INCONCLUSIVE
        lowest, highest = -inf if may_fall else estimate.low, inf if may_rise else estimate.high
        if highest <= self.low or self.high <= lowest:
            return estimate, FAILS
        obeys = (self.low == -inf or self.low < lowest) and (
            self.high == inf or highest < self.high
        )
        return estimate, HOLDS if obeys else INCONCLUSIVE


def overall(verdicts: Sequence[str]) -> str:
    """A claim holds if all its rules do, and fails if one does."""
    for verdict in (FAILS, INCONCLUSIVE):
        if verdict in verdicts:
            return verdict
    return verdicts[0] if len(set(verdicts)) == 1 else PARTLY_RUN
