"""Each kind's word for each count, and whether the kinds share them."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import combinations

import numpy as np
from numpy.typing import NDArray

from egg_numerals.languages import PAD
from egg_numerals.metrics.numerals.evidence import Evidence, can_be_significant, orders_to_try
from egg_numerals.metrics.numerals.profiles import Profiles
from egg_numerals.metrics.numerals.rows import usual_rows

Word = tuple[str, ...]


@dataclass(frozen=True)
class Lexicon:
    """The usual word for each count, and the share of meanings that use their count's word."""

    words: dict[int, Word]
    consistency: float

    @property
    def distinctness(self) -> float:
        return len(set(self.words.values())) / len(self.words)


def usual_words(profiles: Profiles, words: NDArray[np.int64]) -> Lexicon:
    """Gather the lexicon from the part of each message that concerns the kind [row, position]."""
    rows, times = usual_rows(profiles.count_of_row, words)
    spell = profiles.language.symbols
    usual = (tuple(spell[symbol] for symbol in word if symbol != PAD) for word in words[rows])
    by_count = dict(zip(profiles.counts.tolist(), usual, strict=True))
    return Lexicon(by_count, float(times.sum() / len(words)))


def weigh_shared_words(
    lexicons: Sequence[Lexicon], level: float, rng: np.random.Generator
) -> Evidence | None:
    """Score the share of counts for which two kinds have the same symbols, in any order.

    The score is the mean over pairs of kinds; None if there are too few kinds or common counts.
    """
    if len(lexicons) < 2:
        return None
    counts = sorted(set.intersection(*(set(lexicon.words) for lexicon in lexicons)))
    if not can_be_significant(len(counts), level):
        return None
    ids: dict[Word, int] = {}
    shuffled = []
    for lexicon in lexicons:
        words = [ids.setdefault(tuple(sorted(lexicon.words[n])), len(ids)) for n in counts]
        orders = orders_to_try(len(counts), level, rng)
        rng.shuffle(orders[1:])  # or all kinds would go through an enumeration in step
        shuffled.append(np.array(words)[orders])
    agreements = [np.mean(a == b, axis=1) for a, b in combinations(shuffled, 2)]
    return Evidence.from_scores(np.mean(agreements, axis=0), level)
