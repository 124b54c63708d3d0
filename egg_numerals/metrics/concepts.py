"""The test of section 4.2.3: are messages more alike for meanings that hold the same numbers?

Two meanings hold the same numeric concepts if one's counts are the other's in another order, as
4A3B and 3A4B. They are set against pairs with no count in common, as 4A3B and 5A1B. A positive
statistic says that the first have the nearer messages.
"""

import random
from collections.abc import Mapping
from itertools import batched

import numpy as np
from numpy.typing import NDArray
lazy from scipy.special import stdtr

from egg_numerals.errors import InputError
from egg_numerals.languages import Language
from egg_numerals.languages.grouping import Ids, row_ids
from egg_numerals.metrics.correlation import Tally, midranks, tie_levels
from egg_numerals.metrics.distances import Distance, Space, message_space
from egg_numerals.metrics.message_distances import Bleu
from egg_numerals.metrics.score import Undefined
from egg_numerals.metrics.significance import (
    MAX_TESTED,
    PERMUTATIONS,
    Significance,
    check_test_size,
    one_row_per_meaning,
    p_value,
    shuffles,
)

PROCEDURES = ("permutation", "published")
MAX_PUBLISHED = 3_000
BLEU_ORDERS = {f"bleu-{order}": Bleu.of_order(order) for order in (1, 2, 3)}

_PUBLISHED_SEED = 1234
_ORDERINGS_PER_SUBSAMPLED_CONCEPT = 6
_PAIRS_AT_ONCE = 15_000


def same_concept_test(
    language: Language,
    message_distance: Distance = BLEU_ORDERS["bleu-1"],
    procedure: str = "permutation",
    *,
    permutations: int = PERMUTATIONS,
    max_meanings: int = MAX_TESTED,
    seed: int = 0,
) -> Significance:
    """Give Spearman's rho between sharing no count and message distance, and a two-sided p-value.

    `permutation` uses all pairs of either sort and permutes the meanings. `published` repeats the
    thesis's Table 4.6, whose self-pairs make random languages significant far too often.
    """
    limits = {"permutations": permutations, "max_meanings": max_meanings, "seed": seed}
    return same_concept_tests(language, {"test": message_distance}, procedure, **limits)["test"]


def same_concept_tests(
    language: Language,
    distances: Mapping[str, Distance] = BLEU_ORDERS,
    procedure: str = "permutation",
    *,
    permutations: int = PERMUTATIONS,
    max_meanings: int = MAX_TESTED,
    seed: int = 0,
) -> dict[str, Significance]:
    """Run `same_concept_test` for several named message distances, on the same meanings."""
    if procedure not in PROCEDURES:
        raise InputError(f"unknown procedure {procedure!r}: choose from {', '.join(PROCEDURES)}")
    check_test_size(permutations, max_meanings)
    counts = language.meanings
    if not language.kinds or counts.dtype.kind not in "iuf" or (counts % 1).any():
        return dict.fromkeys(distances, Significance(reason="the meanings are not counts"))
    rng = np.random.default_rng(seed)
    rows = whole = one_row_per_meaning(language, rng)
    if procedure == "permutation" and len(whole) > max_meanings:
        rows = whole[_by_concept(counts[whole], rng)[:max_meanings]]
    tested, tests = language.take(rows), {}
    for name, distance in distances.items():
        if isinstance(distance, Bleu | str):
            messages = message_space(tested, distance)
        else:
            messages = message_space(language, distance).take(rows)
        try:
            if procedure == "published":
                result = _published_test(tested, messages)
            else:
                result = _permutation_test(tested, messages, permutations, seed)
            tests[name] = Significance(*result, len(tested), len(tested) < len(whole))
        except Undefined as reason:
            tests[name] = Significance(reason=str(reason))
    return tests


def _concepts(counts: NDArray) -> Ids:
    return row_ids(np.sort(counts, axis=1))


def _by_concept(counts: NDArray, rng: np.random.Generator) -> Ids:
    """List random concepts, each in several orderings: meanings drawn singly would seldom pair."""
    concepts = rng.permutation(len(counts))[_concepts(counts)]
    rows = np.argsort(concepts, kind="stable")
    place_in_concept = np.arange(len(rows)) - np.searchsorted(concepts[rows], concepts[rows])
    return rows[place_in_concept < _ORDERINGS_PER_SUBSAMPLED_CONCEPT]


