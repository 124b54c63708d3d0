"""A measured value that says when it is an estimate, and why it is missing."""

import math
from collections.abc import Callable, Mapping
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from egg_numerals.errors import InputError


class Undefined(InputError):
    """A metric has no value for this language. The message says why."""


_MOST_LEVELS = 32


def require_meanings(meanings: NDArray) -> None:
    if meanings.shape[1] == 0:
        raise Undefined("the messages have no meanings")


def require_discrete(meanings: NDArray) -> None:
    """Fractions are discrete where they are a few levels that recur, as on a grid."""
    require_meanings(meanings)
    if meanings.dtype.kind != "f":
        return
    sample = np.unique(meanings[:: len(meanings) // 2000 + 1], axis=0)
    for column in sample.T[(sample % 1 != 0).any(axis=0)]:
        if len(np.unique(column)) > min(len(sample) / 2, _MOST_LEVELS):
            raise Undefined(
                "the meanings are real-valued, and this needs discrete ones; "
                "their topsim takes the distance euclidean, or cosine"
            )


@dataclass(frozen=True)
class Score:
    """`value` is None where the metric is undefined, and then `reason` says why.

    An estimate has a 95% `interval` for the exact value; an exact value has none.
    """

    value: float | None
    interval: tuple[float, float] | None = None
    reason: str | None = None

    @classmethod
    def of(cls, metric: Callable[..., float], *arguments: object) -> Score:
        """Call a metric, and keep the reason if it is undefined."""
        try:
            return cls(metric(*arguments))
        except Undefined as undefined:
            return cls(None, reason=str(undefined))

    def __float__(self) -> float:
        return math.nan if self.value is None else self.value


def score_notes(scores: Mapping[str, Score]) -> dict[str, dict]:
    """Return what JSON adds to the values: why each null is one, and each estimate's interval."""
    return {
        "undefined": {name: score.reason for name, score in scores.items() if score.reason},
        "estimated": {name: score.interval for name, score in scores.items() if score.interval},
    }
