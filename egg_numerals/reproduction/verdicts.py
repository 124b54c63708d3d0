"""From evidence to a verdict."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from math import inf, isnan, sqrt
from typing import NamedTuple

from egg_numerals.reports.tables import Estimate
from egg_numerals.reproduction.evidence import Evidence
from egg_numerals.reproduction.findings import Stored
from egg_numerals.reproduction.procedures import Procedure

HOLDS, FAILS, INCONCLUSIVE = "holds", "does not hold", "inconclusive"
NOT_RUN, PARTLY_RUN = "not run", "partly run"


@dataclass(frozen=True)
class Within:
    """Holds if the whole interval lies between the bounds, and does not if none of it does."""

    low: float = -inf
    high: float = inf

    @property
    def words(self) -> str:
        if self.high == inf:
            return f"above {self.low:g}"
        return f"from {self.low:g} to {self.high:g}"

    def verdict(self, found: Estimate) -> str:
        if found.high < self.low or self.high < found.low:
            return FAILS
        return HOLDS if self.low <= found.low and found.high <= self.high else INCONCLUSIVE


@dataclass(frozen=True)
class Effect:
    """The thesis found `published`, where no effect would give `none`.

    It holds if the interval rules out no effect, and the mean is at least half way to the published
    value. It does not if the whole interval falls short of half way.
    """

    published: float
    none: float = 0.0
    is_ratio: bool = False

    @property
    def half_way(self) -> float:
        return sqrt(self.published) if self.is_ratio else (self.published + self.none) / 2

    @property
    def words(self) -> str:
        side = "more" if self.published > self.none else "less"
        span = f"from {self.none:g} to {self.published:.3g}"
        return f"{self.half_way:.3g} or {side} (half way {span})"

    def verdict(self, found: Estimate) -> str:
        way = 1 if self.published > self.none else -1
        least, mean, most = sorted(way * end for end in found)
        if most < way * self.half_way:
            return FAILS
        return HOLDS if least > way * self.none and mean >= way * self.half_way else INCONCLUSIVE


def ratio_of(published: float) -> Effect:
    return Effect(published, none=1, is_ratio=True)


class Judgement(NamedTuple):
    evidence: Evidence | None
    verdict: str
    reason: str = ""


@dataclass(frozen=True, eq=False)
class Rule:
    """`measure` gets the findings of each of `experiments`, and its evidence must meet `test`."""

    figure: str
    experiments: Sequence[Procedure]
    measure: Callable[..., Evidence]
    test: Within | Effect

    def judge(self, stored: Stored, column: str) -> Judgement:
        findings = [stored[own].get(own.preset_for(column)) for own in self.experiments]
        if None in findings:
            return Judgement(None, NOT_RUN)
        return judged(self.measure(*findings), self.test)


def judged(evidence: Evidence, test: Within | Effect) -> Judgement:
    """A verdict stands only if more steps could not be expected to change it."""
    estimate, _, later, doubt = evidence
    if doubt or isnan(estimate.low):
        return Judgement(evidence, INCONCLUSIVE, doubt or "too few seeds")
    if (verdict := test.verdict(estimate)) == INCONCLUSIVE:
        return Judgement(evidence, verdict, "the interval allows both")
    if any(test.verdict(own) != verdict for own in later):
        return Judgement(evidence, INCONCLUSIVE, "more steps might change it")
    return Judgement(evidence, verdict)


def overall(verdicts: Sequence[str]) -> str:
    """A claim holds if all its rules do, and fails if one does."""
    if FAILS in verdicts:
        return FAILS
    if len(set(verdicts)) == 1:
        return verdicts[0]
    return PARTLY_RUN if NOT_RUN in verdicts else INCONCLUSIVE
