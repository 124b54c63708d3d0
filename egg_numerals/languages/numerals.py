"""Designed numeral systems: tallies, signs, digits, and words built as people build them.

With several kinds, a message is the numeral of each kind in turn.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from itertools import product

import numpy as np
from numpy.typing import NDArray

from egg_numerals.errors import InputError
from egg_numerals.languages.language import PAD, Language
from egg_numerals.meanings import MeaningSpace


def tally_language(space: MeaningSpace) -> Language:
    """Say a kind's own symbol once for each of its objects."""
    return _join(space, lambda kind, count: [kind] * count)


def ordinal_language(space: MeaningSpace, width: int = 3) -> Language:
    """Give each count `width` symbols, and replace the oldest with a new one at every step."""
    _require_at_least(2, width=width)
    return _join(
        space, lambda _, count: [count + (place - count) % width for place in range(width)]
    )


def restricted_language(space: MeaningSpace, exact_up_to: int = 3) -> Language:
    """Give each count up to `exact_up_to` a symbol of its own, and all larger ones the next."""
    _require_at_least(1, exact_up_to=exact_up_to)
    return _join(space, lambda _, count: [min(count, exact_up_to + 1)])


def positional_language(space: MeaningSpace, base: int, padded: bool = True) -> Language:
    """Write each count's digits, highest first; if `padded`, with leading zeros to one width."""
    width = len(_digits(space.max_count, base)) if padded else 1
    return _join(space, lambda _, count: _digits(count, base, width))


def reflected_language(space: MeaningSpace, base: int) -> Language:
    """Write a Gray code: of all numerals with a given first digit, every other block runs back."""
    numerals: list[list[int]] = [[]]
    for _ in _digits(space.max_count, base):
        blocks = (numerals[:: -1 if digit % 2 else 1] for digit in range(base))
        numerals = [[digit, *rest] for digit, block in enumerate(blocks) for rest in block]
    return _join(space, lambda _, count: numerals[count])


def sign_value_language(
    space: MeaningSpace, base: int = 10, sub_base: int | None = None, subtractive: bool = False
) -> Language:
    """Repeat a sign for each power of the base, and for each `sub_base` times one, largest first.

    If `subtractive`, a power before a larger sign is taken off it. Roman numerals have a base of
    10 and a sub-base of 5. Each kind has signs of its own.
    """
    powers = [base**place for place in range(len(_digits(space.max_count, base)) + 1)]
    worths = sorted({power * times for power in powers for times in (1, sub_base or 1)})
    spellings = {worth: [sign] for sign, worth in enumerate(worths)}
    for power, times in product(powers[:-1] * subtractive, (base, sub_base or base)):
        spellings.setdefault(power * (times - 1), spellings[power] + spellings[power * times])

    def numeral(kind: int, count: int) -> list[int]:
        signs = []
        for worth in sorted(spellings, reverse=True):
            times, count = divmod(count, worth)
            signs += spellings[worth] * times
        return [kind * len(worths) + sign for sign in signs]

    return _join(space, numeral)


def _digits(count: int, base: int, width: int = 1) -> list[int]:
    _require_at_least(2, base=base)
    return [*_digits(count // base, base, width - 1), count % base] if count or width > 0 else []


@dataclass(frozen=True)
class Grammar:
    """Numerals made of a multiplier, a power of the base and a remainder: two-ten-three."""

    base: int
    sub_base: int | None = None  # seven is five-two
    drop_one: bool = True  # ten, not one-ten
    units_first: bool = False  # three-two-ten
    linker: bool = False  # two-ten-and-three
    suppletive: frozenset[int] = frozenset()  # counts with a word of their own, such as eleven

    def __post_init__(self) -> None:
        _require_at_least(2, base=self.base)
        if self.sub_base is not None:
            _require_at_least(2, sub_base=self.sub_base)

    def say(self, count: int) -> list[str]:
        """Return the morphemes of a count, each spelt as the number it stands for."""
        power = self._largest_power(count)
        if count in self.suppletive or power == 1:
            return [str(count)]
        times, rest = divmod(count, power)
        if rest:
            parts = [self.say(count - rest), ["and"] * self.linker, self.say(rest)]
            return [word for part in parts[:: -1 if self.units_first else 1] for word in part]
        silent = times == 1 and (self.drop_one or power == self.sub_base)
        return [*([] if silent else self.say(times)), str(power)]

    def _largest_power(self, count: int) -> int:
        if self.sub_base and self.sub_base <= count < self.base:
            return self.sub_base
        power = 1
        while power * self.base <= count:
            power *= self.base
        return power


def spoken_language(space: MeaningSpace, grammar: Grammar) -> Language:
    """Say each count by the grammar, one symbol to a morpheme."""
    ids: dict[str, int] = {}
    language = _join(
        space, lambda _, count: [ids.setdefault(word, len(ids)) for word in grammar.say(count)]
    )
    return replace(language, symbols=tuple(ids))


def disguised(language: Language, seed: int) -> Language:
    """Rename the symbols at random, and reorder the positions that every message fills."""
    rng = np.random.default_rng(seed)
    positions = np.arange(language.messages.shape[1])
    rng.shuffle(positions[: language.lengths.min()])
    messages = language.messages[:, positions]
    renamed = rng.permutation(len(language.symbols))[messages]
    return replace(language, messages=np.where(messages == PAD, PAD, renamed))


def _join(space: MeaningSpace, numeral: Callable[[int, int], Sequence[int]]) -> Language:
    """Build the language whose messages run together `numeral(kind, count)` for every kind."""
    parts = []
    for kind, counts in enumerate(space.counts.T):
        lexicon = _padded([numeral(kind, count) for count in range(space.max_count + 1)])
        parts.append(lexicon[counts])
    gappy = np.hstack(parts)
    messages = np.take_along_axis(gappy, np.argsort(gappy == PAD, axis=1, kind="stable"), axis=1)
    return Language(space.counts, messages)


def _padded(words: Sequence[Sequence[int]]) -> NDArray[np.int64]:
    width = max(map(len, words))
    return np.array([[*word, *[PAD] * (width - len(word))] for word in words], dtype=np.int64)


def _require_at_least(least: int, **values: int) -> None:
    for name, value in values.items():
        if value < least:
            raise InputError(f"{name} must be at least {least}, got {value}")
