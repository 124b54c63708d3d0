"""Which meanings the agents train on, which guide our choices, and which judge the result."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from egg_numerals.errors import InputError
from egg_numerals.meanings.space import Counts, MeaningSpace

PARTS = ("train", "validation", "test")


@dataclass(frozen=True)
class Split:
    """Sorted rows of a meaning space. With nothing held out, validation is the training rows."""

    train: Counts
    validation: Counts
    test: Counts

    def names(self, n_meanings: int) -> NDArray[np.str_]:
        """Return the name of each row's part."""
        part = np.zeros(n_meanings, dtype=np.int8)
        part[self.validation], part[self.test], part[self.train] = 1, 2, 0
        return np.array(PARTS)[part]


def _random(space: MeaningSpace, rng: np.random.Generator) -> NDArray[np.bool_]:
    return rng.permutation(space.size) < round(space.size / 10)


def _inner_counts(space: MeaningSpace, rng: np.random.Generator) -> Counts:
    """Shuffle the counts that have a smaller and a larger neighbour, 1 aside."""
    return rng.permutation(np.arange(2, space.max_count))


def _interpolate(space: MeaningSpace, rng: np.random.Generator) -> NDArray[np.bool_]:
    unseen = _inner_counts(space, rng)[: max(1, round(space.max_count / 10))]
    return np.isin(space.counts, unseen).sum(axis=1) > 0


def _extrapolate(space: MeaningSpace, rng: np.random.Generator) -> NDArray[np.bool_]:
    largest_seen = space.max_count - max(1, round(space.max_count / 5))
    return space.counts.max(axis=1) > largest_seen


def _combinations(space: MeaningSpace, rng: np.random.Generator) -> NDArray[np.bool_]:
    if space.n_kinds < 2:
        raise InputError("--split combinations needs --n_kinds of at least 2")
    kind = rng.integers(space.n_kinds)
    return np.isin(space.counts[:, kind], _inner_counts(space, rng)[:1])


_TEST_MEANINGS: dict[str, Callable[[MeaningSpace, np.random.Generator], NDArray[np.bool_]]] = {
    "random": _random,
    "interpolate": _interpolate,
    "extrapolate": _extrapolate,
    "combinations": _combinations,
}
SPLITS = ("none", *_TEST_MEANINGS)


def split_space(space: MeaningSpace, name: str, seed: int) -> Split:
    """Hold out the test meanings by the named rule, and a random ninth of the rest to validate.

    Validation never holds a test count, so that no choice made on it can favour generalisation.
    """
    if name not in SPLITS:
        raise InputError(f"unknown split {name!r}: choose from {', '.join(SPLITS)}")
    rows = np.arange(space.size)
    if name == "none":
        return Split(train=rows, validation=rows, test=rows[:0])
    rng = np.random.default_rng(seed)
    is_test = _TEST_MEANINGS[name](space, rng)
    rest = rng.permutation(rows[~is_test])
    validation, train = np.split(rest, [round(len(rest) / 9)])
    if not is_test.any() or len(validation) == 0:
        raise InputError(
            f"--split {name} has too few of the {space.size} meanings to hold out: "
            "raise --max_count, or use --split none"
        )
    return Split(train=np.sort(train), validation=np.sort(validation), test=rows[is_test])


def carry_over(
    earlier: Split, earlier_space: MeaningSpace, split: Split, space: MeaningSpace
) -> Split:
    """Return `split`, but with the meanings of `earlier_space` in the parts that they had there.

    A kind that only one of the spaces has counts as absent from the other's sets.
    """
    n_kinds = max(space.n_kinds, earlier_space.n_kinds)
    counts = np.pad(earlier_space.counts, [(0, 0), (0, n_kinds - earlier_space.n_kinds)])
    counts, beyond = np.split(counts, [space.n_kinds], axis=1)
    fits = (counts <= space.max_count).all(axis=1) & ~beyond.any(axis=1)
    rows = np.ravel_multi_index(tuple(counts[fits].T), space.shape) - 1
    names = split.names(space.size)
    names[rows] = earlier.names(earlier_space.size)[fits]
    train, validation, test = (np.flatnonzero(names == part) for part in PARTS)
    if len(train) == 0:
        raise InputError("the agents' earlier split leaves no meaning of this space to train on")
    return Split(train, validation if len(validation) else train, test)
