"""Every set of objects with up to so many of each kind."""

from dataclasses import dataclass
from functools import cached_property
from string import ascii_uppercase

import numpy as np
from numpy.typing import NDArray

from egg_numerals.errors import InputError

Counts = NDArray[np.int64]

MAX_MEANINGS = 2_000_000


def kind_names(n_kinds: int) -> tuple[str, ...]:
    """Return A, B, ..., Z, then A2, B2, ..."""
    laps_and_letters = (divmod(kind, len(ascii_uppercase)) for kind in range(n_kinds))
    return tuple(
        ascii_uppercase[letter] + (str(lap + 1) if lap else "") for lap, letter in laps_and_letters
    )


@dataclass(frozen=True)
class MeaningSpace:
    """All count vectors from 0 to `max_count` per kind but the empty set, in numerical order."""

    n_kinds: int
    max_count: int

    def __post_init__(self) -> None:
        flags = f"--n_kinds {self.n_kinds} with --max_count {self.max_count}"
        if self.n_kinds < 1 or self.max_count < 1:
            raise InputError(f"{flags} gives no meanings: both must be at least 1")
        # The first test spares us raising a number to an absurd power.
        if self.n_kinds > MAX_MEANINGS.bit_length() or self.size > MAX_MEANINGS:
            raise InputError(f"{flags} gives more meanings than the limit of {MAX_MEANINGS:,}")

    @property
    def shape(self) -> tuple[int, ...]:
        return (self.max_count + 1,) * self.n_kinds

    @property
    def size(self) -> int:
        return (self.max_count + 1) ** self.n_kinds - 1

    @cached_property
    def counts(self) -> Counts:
        """The meanings, as [meaning, kind]."""
        return np.stack(np.unravel_index(np.arange(1, self.size + 1), self.shape), axis=1)
