"""Communicative cost: what an ideal listener still does not know, and the least it can be."""

from dataclasses import dataclass
from functools import cache

import numpy as np
from numpy.typing import NDArray

from egg_numerals.languages import Language
from egg_numerals.languages.grouping import joint_ids, row_ids
from egg_numerals.metrics.needs import DEFAULT_PRIOR, row_needs
from egg_numerals.metrics.score import Score, Undefined

MAX_SEARCHED = 12
_MOST_POINTS = 200


@dataclass(frozen=True)
class Cost:
    """A language's place against the frontier. A word is a distinct message; costs are in bits."""

    n_words: int
    communicative_cost: float
    least_cost: float
    ideal_count_error: float


def cost_of(language: Language, prior: str = DEFAULT_PRIOR) -> Cost:
    """Weigh a language of counts by need. Rows that repeat a meaning share its need."""
    needs = row_needs(language, prior)
    meanings, words = row_ids(language.meanings), row_ids(language.messages)
    of_words = np.bincount(words, needs)
    cost = _entropy(np.bincount(joint_ids(words, meanings), needs)) - _entropy(of_words)
    least = least_cost(np.bincount(meanings, needs), len(of_words))
    errors = [_median_error(counts, words, needs) for counts in language.meanings.T]
    return Cost(len(of_words), max(cost, 0.0), least, float(np.mean(errors)))


def communicative_cost(language: Language, prior: str = DEFAULT_PRIOR) -> float:
    """Return the expected surprisal of the meaning given the message, or NaN if not of counts."""
    return float(cost_scores(language, prior)["communicative_cost"])


def cost_scores(language: Language, prior: str = DEFAULT_PRIOR) -> dict[str, Score]:
    """Give the parts of a `Cost`, each undefined if the meanings are not counts."""
    try:
        return {name: Score(value) for name, value in vars(cost_of(language, prior)).items()}
    except Undefined as reason:
        return dict.fromkeys(Cost.__annotations__, Score(None, reason=str(reason)))


def least_cost(needs: NDArray, n_words: int) -> float:
    """Return the least cost of any language with `n_words`, for meanings with these needs.

    The cost is the meanings' entropy less the words', so the best words are the most evenly
    needed. That is number partitioning, so for many uneven needs this is a bound just below.
    """
    needs = np.sort(needs)[::-1] / np.sum(needs)
    if n_words >= len(needs):
        return 0.0
    # A meaning that is needed more than an even share of what is left takes a word to itself.
    left = np.cumsum(needs[::-1])[::-1][:n_words]
    n_alone = int(np.argmax(needs[:n_words] * np.arange(n_words, 0, -1) <= left))
    rest, n_shared = needs[n_alone:], n_words - n_alone
    return max(_entropy(rest) - _most_entropy(rest, n_shared), 0.0)


def frontier(language: Language, prior: str = DEFAULT_PRIOR) -> tuple[list[int], list[float]]:
    """Return numbers of words, from 1 to one for each meaning, and the least cost of each."""
    needs = np.bincount(row_ids(language.meanings), row_needs(language, prior))
    n_points = _MOST_POINTS if len(needs) < 100_000 else _MOST_POINTS // 10
    sizes = np.unique(np.geomspace(1, len(needs), n_points).round().astype(int)).tolist()
    return sizes, [least_cost(needs, size) for size in sizes]


def _most_entropy(needs: NDArray, n_words: int) -> float:
    if np.isclose(needs[0], needs[-1], atol=0):
        return _entropy(needs[0] * np.bincount(np.arange(len(needs)) % n_words))
    if len(needs) > MAX_SEARCHED:
        return _entropy(np.full(n_words, needs.sum() / n_words))
    sets, parts = _sets_and_subsets(len(needs))
    is_member = np.arange(2 ** len(needs))[:, None] >> np.arange(len(needs)) & 1
    best = as_one_word = _bits(is_member @ needs)
    for _ in range(n_words - 1):
        with_one_more = best[sets ^ parts] + as_one_word[parts]
        best = np.maximum.reduceat(with_one_more, np.flatnonzero(parts == 0))
    return float(best[-1])


@cache
def _sets_and_subsets(n_items: int) -> tuple[NDArray, NDArray]:
    """Pair each set with each of its subsets, as bits. A set's pairs start with the empty one."""
    sets = parts = np.zeros(1, dtype=np.int32)
    for bit in 2 ** np.arange(n_items, dtype=np.int32):
        sets, parts = (
            np.hstack([sets, sets | bit, sets | bit]),
            np.hstack([parts, parts, parts | bit]),
        )
    order = np.lexsort([parts, sets])
    return sets[order], parts[order]


def _median_error(counts: NDArray, words: NDArray, needs: NDArray) -> float:
    """The mean error of a listener who answers each word with its median count, which is best."""
    pairs = joint_ids(words, row_ids(counts))  # Numbered by word, and within that by count.
    rows = np.empty(pairs.max() + 1, dtype=np.int64)
    rows[pairs] = np.arange(len(pairs))
    of_pairs, of_words = np.bincount(pairs, needs), np.bincount(words, needs)
    # As shares of a word's need, or a rare word's would be lost in the running sum.
    within = np.cumsum(of_pairs / of_words[words[rows]])
    medians = counts[rows[np.searchsorted(within, np.arange(len(of_words)) + 0.5)]]
    return float(needs @ np.abs(counts.astype(float) - medians[words]))


def _bits(shares: NDArray) -> NDArray:
    return -shares * np.log2(np.where(shares > 0, shares, 1))


def _entropy(shares: NDArray) -> float:
    return float(_bits(shares).sum())
