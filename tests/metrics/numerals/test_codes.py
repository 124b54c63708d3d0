"""The verdict on languages whose code is known."""

from dataclasses import replace

import numpy as np
import pytest

from egg_numerals.languages import PAD, Language, as_language, compositional, holistic
from egg_numerals.languages.numerals import (
    Grammar,
    disguised,
    ordinal_language,
    positional_language,
    spoken_language,
    tally_language,
)
from egg_numerals.meanings import MeaningSpace
from egg_numerals.metrics.numerals import read_numerals

TO_99 = MeaningSpace(1, 99)
COUNTS = TO_99.counts[:, 0]


def verdict(language):
    reading = read_numerals(disguised(language, seed=3))
    return reading.code, reading.base


def saying(say):
    return as_language(TO_99.counts, [say(int(count)) for count in COUNTS])


@pytest.mark.parametrize("padded", [True, False])
@pytest.mark.parametrize("base", range(2, 21))
def test_every_base_is_found(base, padded):
    assert verdict(positional_language(TO_99, base, padded)) == ("positional", base)


@pytest.mark.parametrize(("n_kinds", "max_count", "base"), [(3, 9, 2), (2, 9, 3), (2, 24, 7)])
@pytest.mark.parametrize("padded", [True, False])
def test_a_base_is_found_among_several_kinds(n_kinds, max_count, base, padded):
    language = positional_language(MeaningSpace(n_kinds, max_count), base, padded)
    assert verdict(language) == ("positional", base)


@pytest.mark.parametrize("space", [TO_99, MeaningSpace(2, 5), MeaningSpace(3, 9)])
def test_tallies_ordinal_codes_and_holistic_ones_have_no_base(space):
    assert verdict(tally_language(space)) == ("tally", None)
    assert verdict(ordinal_language(space)) == ("ordinal", None)
    assert verdict(holistic(space)) == ("holistic", None)


@pytest.mark.parametrize(
    "grammar",
    [
        Grammar(10, suppletive=frozenset([*range(11, 20), 40])),
        Grammar(10, sub_base=5, linker=True),
        Grammar(20, sub_base=10, linker=True),
        Grammar(20, sub_base=5, drop_one=False),
        Grammar(12, units_first=True, linker=True),
        Grammar(6, suppletive=frozenset({7})),
        Grammar(5),
    ],
)
def test_irregular_numerals_keep_their_base(grammar):
    assert verdict(spoken_language(TO_99, grammar)) == ("positional", grammar.base)


def test_a_sub_base_is_named():
    reading = read_numerals(spoken_language(TO_99, Grammar(20, sub_base=10)))
    assert reading.as_json()["kinds"][0]["sub_base"] == 10


def test_sign_values_have_a_base_although_most_steps_add_a_stroke():
    assert verdict(saying(lambda n: "X" * (n // 10) + "I" * (n % 10))) == ("sign_value", 10)


def test_digits_may_count_from_one():
    radix = read_numerals(saying(lambda n: f"{n - 1:07b}")).kinds[0].radix
    assert (radix.base, radix.origin) == (2, 1)


@pytest.mark.parametrize("base", [2, 7, 20])
def test_a_base_survives_noise_and_missing_rows(base):
    rng = np.random.default_rng(base)
    clean = positional_language(TO_99, base)
    shape = clean.messages.shape
    messages = np.where(rng.random(shape) < 0.1, rng.integers(base, size=shape), clean.messages)
    noisy = replace(clean, messages=messages).take(rng.random(99) < 0.85)
    assert verdict(noisy) == ("positional", base)


def test_a_base_that_explains_little_is_only_mentioned():
    rng = np.random.default_rng(0)
    reading = read_numerals(saying(lambda n: [n // 8, n % 8, *rng.integers(20, 60, size=2)]))
    assert (reading.code, reading.base, reading.kinds[0].weak_base) == ("unclear", None, 8)
    assert "base 8 shows" in reading.sentences()[1]


@pytest.mark.parametrize(
    ("say", "code"),
    [
        (lambda n: [n // 10], "ordinal"),
        (lambda n: [n % 10], "unclear"),
        (lambda n: "|" * (n // 3), "ordinal"),
        (lambda n: "|" * min(n, 20), "restricted"),
        (lambda n: "|" * min(n, 80), "tally"),
        (lambda n: "|" * (2 * n) + "end", "tally"),
        (lambda n: ("|" * n).ljust(99, "."), "tally"),
        (lambda n: "same", "unclear"),
    ],
)
def test_near_misses_get_no_base(say, code):
    assert verdict(saying(say)) == (code, None)


def test_a_tally_may_use_any_symbols():
    rng = np.random.default_rng(0)
    kind = read_numerals(saying(lambda n: rng.integers(30, size=n).tolist())).kinds[0]
    assert (kind.code, kind.stroke) == ("tally", None)


@pytest.mark.parametrize("seed", range(5))
def test_a_random_walk_is_ordinal(seed):
    rng = np.random.default_rng(seed)
    steps = np.eye(6, dtype=int)[rng.integers(6, size=99)] * rng.integers(1, 10, size=(99, 1))
    assert verdict(Language(TO_99.counts, steps.cumsum(axis=0) % 10)) == ("ordinal", None)


def test_one_symbol_for_each_count_is_not_base_ten():
    assert verdict(compositional(MeaningSpace(3, 9))) == ("arbitrary", None)


def test_kinds_may_differ_in_code():
    counts = MeaningSpace(2, 15).counts
    reading = read_numerals(as_language(counts, [f"{a:04b}" + "|" * b for a, b in counts]))
    assert [kind.code for kind in reading.kinds] == ["positional", "tally"]
    assert (reading.code, reading.base, reading.kinds[1].stroke) == ("mixed", None, "|")


def test_kinds_may_differ_in_base():
    counts = MeaningSpace(2, 15).counts
    reading = read_numerals(
        as_language(counts, [[*divmod(a, 4), *divmod(b, 5)] for a, b in counts])
    )
    assert [kind.radix.base for kind in reading.kinds] == [4, 5]
    assert (reading.code, reading.base) == ("positional", None)


def test_too_few_counts_for_a_test_are_not_called_arbitrary():
    assert verdict(positional_language(MeaningSpace(2, 5), 2)) == ("unclear", None)
    assert verdict(positional_language(MeaningSpace(1, 3), 2)) == ("unclear", None)


@pytest.mark.parametrize("space", [MeaningSpace(1, 20), MeaningSpace(2, 5)])
def test_random_languages_seldom_show_anything(space):
    rng = np.random.default_rng(0)
    findings = 0
    for seed in range(200):
        lengths = rng.integers(5, size=(space.size, 1))
        messages = np.where(np.arange(4) < lengths, rng.integers(6, size=(space.size, 4)), PAD)
        findings += read_numerals(Language(space.counts, messages), seed).finds_structure
    assert findings <= 16  # a true rate of 5% stays within this 98 times in 100
