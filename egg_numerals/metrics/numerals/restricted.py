"""Test for exact words up to a small count, and one word, "many", for all the rest."""

from collections import Counter
from dataclasses import dataclass
from math import comb

from egg_numerals.metrics.numerals.evidence import MOST, Evidence
from egg_numerals.metrics.numerals.lexicon import Lexicon

_LEAST_SHARE, _LEAST_COUNTS = 1 / 3, 3  # That a word must cover to be "many".
_NEARLY_ALL = 0.8


@dataclass(frozen=True)
class Restriction:
    """The last count before "many", if the words are in that order."""

    exact_up_to: int
    evidence: Evidence

    @property
    def holds(self) -> bool:
        return self.evidence.significant and self.evidence.score > _NEARLY_ALL


def search_restriction(lexicon: Lexicon | None, level: float) -> Restriction | None:
    """Score the share of the words other than "many" that belong to the smallest counts.

    None means that no order of these words would be restricted: no word covers enough counts, or
    the others are not exact.
    """
    if lexicon is None or lexicon.consistency <= MOST:
        return None
    counts, words = list(lexicon.words), list(lexicon.words.values())
    (many, n_many), *others = Counter(words).most_common()
    n_exact = len(words) - n_many
    is_exact = sum(n_uses == 1 for _, n_uses in others) > _NEARLY_ALL * n_exact
    if not (many and is_exact and n_many >= max(_LEAST_COUNTS, _LEAST_SHARE * len(words))):
        return None
    n_small = sum(word != many for word in words[:n_exact])
    # Fisher's exact test: the share of all orders that put at least as many of them first.
    ways = sum(comb(n_exact, n) * comb(n_many, n_exact - n) for n in range(n_small, n_exact + 1))
    p_value, chance = ways / comb(len(words), n_exact), n_exact / len(words)
    return Restriction(counts[n_exact - 1], Evidence(n_small / n_exact, chance, p_value, level))
