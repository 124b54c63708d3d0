"""Find the base whose digits predict the words best. No base is favoured."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache
from itertools import cycle

import numpy as np
from numpy.typing import NDArray

from egg_numerals.metrics.numerals.accounts import by_factors, fits, packed
from egg_numerals.metrics.numerals.evidence import TIE, Evidence
from egg_numerals.metrics.numerals.profiles import Profiles

_LEADING_ZERO = -1


@dataclass(frozen=True)
class Radix:
    """A way to split counts into digits, starting from `origin`.

    A sub-base splits each digit again: 17 is 10 + 7 in base 20 with sub-base 10.
    """

    base: int
    sub_base: int | None = None
    origin: int = 0

    def digits(self, counts: NDArray[np.int64]) -> list[NDArray[np.int64]]:
        """Return each place's digits, lowest first. A leading zero, often unsaid, is not a 0."""
        steps = cycle([self.sub_base, self.base // self.sub_base] if self.sub_base else [self.base])
        rest, units = np.divmod(counts - self.origin, next(steps))
        places = [units]
        while rest.any():
            leading = rest == 0
            rest, digits = np.divmod(rest, next(steps))
            places.append(np.where(leading, _LEADING_ZERO, digits))
        return places


@dataclass(frozen=True)
class BaseSearch:
    """The best radix, and its fit beside that of the best radix for each shuffle."""

    radix: Radix
    evidence: Evidence
    needs_every_part: bool


@dataclass(frozen=True)
class _Candidates:
    radices: list[Radix]
    accounts: NDArray[np.float32]
    n_parts: NDArray[np.int64]


def search_bases(profiles: Profiles, orders: NDArray, level: float) -> BaseSearch:
    """Choose, for each order of the words, the radix that describes them most briefly.

    A description lists parts and exceptions, and a part costs as much as one unexplained word.
    So a few irregular words do not turn base 5 into base 25, which could absorb them.
    """
    candidates = _candidates(tuple(profiles.counts.tolist()))
    scores = fits(candidates.accounts, profiles.likeness, orders)
    savings = scores - candidates.n_parts / len(profiles.counts)
    best = np.argmax(savings >= savings.max(axis=1, keepdims=True) - TIE, axis=1)
    radix = candidates.radices[best[0]]
    evidence = Evidence.from_scores(scores[np.arange(len(orders)), best], level)
    return BaseSearch(radix, evidence, _needs_every_part(radix, profiles))


def _radices(counts: NDArray[np.int64]) -> Iterator[Radix]:
    """Yield every base whose digits can each turn up twice, with each divisor as a sub-base."""
    for origin in sorted({0, int(counts[0])}):
        for base in range(2, (len(counts) + 1) // 2 + 1):
            yield Radix(base, None, origin)
            # With its square root as the sub-base, a base would be that root under another name.
            divisors = (d for d in range(2, base) if base % d == 0 and d * d != base)
            yield from (Radix(base, divisor, origin) for divisor in divisors)


@lru_cache(maxsize=2)  # kinds, generations and the languages of a table share their counts
def _candidates(distinct_counts: tuple[int, ...]) -> _Candidates:
    counts = np.array(distinct_counts)
    accounts = {
        radix: account
        for radix in _radices(counts)
        if (account := by_factors(radix.digits(counts)))
    }
    n_parts = np.array([account.n_parts for account in accounts.values()])
    return _Candidates(list(accounts), packed(accounts.values()), n_parts)


def _needs_every_part(radix: Radix, profiles: Profiles) -> bool:
    """Say whether the last digit and the higher ones each help to predict symbols in place.

    This rules out codes that only cycle or only give a count's block, and rough tallies, whose
    number of strokes is a sum over the digits of any base.
    """
    digits = radix.digits(profiles.counts)
    n_low = 2 if radix.sub_base else 1
    if len(digits) <= n_low:
        return False
    whole, low, high = map(by_factors, (digits, digits[:n_low], digits[n_low:]))
    assert whole and low and high  # the whole is a candidate, and its halves have fewer parts
    views = profiles.likeness_by_place
    return any(whole.fit(view) > max(low.fit(view), high.fit(view)) + TIE for view in views)
