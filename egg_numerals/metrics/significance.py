"""Whether a topsim could be chance. Pairs share meanings, so the test permutes meanings."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from egg_numerals.errors import InputError
from egg_numerals.languages import Language
from egg_numerals.languages.grouping import Ids, row_ids
from egg_numerals.metrics.correlation import Tally, check_correlation
from egg_numerals.metrics.distances import (
    THESIS_DISTANCES,
    Distance,
    NamedDistances,
    Space,
    spaces_of,
)
from egg_numerals.metrics.score import Undefined

PERMUTATIONS, MAX_PERMUTATIONS = 999, 100_000
MAX_TESTED = 300


@dataclass(frozen=True)
class Significance:
    """A correlation on `n_meanings` meanings and its p-value, or the reason why there is none.

    `z_score` is how many standard deviations of the permuted correlations it lies above their mean.
    """

    statistic: float | None = None
    p_value: float | None = None
    n_meanings: int = 0
    is_subsample: bool = False
    reason: str | None = None
    z_score: float | None = None


def mantel_test(
    language: Language,
    meaning_distance: Distance = "hamming",
    message_distance: Distance = "edit",
    correlation: str = "spearman",
    *,
    permutations: int = PERMUTATIONS,
    max_meanings: int = MAX_TESTED,
    seed: int = 0,
) -> Significance:
    """Ask how often dealing the messages out at random gives at least this topsim.

    Each meaning takes part once, and a seeded subsample stands in for more than `max_meanings`.
    """
    distances = {"mantel": (meaning_distance, message_distance)}
    limits = {"permutations": permutations, "max_meanings": max_meanings, "seed": seed}
    return mantel_tests(language, distances, correlation, **limits)["mantel"]


def mantel_tests(
    language: Language,
    distances: NamedDistances = THESIS_DISTANCES,
    correlation: str = "spearman",
    *,
    permutations: int = PERMUTATIONS,
    max_meanings: int = MAX_TESTED,
    seed: int = 0,
) -> dict[str, Significance]:
    """Run `mantel_test` for several named (meaning, message) distances, on the same meanings."""
    check_correlation(correlation)
    check_test_size(permutations, max_meanings)
    rows = one_row_per_meaning(language, np.random.default_rng(seed))
    tested = rows[:max_meanings]
    size = len(tested), len(tested) < len(rows)
    tests = {}
    for name, (meanings, messages) in spaces_of(language, distances).items():
        try:
            matrices = standardized_matrices(
                meanings.take(tested), messages.take(tested), correlation
            )
            scores = _permuted_topsims(*matrices, shuffles(len(tested), permutations, seed))
            statistic, z = round(float(scores[0]), 14), z_score(scores)
            tests[name] = Significance(statistic, p_value(scores), *size, z_score=z)
        except Undefined as reason:
            tests[name] = Significance(None, None, *size, reason=str(reason))
    return tests


def _permuted_topsims(meaning: NDArray, message: NDArray, orders: Iterator[Ids]) -> NDArray:
    # Taking rows is faster than taking columns, so the columns' shuffle is moved to the other side.
    sums = [np.einsum("ij,ji", meaning[order], message[np.argsort(order)]) for order in orders]
    return np.array(sums) / 2


def standardized_matrices(
    meanings: Space, messages: Space, correlation: str = "spearman"
) -> tuple[NDArray, NDArray]:
    """Return two matrices [row, row] whose products, over unordered pairs, sum to the topsim."""
    is_pair = ~np.tri(len(meanings), dtype=bool)
    tally = Tally(meanings.matrix()[is_pair], messages.matrix()[is_pair], np.ones(is_pair.sum()))
    upper = np.zeros((2, *is_pair.shape))
    upper[0][is_pair], upper[1][is_pair] = tally.standardized(correlation)
    return upper[0] + upper[0].T, upper[1] + upper[1].T


def check_test_size(permutations: int, max_meanings: int) -> None:
    if permutations < 1 or max_meanings < 3:
        raise InputError(
            "a test needs at least 1 permutation and 3 meanings, "
            f"got {permutations} and {max_meanings}"
        )
    if permutations > MAX_PERMUTATIONS:
        raise InputError(
            f"{permutations:,} permutations are over the limit of {MAX_PERMUTATIONS:,}"
        )


def one_row_per_meaning(language: Language, rng: np.random.Generator) -> Ids:
    """Draw a row for each distinct meaning, and shuffle them: repeats are not fresh evidence."""
    meanings = row_ids(language.meanings) if language.kinds else np.arange(len(language))
    # Drawn first, so that the order of a table's rows does not change the result.
    shuffled_meanings = rng.permutation(meanings.max(initial=-1) + 1)
    order = rng.permutation(len(language))
    _, firsts = np.unique(meanings[order], return_index=True)
    return order[firsts][shuffled_meanings]


def shuffles(n_rows: int, permutations: int, seed: int) -> Iterator[Ids]:
    """Yield the true order of the rows, and then random ones."""
    (rng,) = np.random.default_rng(seed).spawn(1)  # not the stream that drew the subsample
    yield np.arange(n_rows)
    for _ in range(permutations):
        yield rng.permutation(n_rows)


def p_value(scores: NDArray) -> float:
    """Return the share of scores that reach the first, the true one: never 0."""
    return float((scores >= scores[0] - 1e-12).mean())


def z_score(scores: NDArray) -> float | None:
    """Return how far the first score, the true one, lies above the others, in their deviations."""
    if len(scores) < 3 or (spread := scores[1:].std(ddof=1)) < 1e-12:
        return None
    return float((scores[0] - scores[1:].mean()) / spread)
