"""Test for signs that each have a worth, and are repeated until they add up to the count."""

from dataclasses import dataclass
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from egg_numerals.metrics.numerals.evidence import Evidence
from egg_numerals.metrics.numerals.positional import Radix
from egg_numerals.metrics.numerals.profiles import Profiles


@dataclass(frozen=True)
class Signs:
    """The worth of each sign by its spelling, lowest first."""

    worths: dict[str, int]
    evidence: Evidence

    @property
    def radix(self) -> Radix | None:
        """The base, if the worths rise by one factor, or by two in turn as the Roman ones do."""
        pairs = list(pairwise(self.worths.values()))
        steps = [high // low for low, high in pairs]
        is_regular = not any(high % low for low, high in pairs) and steps[2:] == steps[:-2]
        if not is_regular or pairs[0][0] != 1:
            return None
        return Radix(steps[0]) if len(set(steps)) == 1 else Radix(steps[0] * steps[1], steps[0])


def search_signs(profiles: Profiles, orders: NDArray, level: float) -> Signs | None:
    """Score the share of counts, of those with several signs, that are their signs' sum.

    A sign is worth the count for which it stands alone. None means that there are not two such
    signs, or that the least is never repeated: digits with a symbol for each place add up too.
    """
    copies, lengths = profiles.copies, profiles.language.lengths
    copies = (copies - copies.min(axis=0)).round()  # Less what the other kinds add.
    if np.ptp(lengths) == 0:  # Then some symbol only fills the message up.
        copies[:, profiles.copies[0].argmax()] = 0
    is_alone = copies.sum(axis=1) == 1
    rows = np.flatnonzero(is_alone)
    signs, firsts = np.unique(copies[rows].argmax(axis=1), return_index=True)
    is_compound = copies.sum(axis=1) > 1
    if len(signs) < 2 or not is_compound.any():
        return None
    counts = profiles.counts[orders]
    worths = counts[:, rows[firsts]]
    if copies[:, signs[worths[0].argmin()]].max() < 2 or not worths[0].all():
        return None
    has_only_signs = copies[:, signs].sum(axis=1) == copies.sum(axis=1)
    adds_up = (worths @ copies[:, signs].T == counts) & has_only_signs
    spellings = (profiles.language.symbols[symbol] for symbol in profiles.symbols[signs])
    by_worth = sorted(zip(worths[0].tolist(), spellings, strict=True))
    evidence = Evidence.from_scores(adds_up[:, is_compound].mean(axis=1), level)
    return Signs({sign: worth for worth, sign in by_worth}, evidence)
