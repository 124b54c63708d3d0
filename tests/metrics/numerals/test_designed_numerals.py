import numpy as np
import pytest

from egg_numerals.errors import InputError
from egg_numerals.languages.numerals import (
    Grammar,
    disguised,
    ordinal_language,
    positional_language,
    spoken_language,
    tally_language,
)
from egg_numerals.meanings import MeaningSpace


@pytest.mark.parametrize("base", range(2, 11))
def test_digits_are_numpys(base):
    space = MeaningSpace(1, 200)
    expected = [np.base_repr(count, base) for count in range(1, 201)]
    assert positional_language(space, base, padded=False).spelled("") == expected
    padded = [digits.zfill(len(expected[-1])) for digits in expected]
    assert positional_language(space, base).spelled("") == padded


def test_a_tally_gives_each_kind_its_own_stroke():
    space = MeaningSpace(2, 3)
    assert tally_language(space).spelled("") == ["0" * a + "1" * b for a, b in space.counts]


def test_ordinal_words_differ_in_as_many_places_as_their_counts():
    words = ordinal_language(MeaningSpace(1, 12), width=4).messages
    gaps = np.abs(np.subtract.outer(range(12), range(12)))
    assert ((words[:, None] != words).sum(axis=2) == np.minimum(gaps, 4)).all()


@pytest.mark.parametrize(
    ("grammar", "count", "expected"),
    [
        (Grammar(10), 13, "10 3"),
        (Grammar(10), 240, "2 100 4 10"),
        (Grammar(10, drop_one=False), 13, "1 10 3"),
        (Grammar(10, units_first=True, linker=True), 23, "3 and 2 10"),
        (Grammar(10, suppletive=frozenset({11})), 111, "100 11"),
        (Grammar(20, sub_base=10), 57, "2 20 10 7"),
    ],
)
def test_a_grammar_builds_its_numerals(grammar, count, expected):
    assert spoken_language(MeaningSpace(1, 250), grammar).spelled()[count - 1] == expected


def test_a_disguise_renames_symbols_and_reorders_positions():
    plain = positional_language(MeaningSpace(2, 20), 3)
    hidden = disguised(plain, seed=1)

    def patterns(language):
        return [(column[:, None] == column).tobytes() for column in language.messages.T]

    assert patterns(hidden) != patterns(plain)
    assert sorted(patterns(hidden)) == sorted(patterns(plain))
    one_place = positional_language(MeaningSpace(1, 9), 10)
    assert disguised(one_place, seed=1).spelled() != one_place.spelled()


def test_base_one_is_refused():
    with pytest.raises(InputError, match="base must be at least 2, got 1"):
        positional_language(MeaningSpace(1, 9), 1)
