"""Topographic similarity: do near meanings have near messages?"""

from collections.abc import Sequence
from typing import Any

import numpy as np

from egg_numerals.languages import Language
from egg_numerals.languages.grouping import distinct_rows
from egg_numerals.metrics.correlation import Tally, check_correlation
from egg_numerals.metrics.distances import (
    THESIS_DISTANCES,
    Distance,
    NamedDistances,
    Space,
    check_paired,
    meaning_space,
    message_space,
    spaces_of,
)
from egg_numerals.metrics.score import Score, Undefined
from egg_numerals.metrics.tallying import Comparison, fits_histogram, tally_pairs

# The most meanings that get an exact score, with and without a joint histogram.
MAX_EXACT = 20_000
MAX_EXACT_RANKED = 3_000

# An estimate pools all pairs within each of these random groups of meanings.
_N_GROUPS = 40
_GROUP_SIZE, _RANKED_GROUP_SIZE = 1_000, 250

BANDS = ("below 0.2", "0.2-0.4", "0.4-0.6", "0.6-0.8", "0.8-1.0", "undefined")
_BAND_EDGES = (0.2, 0.4, 0.6, 0.8)
_STUDENT_T = 2.023  # the 97.5th percentile, for 39 degrees of freedom

Spaces = dict[str, tuple[Space, Space]]


def topsim(
    meanings: Any,
    messages: Any,
    meaning_distance: Distance = "hamming",
    message_distance: Distance = "edit",
    correlation: str = "spearman",
    *,
    seed: int = 0,
) -> float:
    """Correlate meaning distance with message distance over all unordered pairs of rows.

    A distance is a name, a function of two items, or a matrix. The result is NaN where it is
    undefined, and a seeded estimate for a very large language: `topsim_score` tells which, and why.
    """
    return float(
        topsim_score(meanings, messages, meaning_distance, message_distance, correlation, seed=seed)
    )


def topsim_score(
    meanings: Any,
    messages: Any,
    meaning_distance: Distance = "hamming",
    message_distance: Distance = "edit",
    correlation: str = "spearman",
    *,
    seed: int = 0,
) -> Score:
    """Like `topsim`, with an estimate's interval or the reason why there is no value."""
    spaces = meaning_space(meanings, meaning_distance), message_space(messages, message_distance)
    check_paired(*spaces)
    return _scores({"topsim": spaces}, correlation, seed)["topsim"]


def topsim_scores(
    language: Language,
    distances: NamedDistances = THESIS_DISTANCES,
    correlation: str = "spearman",
    *,
    keep_repeats: bool = True,
    seed: int = 0,
) -> dict[str, Score]:
    """Score several named (meaning, message) distances in one pass over the pairs."""
    spaces = spaces_of(language, distances)
    if not keep_repeats and len(rows := distinct_rows(language)) < len(language):
        taken = {space: space.take(rows) for pair in spaces.values() for space in pair}
        spaces = {name: (taken[first], taken[second]) for name, (first, second) in spaces.items()}
    return _scores(spaces, correlation, seed)


def thesis_topsims(language: Language) -> dict[str, float | None]:
    """Return Spearman's rho for the thesis's four pairs of distances; None where undefined."""
    return {name: score.value for name, score in topsim_scores(language).items()}


def _scores(spaces: Spaces, correlation: str, seed: int) -> dict[str, Score]:
    check_correlation(correlation)
    n_rows = max((len(meanings) for meanings, _ in spaces.values()), default=0)
    scores = _exact_scores(spaces, n_rows, correlation) if n_rows <= MAX_EXACT else {}
    if rest := {name: pair for name, pair in spaces.items() if name not in scores}:
        scores |= _estimated_scores(rest, n_rows, correlation, seed)
    return {name: scores[name] for name in spaces}


def _prepare(
    spaces: Spaces, rows: np.ndarray | slice
) -> tuple[dict[str, Comparison], dict[str, Score]]:
    """Return the comparisons on `rows`, and the scores of those whose distance is undefined."""
    distances, comparisons, undefined = {}, {}, {}
    for name, (meanings, messages) in spaces.items():
        try:
            for space in (meanings, messages):
                if space not in distances:
                    distances[space] = space.take(rows).distances()
            comparisons[name] = distances[meanings], distances[messages]
        except Undefined as reason:
            undefined[name] = Score(None, reason=str(reason))
    return comparisons, undefined


def _exact_scores(spaces: Spaces, n_rows: int, correlation: str) -> dict[str, Score]:
    """Score the comparisons whose pairs can all be counted or held."""
    comparisons, scores = _prepare(spaces, slice(None))
    exact = {
        name: comparison
        for name, comparison in comparisons.items()
        if n_rows <= MAX_EXACT_RANKED or fits_histogram(comparison, n_rows)
    }
    for name, tally in tally_pairs(exact, range(n_rows)):
        scores[name] = Score.of(tally.correlate, correlation)
    return scores


def _estimated_scores(spaces: Spaces, n_rows: int, correlation: str, seed: int) -> dict[str, Score]:
    rng = np.random.default_rng(seed)
    groups = [rng.choice(n_rows, _GROUP_SIZE, replace=False) for _ in range(_N_GROUPS)]
    comparisons, scores = _prepare(spaces, np.concatenate(groups))
    counted = {
        name: pair for name, pair in comparisons.items() if fits_histogram(pair, _GROUP_SIZE)
    }
    ranked = {name: pair for name, pair in comparisons.items() if name not in counted}
    tallies: dict[str, list[Tally]] = {name: [] for name in comparisons}
    for start in range(0, _N_GROUPS * _GROUP_SIZE, _GROUP_SIZE):
        for chosen, size in (counted, _GROUP_SIZE), (ranked, _RANKED_GROUP_SIZE):
            for name, tally in tally_pairs(chosen, range(start, start + size)):
                tallies[name].append(tally)
    return scores | {name: _estimate(parts, correlation) for name, parts in tallies.items()}


def _estimate(groups: Sequence[Tally], correlation: str) -> Score:
    """Pairs share meanings, but groups are independent: their spread gives the interval."""
    pooled = Score.of(Tally.pooled(groups).correlate, correlation)
    if pooled.value is None:
        return Score(None, reason=f"{pooled.reason} in a random sample of the meanings")
    values = np.array([float(Score.of(group.correlate, correlation)) for group in groups])
    if np.isnan(values).any():  # the score hangs on a few rare rows
        return Score(pooled.value, (-1.0, 1.0))
    margin = _STUDENT_T * float(values.std(ddof=1)) / len(values) ** 0.5
    return Score(pooled.value, (max(pooled.value - margin, -1.0), min(pooled.value + margin, 1.0)))


def band_shares(topsims: Sequence[float], weights: np.ndarray) -> dict[str, float]:
    """Return the share of some languages' weight that lies in each of Figure 4.8's bands."""
    bands = np.where(np.isnan(topsims), len(BANDS) - 1, np.digitize(topsims, _BAND_EDGES))
    shares = np.bincount(bands, weights, minlength=len(BANDS)) / weights.sum()
    return dict(zip(BANDS, shares.tolist(), strict=True))
