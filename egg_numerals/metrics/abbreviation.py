"""Zipf's law of abbreviation: what is said more often is said more briefly."""

import numpy as np
from numpy.typing import NDArray

from egg_numerals.languages import Language
from egg_numerals.languages.grouping import row_ids
from egg_numerals.metrics.needs import DEFAULT_PRIOR, row_needs
from egg_numerals.metrics.score import Undefined
from egg_numerals.metrics.significance import (
    PERMUTATIONS,
    Significance,
    check_test_size,
    p_value,
    shuffles,
    z_score,
)

MAX_TESTED = 10_000


def abbreviation_test(
    language: Language,
    prior: str | None = DEFAULT_PRIOR,
    *,
    permutations: int = PERMUTATIONS,
    max_meanings: int = MAX_TESTED,
    seed: int = 0,
) -> Significance:
    """Give Spearman's rho of frequency and length, and how often shuffles give one as negative.

    A meaning's frequency is its need under `prior` or, with None, its number of rows. In a
    language with no meanings, each different message stands for one.
    """
    check_test_size(permutations, max_meanings)
    items = row_ids(language.meanings if language.kinds else language.messages)
    n_rows = np.bincount(items)
    tested = np.random.default_rng(seed).permutation(len(n_rows))[:max_meanings]
    size = len(tested), len(tested) < len(n_rows)
    try:
        frequencies = np.bincount(items, row_needs(language, prior)) if prior else n_rows
        # Equal needs are sums of the same logarithms in other orders, and must tie.
        often = _ranks(np.log(frequencies[tested]).round(9), "every meaning is equally frequent")
        lengths = np.bincount(items, language.lengths) / n_rows
        long = _ranks(lengths[tested], "every message has the same length")
    except Undefined as reason:
        return Significance(None, None, *size, reason=str(reason))
    scores = np.array([often @ long[order] for order in shuffles(len(tested), permutations, seed)])
    statistic = round(float(scores[0]), 14)
    return Significance(statistic, p_value(-scores), *size, z_score=z_score(scores))


def _ranks(values: NDArray, if_constant: str) -> NDArray[np.float64]:
    """Return mean ranks, centred and scaled to length 1."""
    _, groups, sizes = np.unique(values, return_inverse=True, return_counts=True)
    if len(sizes) < 2:
        raise Undefined(if_constant)
    ranks = (np.cumsum(sizes) - sizes / 2)[groups] - len(values) / 2
    return ranks / np.linalg.norm(ranks)
