"""What happens to counts that the agents never trained on."""

import numpy as np
from numpy.typing import NDArray

from egg_numerals.languages import Language
from egg_numerals.languages.grouping import row_ids


def mean_by_count(meanings: NDArray, values: NDArray, max_count: int) -> list[float | None]:
    """Average `values` [row] over the meanings in which some kind has count 0, 1, 2, ..."""
    rows = np.repeat(np.arange(len(meanings)), meanings.shape[1])
    # A meaning with the same count twice counts once.
    rows, counts = np.divmod(np.unique(rows * (max_count + 1) + meanings.ravel()), max_count + 1)
    totals = np.bincount(counts, weights=values[rows], minlength=max_count + 1)
    sizes = np.bincount(counts, minlength=max_count + 1)
    return [
        float(total / size) if size else None for total, size in zip(totals, sizes, strict=True)
    ]


def saturation(language: Language) -> float | None:
    """Return how often a count beyond the training ones is named like the largest of those.

    Each such meaning is compared with itself, capped at the largest training count of each kind.
    None means that the language has no such pair.
    """
    if language.splits is None or not (is_seen := language.splits == "train").any():
        return None
    capped = np.minimum(language.meanings, language.meanings[is_seen].max(axis=0))
    beyond = np.flatnonzero((capped != language.meanings).any(axis=1))
    if len(beyond) == 0:
        return None
    ids, capped_ids = np.split(
        row_ids(np.vstack([language.meanings, capped[beyond]])), [len(language)]
    )
    row_of = np.full(len(language) + len(beyond), -1)
    row_of[ids] = np.arange(len(language))
    twins = row_of[capped_ids]
    is_same = (language.messages[beyond] == language.messages[twins]).all(axis=1)[twins >= 0]
    return float(is_same.mean()) if len(is_same) else None
