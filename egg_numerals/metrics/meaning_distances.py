"""Distances between meanings [row, kind]."""

from collections.abc import Callable

import numpy as np
from numpy.typing import DTypeLike, NDArray

from egg_numerals.languages.grouping import row_ids
from egg_numerals.metrics.pairs import Block, Distances
from egg_numerals.metrics.score import Undefined, require_discrete, require_meanings

_MAX_LEVELS = 2**21
_LARGEST_VALUE = 1e100


def hamming(rows: NDArray) -> Distances:
    """The number of columns in which two rows differ."""
    ids = np.array([row_ids(column) for column in rows.T]).reshape(rows.shape[::-1])
    columns = ids.astype(np.min_scalar_type(ids.max(initial=0)))
    total = _sum_over(columns, np.not_equal, np.min_scalar_type(len(columns)))
    return Distances(total, np.arange(len(columns) + 1))


def hamming_of_meanings(meanings: NDArray) -> Distances:
    require_discrete(meanings)  # Or it would count chance ties.
    return hamming(meanings)


def manhattan(meanings: NDArray) -> Distances:
    """The sum of the absolute differences."""
    return _sum_of_gaps(meanings, np.abs)


def euclidean(meanings: NDArray) -> Distances:
    """The root of the sum of the squared differences."""
    if meanings.shape[1] == 1:  # the same distance, in far fewer levels
        return manhattan(meanings)
    squared = _sum_of_gaps(meanings, np.square)
    if squared.levels is None:
        return Distances(lambda block: np.sqrt(squared.measure(block)))
    return Distances(squared.measure, np.sqrt(squared.levels))


def cosine(meanings: NDArray) -> Distances:
    """One minus the cosine of the angle between two meanings."""
    vectors = _as_numbers(meanings)
    norms = np.linalg.norm(vectors, axis=1, keepdims=True)
    if not norms.all():
        raise Undefined("a meaning of all zeros has no cosine distance")
    # Half the squared chord keeps small angles precise, so that equal ones still tie.
    chord = _sum_over((vectors / norms).T, lambda a, b: np.square(a - b), np.float64)

    def measure(block: Block) -> NDArray:
        squared = chord(block)
        return np.where(squared < 1e-24, 0.0, squared / 2)

    return Distances(measure)


def _as_numbers(meanings: NDArray) -> NDArray[np.float64]:
    require_meanings(meanings)
    if meanings.dtype.kind not in "biuf":
        raise Undefined("the meanings are categories, which have only a Hamming distance")
    numbers = meanings.astype(np.float64)
    if np.abs(numbers).max() > _LARGEST_VALUE:
        raise Undefined(f"a meaning is too large to square: the limit is {_LARGEST_VALUE:g}")
    return numbers


def _sum_of_gaps(meanings: NDArray, size: Callable[[NDArray], NDArray]) -> Distances:
    columns = _as_numbers(meanings).T
    largest = size(np.ptp(columns, axis=1)).sum()
    dtype: DTypeLike = np.float64
    levels = None
    if largest < _MAX_LEVELS and (columns == columns.round()).all():
        dtype, levels = np.int16 if largest < 2**15 else np.int32, np.arange(int(largest) + 1)
        columns = (columns - columns.min(axis=1, keepdims=True)).astype(dtype)
    return Distances(_sum_over(columns, lambda a, b: size(a - b), dtype), levels)


def _sum_over(
    columns: NDArray, term: Callable[[NDArray, NDArray], NDArray], dtype: DTypeLike
) -> Callable[[Block], NDArray]:
    columns = np.ascontiguousarray(columns)

    def measure(block: Block) -> NDArray:
        firsts, seconds = columns[:, block.rows, None], columns[:, block.columns]
        total = np.zeros((firsts.shape[1], seconds.shape[1]), dtype)
        for first, second in zip(firsts, seconds, strict=True):
            total += term(first, second)
        return total

    return measure
