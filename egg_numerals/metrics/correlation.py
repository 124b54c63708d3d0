"""Correlating two distances from a tally of how often each pair of values occurs."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from egg_numerals.errors import InputError
from egg_numerals.metrics.score import Undefined

CORRELATIONS = ("spearman", "pearson")

# Distances this close, relative to their size, differ only by rounding: 1/3 + 1/2 and 5/6.
_ROUNDING = 1e-11


@dataclass(frozen=True)
class Tally:
    """`counts[i]` pairs of rows are `meaning[i]` apart in meaning and `message[i]` in message."""

    meaning: NDArray
    message: NDArray
    counts: NDArray

    @classmethod
    def pooled(cls, tallies: Sequence[Tally]) -> Tally:
        return cls(
            np.concatenate([tally.meaning for tally in tallies]),
            np.concatenate([tally.message for tally in tallies]),
            np.concatenate([tally.counts for tally in tallies]),
        )

    def standardized(self, correlation: str) -> tuple[NDArray, NDArray]:
        """Return both distances, or their ranks, with mean 0 and a sum of squares of 1."""
        if self.counts.sum() < 3:
            raise Undefined("there are fewer than 3 meanings")
        message = self._standardize(self.message, "message", correlation)
        return self._standardize(self.meaning, "meaning", correlation), message

    def correlate(self, correlation: str) -> float:
        meaning, message = self.standardized(correlation)
        # The last digits are rounding, which would keep a perfect language from scoring 1.
        return round(float((meaning * message * self.counts).sum()), 14) + 0.0

    def _standardize(self, distances: NDArray, side: str, correlation: str) -> NDArray:
        low, high = distances.min(), distances.max()
        if high == low == 0:
            raise Undefined(f"every {side} is the same")
        if high - low <= _ROUNDING * abs(high):
            raise Undefined(f"every two {side}s are equally far apart")
        if correlation == "spearman":
            levels = tie_levels(distances)
            distances = midranks(np.bincount(levels, self.counts))[levels]
        centred = distances - np.average(distances, weights=self.counts)
        return centred / np.sqrt((centred**2 * self.counts).sum())


def check_correlation(name: str) -> None:
    if name not in CORRELATIONS:
        raise InputError(f"unknown correlation {name!r}: choose from {', '.join(CORRELATIONS)}")


def tie_levels(distances: NDArray) -> NDArray[np.intp]:
    """Number the distinct distances from 0 upwards, taking those equal but for rounding as one."""
    values, places = np.unique(distances, return_inverse=True)
    is_step = np.diff(values) > _ROUNDING * np.abs(values[1:])
    return np.concatenate([[0], np.cumsum(is_step)])[places].reshape(distances.shape)


def midranks(counts: NDArray) -> NDArray[np.float64]:
    """Map counts [..., level] to the mean rank of each level's members."""
    return np.cumsum(counts, axis=-1) - (counts - 1) / 2
