"""Which rows of an array are equal, for counting meanings and messages."""

import numpy as np
from numpy.typing import NDArray

from egg_numerals.languages.language import Language

Ids = NDArray[np.int64]


def row_ids(rows: NDArray) -> Ids:
    """Number the distinct rows of [row] or [row, column] from 0, in sorted order."""
    if rows.ndim == 1:
        return _ranks(rows)
    ids, n_ids = np.zeros(len(rows), dtype=np.int64), 1
    # One key per row sorts many times faster than np.unique(axis=0).
    for column in rows.T:
        digits = _ranks(column)
        base = int(digits.max(initial=0)) + 1
        if n_ids * base > np.iinfo(np.int64).max:
            ids, n_ids = _ranks(ids), len(ids)
        ids, n_ids = ids * base + digits, n_ids * base
    return _ranks(ids)


def joint_ids(first: Ids, second: Ids) -> Ids:
    """Number the distinct pairs in two numberings of the same rows."""
    return _ranks(first * (second.max(initial=0) + 1) + second)


def distinct_rows(language: Language) -> Ids:
    """Return the first row of each (meaning, message): its repeat would count like a self-pair."""
    pairs = joint_ids(row_ids(language.meanings), row_ids(language.messages))
    if pairs.max(initial=-1) + 1 == len(language) or not language.kinds:
        return np.arange(len(language))
    return np.sort(np.unique(pairs, return_index=True)[1])


def without_repeats(language: Language) -> Language:
    """Keep each (meaning, message) once."""
    rows = distinct_rows(language)
    return language if len(rows) == len(language) else language.take(rows)


def _ranks(values: NDArray) -> Ids:
    if values.dtype == np.int64 and len(values):
        values = np.ascontiguousarray(values)
        low = int(values.min())
        if int(values.max()) - low <= 4 * len(values):  # counting beats sorting
            offsets = values - low
            return (np.cumsum(np.bincount(offsets) > 0) - 1)[offsets]
    return np.unique(values, return_inverse=True)[1]
