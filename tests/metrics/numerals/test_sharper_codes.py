"""Restricted, reflected and sign-value systems, which all give near counts near words."""

import numpy as np
import pytest
from scipy import stats

from egg_numerals.languages import as_language
from egg_numerals.languages.numerals import (
    disguised,
    reflected_language,
    restricted_language,
    sign_value_language,
)
from egg_numerals.meanings import MeaningSpace
from egg_numerals.metrics.numerals import read_numerals

TO_99 = MeaningSpace(1, 99)


def read(language):
    return read_numerals(disguised(language, seed=5))


def saying(say, largest=99):
    return as_language(MeaningSpace(1, largest).counts, [say(n) for n in range(1, largest + 1)])


def roman(count):
    units = ["", "I", "II", "III", "IV", "V", "VI", "VII", "VIII", "IX"]
    return units[count // 10].translate(str.maketrans("IVX", "XLC")) + units[count % 10]


def test_the_designed_languages_are_the_well_known_ones():
    gray = reflected_language(MeaningSpace(1, 15), 2).spelled("")
    assert gray == [f"{n ^ n >> 1:04b}" for n in range(1, 16)]
    signs = sign_value_language(TO_99, 10, 5, subtractive=True).spelled("")
    assert [own.translate(str.maketrans("01234", "IVXLC")) for own in signs] == [
        *map(roman, range(1, 100))
    ]


@pytest.mark.parametrize("base", [2, 3, 4, 5, 7, 10, 12, 20])
def test_a_reflected_code_is_told_with_its_base(base):
    reading = read(reflected_language(TO_99, base))
    assert (reading.code, reading.base) == ("reflected", base)


@pytest.mark.parametrize(
    ("base", "sub_base"), [(3, None), (5, None), (10, None), (10, 5), (12, 4), (20, 5)]
)
def test_signs_are_told_with_their_base(base, sub_base):
    reading = read(sign_value_language(TO_99, base, sub_base))
    assert (reading.code, reading.base, reading.kinds[0].radix.sub_base) == (
        "sign_value",
        base,
        sub_base,
    )


@pytest.mark.parametrize("largest", [12, 20, 39, 99])
def test_roman_numerals_are_read(largest):
    reading = read_numerals(saying(roman, largest))
    assert (reading.code, reading.base) == ("sign_value", 10)
    assert reading.kinds[0].signs.items() >= {"I": 1, "V": 5, "X": 10}.items()


def test_signs_are_found_in_a_message_that_is_filled_up():
    assert read_numerals(saying(lambda n: roman(n).ljust(8, "o"))).code == "sign_value"


def test_a_letter_for_each_digit_adds_up_too_but_is_positional():
    greek = saying(lambda n: [f"tens{n // 10}"] * (n > 9) + [f"units{n % 10}"] * (n % 10 > 0))
    assert (read(greek).code, read(greek).base) == ("positional", 10)


@pytest.mark.parametrize(
    ("largest", "limit"), [(9, 3), (99, 1), (20, 2), (20, 5), (99, 4), (99, 20)]
)
def test_a_restricted_system_is_told_with_its_limit(largest, limit):
    (kind,) = read(restricted_language(MeaningSpace(1, largest), limit)).kinds
    assert (kind.code, kind.exact_up_to) == ("restricted", limit)
    fisher = stats.fisher_exact([[limit, 0], [0, largest - limit]], alternative="greater")
    assert kind.evidence["restricted"].p_value == pytest.approx(fisher.pvalue)


def test_ever_wider_bands_are_ordinal_and_not_restricted():
    assert read_numerals(saying(lambda n: [n.bit_length()], 63)).code == "ordinal"


@pytest.mark.parametrize(
    ("language", "code"),
    [
        (restricted_language(MeaningSpace(2, 12), 3), "restricted"),
        (reflected_language(MeaningSpace(2, 15), 4), "reflected"),
        (sign_value_language(MeaningSpace(2, 20), 5), "sign_value"),
    ],
)
def test_they_are_found_among_several_kinds(language, code):
    assert read(language).code == code


@pytest.mark.parametrize(
    "language", [restricted_language(MeaningSpace(1, 12), 3), saying(roman, 15)]
)
def test_their_words_in_a_random_order_seldom_raise_an_alarm(language):
    rng = np.random.default_rng(0)
    shuffled = (
        as_language(language.meanings, rng.permutation(language.messages)) for _ in range(150)
    )
    assert np.mean([read_numerals(own).finds_structure for own in shuffled]) <= 0.07


@pytest.mark.parametrize("widths", [(1, 1, 4, 18), (1, 1, 2, 20), (1, 2, 9, 12), (2, 4, 6, 12)])
def test_one_two_few_many_has_no_base(widths):
    words = [[word] for word, width in enumerate(widths) for _ in range(width)]
    reading = read_numerals(as_language(np.arange(1, 25)[:, None], words))
    assert (reading.code, reading.base) == ("ordinal", None)
