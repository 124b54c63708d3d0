"""From a figure for each seed to a verdict."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from math import inf
from typing import NamedTuple

from numpy.typing import NDArray

from egg_numerals.reports.tables import Estimate
from egg_numerals.reproduction.experiments import Experiment
from egg_numerals.reproduction.findings import Findings
from egg_numerals.studies.intervals import student_interval

HOLDS, FAILS, INCONCLUSIVE, NOT_RUN = "holds", "does not hold", "inconclusive", "not run"


class Evidence(NamedTuple):
    """A figure for each seed.

    One that `is_rising` at the end of its budget cannot fail a rule. One that `is_censored`, since
    a pupil never met its criterion, decides nothing.
    """

    values: NDArray
    is_rising: bool = False
    is_censored: bool = False


@dataclass(frozen=True)
class Rule:
    """The mean of a figure must lie between `low` and `high`.

    `measure` gets the findings of each of `experiments`.
    """

    figure: str
    experiments: Sequence[Experiment]
    measure: Callable[..., Evidence]
    low: float = -inf
    high: float = inf

    @property
    def words(self) -> str:
        if self.low == -inf:
            return f"{self.figure} is below {self.high:g}"
        if self.high == inf:
            return f"{self.figure} is above {self.low:g}"
        return f"{self.figure} is between {self.low:g} and {self.high:g}"

    def judge(self, findings: Sequence[Findings | None]) -> tuple[Estimate | None, str]:
        """It holds if its whole 95% interval obeys, and fails if none of it does."""
        if None in findings:
            return None, NOT_RUN
        values, is_rising, is_censored = self.measure(*findings)
        estimate = student_interval(values)
        if is_censored:
            return estimate, INCONCLUSIVE
        if self.low < estimate.low and estimate.high < self.high:
            return estimate, HOLDS
        is_outside = estimate.high <= self.low or self.high <= estimate.low
        return estimate, FAILS if is_outside and not is_rising else INCONCLUSIVE


def overall(verdicts: Sequence[str]) -> str:
    """A claim holds if all its rules do, and fails if one does."""
    if FAILS in verdicts:
        return FAILS
    return verdicts[0] if len(set(verdicts)) == 1 else INCONCLUSIVE
