"""Find the base whose digits predict the words best. No base is favoured."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache
from itertools import cycle

import numpy as np
from numpy.typing import NDArray

from egg_numerals.metrics.numerals.evidence import TIE, Evidence
from egg_numerals.metrics.numerals.models import UNSAID, Model, by_factors, fits, packed
from egg_numerals.metrics.numerals.profiles import Profiles


@dataclass(frozen=True)
class Radix:
    """A way to split counts into digits, starting from `origin`.

    A sub-base splits each digit again: 17 is 10 + 7 in base 20 with sub-base 10. In a `reflected`
    (Gray) code a digit counts up and down in turn, so that neighbours differ in one place.
    """

    base: int
    sub_base: int | None = None
    origin: int = 0
    reflected: bool = False

    def digits(self, counts: NDArray[np.int64]) -> list[NDArray[np.int64]]:
        """Return each place's digits, lowest first. A leading zero, often unsaid, is not a 0."""
        steps = cycle([self.sub_base, self.base // self.sub_base] if self.sub_base else [self.base])
        rest, places = counts - self.origin, list[NDArray[np.int64]]()
        while rest.any() or not places:
            leading, step = (rest == 0) & bool(places), next(steps)
            rest, digits = np.divmod(rest, step)
            if self.reflected:
                digits = np.where(rest % 2, step - 1 - digits, digits)
            places.append(np.where(leading, UNSAID, digits))
        return places


@dataclass(frozen=True)
class BaseSearch:
    """The best radix, and its fit beside that of the best radix for each shuffle."""

    radix: Radix
    evidence: Evidence
    needs_every_part: bool

    def beats(self, rival: Evidence) -> bool:
        found = self.evidence
        return self.needs_every_part and found.significant and found.score > rival.score


@dataclass(frozen=True)
class _Candidates:
    radices: tuple[Radix, ...]
    models: NDArray[np.float32]
    costs: NDArray[np.float64]


def search_bases(profiles: Profiles, orders: NDArray, level: float) -> BaseSearch | None:
    """Choose, for each order of the words, the radix that describes them most briefly.

    Parts have a cost, so a few irregular words do not turn base 5 into base 25, which could absorb
    them. A tie goes to the first candidate: the smallest origin, then the smallest base.
    """
    candidates = _candidates(tuple(profiles.counts.tolist()))
    if candidates is None:
        return None
    scores = fits(candidates.models, profiles.likeness, orders)
    savings = scores - candidates.costs
    best = np.argmax(savings >= savings.max(axis=1, keepdims=True) - TIE, axis=1)
    radix = candidates.radices[best[0]]
    evidence = Evidence.from_scores(scores[np.arange(len(orders)), best], level)
    return BaseSearch(radix, evidence, _needs_every_part(radix, profiles))


def _radices(counts: NDArray[np.int64]) -> Iterator[Radix]:
    """Yield every base whose digits can each turn up twice, with each sub-base, and reflected."""
    smallest = int(counts[0])
    for origin in sorted({0, min(1, smallest), smallest}):
        for base in range(2, (len(counts) + 1) // 2 + 1):
            yield Radix(base, None, origin)
            yield from (Radix(base, part, origin) for part in range(2, base) if base % part == 0)
            yield Radix(base, None, origin, reflected=True)


@lru_cache(maxsize=2)  # kinds, generations and the languages of a table share their counts
def _candidates(distinct_counts: tuple[int, ...]) -> _Candidates | None:
    """Return None if the counts are so scattered that no base gives them digits in common."""
    counts = np.array(distinct_counts)
    # Some radices predict exactly alike, as 4 does and 16 with sub-base 4. Keep the first.
    probe = np.sin(np.arange(len(counts)) ** 2)
    distinct: dict[float, tuple[Radix, Model]] = {}
    for radix in _radices(counts):
        if model := by_factors(radix.digits(counts)):
            distinct.setdefault(round(float(probe @ model.errors @ probe), 7), (radix, model))
    if not distinct:
        return None
    radices, models = zip(*distinct.values(), strict=True)
    return _Candidates(radices, packed(models), np.array([model.cost for model in models]))


def _needs_every_part(radix: Radix, profiles: Profiles) -> bool:
    """Say whether the last digit and the higher ones each earn their cost.

    This rules out codes that only cycle or only give a count's block, and rough tallies, in which
    the last digit hardly matters.
    """
    digits = radix.digits(profiles.counts)
    n_low = 2 if radix.sub_base else 1
    if len(digits) <= n_low:
        return False
    whole, low, high = map(by_factors, (digits, digits[:n_low], digits[n_low:]))
    assert whole and low and high  # the whole is a candidate, and its halves have fewer parts
    view = max(profiles.likeness, key=whole.saving)
    return whole.saving(view) > max(low.saving(view), high.saving(view))