def _contrasted_pairs(counts: NDArray) -> tuple[Ids, Ids, NDArray[np.bool_]]:
    """Return both rows of each pair of either sort, and whether it has no count in common."""
    first, second = np.triu_indices(len(counts), 1)
    concepts = _concepts(counts)
    is_same = concepts[first] == concepts[second]
    if not is_same.any():
        raise Undefined("no two meanings hold the same counts in another order")
    values = row_ids(counts.ravel()).reshape(counts.shape)
    holds = np.zeros((len(counts), values.max() + 1), dtype=bool)
    np.put_along_axis(holds, values, True, axis=1)
    is_disjoint = ~(holds @ holds.T)[first, second]
    if not is_disjoint.any():
        raise Undefined("every two meanings have a count in common")
    is_used = is_same | is_disjoint
    return first[is_used], second[is_used], is_disjoint[is_used]


def _permutation_test(
    language: Language, messages: Space, permutations: int, seed: int
) -> tuple[float, float]:
    first, second, is_disjoint = _contrasted_pairs(language.meanings)
    distances = messages.matrix()
    statistic = _spearman(is_disjoint, distances[first, second])
    levels = tie_levels(distances)
    n_levels = int(levels.max()) + 1
    at_once = max(1, _PAIRS_AT_ONCE // max(len(first), n_levels))
    offsets = (2 * np.arange(at_once)[:, None] + is_disjoint) * n_levels
    scores = []
    for batch in batched(shuffles(len(language), permutations, seed), at_once, strict=False):
        orders = np.array(batch)
        pairs = orders.take(first, axis=1) * len(language) + orders.take(second, axis=1)
        cells = offsets[: len(orders)] + levels.take(pairs)
        tallies = np.bincount(cells.ravel(), minlength=len(orders) * 2 * n_levels)
        scores.append(_contrasts(tallies.reshape(-1, 2, n_levels)))
    return statistic, p_value(np.concatenate(scores))


def _contrasts(tallies: NDArray) -> NDArray:
    """Map pairs [order, same or disjoint, distance level] to |rho|, up to a constant factor."""
    both = tallies.sum(axis=1)
    ranks = midranks(both) - (both[0].sum() + 1) / 2
    spread = (both * ranks**2).sum(axis=1) ** 0.5
    return abs((tallies[:, 1] * ranks).sum(axis=1)) / np.where(spread, spread, np.inf)


def _published_test(language: Language, messages: Space) -> tuple[float, float]:
    if language.meanings.shape[1] != 2 or len(language) > MAX_PUBLISHED:
        raise Undefined(f"the published test takes two kinds and up to {MAX_PUBLISHED:,} meanings")
    row_of = {(a, b): row for row, (a, b) in enumerate(language.meanings.tolist())}
    meanings = sorted(row_of)
    rng = random.Random(_PUBLISHED_SEED)
    pairs = []
    for a, b in meanings:
        if (b, a) not in row_of or not any({a, b}.isdisjoint(other) for other in meanings):
            raise Undefined(f"{(a, b)} has no mirror image, or no meaning without its counts")
        while not {a, b}.isdisjoint(other := rng.choice(meanings)):
            pass
        pairs += [(row_of[a, b], row_of[b, a]), (row_of[a, b], row_of[other])]
    distances = messages.matrix()[tuple(np.transpose(pairs))]
    rho = _spearman(np.arange(len(pairs)) % 2, distances)
    if abs(rho) == 1:
        return rho, 0.0
    freedom = len(pairs) - 2
    return rho, float(2 * stdtr(freedom, -abs(rho) * (freedom / (1 - rho**2)) ** 0.5))


def _spearman(is_disjoint: NDArray, distances: NDArray) -> float:
    tally = Tally(is_disjoint.astype(float), distances, np.ones(len(distances)))
    if np.ptp(distances) == 0:
        raise Undefined("the compared messages are all equally far apart")
    return tally.correlate("spearman")
