"""How much each row of a language of counts is needed."""

import numpy as np
from numpy.typing import NDArray

from egg_numerals.languages import Language
from egg_numerals.languages.grouping import row_ids
from egg_numerals.meanings import need
from egg_numerals.metrics.score import Undefined

DEFAULT_PRIOR = "inverse_square"


def are_counts(meanings: NDArray) -> bool:
    """Say whether every value is a whole number from 0 up, and small enough to be exact."""
    if meanings.dtype.kind not in "biuf" or meanings.shape[1] == 0:
        return False
    in_range = np.all((meanings >= 0) & (meanings <= 2**53))
    return bool(in_range and (meanings.dtype.kind != "f" or np.all(meanings % 1 == 0)))


def row_needs(language: Language, prior: str) -> NDArray[np.float64]:
    """Return each row's probability. Rows that repeat a meaning share its need."""
    if not len(language):
        raise Undefined("a language with no meanings has no needs")
    if not are_counts(language.meanings):
        raise Undefined("a need prior applies only to counts (whole numbers from 0 up)")
    meanings = row_ids(language.meanings)
    weights = need(language.meanings, prior) / np.bincount(meanings)[meanings]
    weights = weights.clip(min=np.finfo(float).tiny)  # Many large counts would underflow.
    return weights / weights.sum()
