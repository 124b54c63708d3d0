"""Tree reconstruction error (Andreas, 2019), with addition as the way to compose.

Each value of each kind gets a vector, and a message should be the sum of its meaning's vectors.
Under the squared distance, least squares finds the best vectors exactly.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray
lazy from scipy.sparse import csr_array

from egg_numerals.languages import PAD, Language
from egg_numerals.languages.grouping import row_ids
from egg_numerals.metrics.score import Score, Undefined, require_discrete

MAX_VALUES = 2000
MAX_CELLS = 10**8  # Values times features.


def tre(language: Language, bag: bool = False) -> float:
    """Return the share of the messages' variance that no sum of parts explains, or NaN.

    A message is one-hot by position or, as a `bag`, the number of copies of each symbol.
    """
    return float(Score.of(_unexplained, language, bag))


def tre_scores(language: Language) -> dict[str, Score]:
    return {
        "tre": Score.of(_unexplained, language, False),
        "tre_bag": Score.of(_unexplained, language, True),
    }


def _unexplained(language: Language, bag: bool) -> float:
    require_discrete(language.meanings)
    if len(language.kinds) < 2:
        raise Undefined("with one kind, each meaning is a single part")
    values = _features(np.column_stack([row_ids(kind) for kind in language.meanings.T]), True)
    messages = _features(language.messages, by_position=not bag)
    if values.shape[1] > MAX_VALUES or values.shape[1] * messages.shape[1] > MAX_CELLS:
        raise Undefined(
            f"the kinds have {values.shape[1]:,} values, and the limit is {MAX_VALUES:,}, or fewer "
            "with very many symbols"
        )
    squares, sums = (messages.data**2).sum(), messages.sum(axis=0)
    variance = squares - sums @ sums / len(language)
    if variance <= 1e-9 * squares:
        raise Undefined("all messages hold the same symbols")
    scales, directions = np.linalg.eigh((values.T @ values).toarray())
    is_kept = scales > 1e-10 * scales.max()
    along = directions[:, is_kept].T @ (values.T @ messages).toarray()
    explained = (along**2).sum(axis=1) @ (1 / scales[is_kept])
    return round(float(max(squares - explained, 0) / variance), 10)


def _features(ids: NDArray, by_position: bool) -> Any:
    """Map ids [row, position] to a sparse [row, feature] of how often each occurs."""
    is_there = ids != PAD
    features = ids * ids.shape[1] + np.arange(ids.shape[1]) if by_position else ids
    columns, starts = row_ids(features[is_there]), np.cumsum(np.pad(is_there.sum(axis=1), (1, 0)))
    shape = len(ids), int(columns.max(initial=0)) + 1
    matrix = csr_array((np.ones(len(columns)), columns, starts), shape)
    matrix.sum_duplicates()
    return matrix
