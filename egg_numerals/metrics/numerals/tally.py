"""Find a symbol that is repeated once for each object."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from egg_numerals.metrics.numerals.evidence import MOST, TIE, Evidence
from egg_numerals.metrics.numerals.profiles import Profiles


@dataclass(frozen=True)
class StrokeSearch:
    """The best stroke: a symbol id, or None where any symbol will do and only length counts."""

    stroke: int | None
    evidence: Evidence


def search_strokes(profiles: Profiles, orders: NDArray, level: float) -> StrokeSearch:
    """Score the share of counts at which each further object adds the same number of strokes."""
    symbols, copies = profiles.symbols, profiles.copies
    # Only a symbol with this much range can keep pace with most of the counts.
    lively = np.ptp(copies, axis=0) >= MOST * len(profiles.counts) - 1
    strokes = [*symbols[lively].tolist(), None]
    tallies = [*copies.T[lively], copies.sum(axis=1)]
    scores = np.array([_share_in_step(tally[orders], profiles.counts) for tally in tallies])
    best = np.argmax(scores[:, 0] >= scores[:, 0].max() - TIE)
    return StrokeSearch(strokes[best], Evidence.from_scores(scores.max(axis=0), level))


def _share_in_step(tallies: NDArray, counts: NDArray) -> NDArray[np.float64]:
    """Map tallies [order, count] to the share that lie on a rising line of whole slope."""
    per_object = np.median(np.diff(tallies) / np.diff(counts), axis=1, keepdims=True).round()
    extra = tallies - np.maximum(per_object, 1) * counts
    usual = np.quantile(extra, 0.5, axis=1, keepdims=True, method="lower")
    return np.mean(np.abs(extra - usual) < 0.5, axis=1)
